import json

from agents import FunctionTool, RunContextWrapper
from shapes import Booking, Trip


async def book(context: RunContextWrapper[Trip], arguments: str) -> str:
    """Not the description."""
    return f"{context.context.traveller}: {Booking.model_validate_json(arguments).stop.town}"


from_model = FunctionTool(
    name="book_room", description="Book a room.", params_json_schema=Booking.model_json_schema(), on_invoke_tool=book
)


async def echo(context, arguments):
    return json.loads(arguments)


SCHEMA = {
    "type": "object",
    "properties": {
        "town": {"type": "string", "description": "Where to go."},
        "by": {"oneOf": [{"type": "string"}, {"properties": {"line": {"type": "integer"}}}], "default": "rail"},
    },
    "required": ["town"],
}

from_dict = FunctionTool("find_way", "Find a way.", SCHEMA, echo)
loose = FunctionTool("find_any_way", "Find any way.", SCHEMA, echo, strict_json_schema=False)
empty = FunctionTool("wait", "Wait.", {}, lambda context, arguments: echo(context, arguments))
