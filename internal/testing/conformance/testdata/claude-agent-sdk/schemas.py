"""Each form of schema."""

import dataclasses
import datetime
import enum
import json
from collections.abc import Sequence
from typing import Annotated, Any, Dict, List, Literal, NewType, Optional, TypedDict, Union

import claude_agent_sdk as sdk
from claude_agent_sdk import SdkMcpTool, ToolAnnotations, create_sdk_mcp_server, tool
from pydantic import BaseModel, Field
from typing_extensions import NotRequired, Required

Seats = NewType("Seats", int)
TOWN = {"type": "string", "description": "A town, such as York."}


class Speed(enum.Enum):
    SLOW = 1
    FAST = 2


class Stop(TypedDict):
    """No model sees this."""

    town: Annotated[str, "A town, such as York."]
    minutes: NotRequired[int]


class Trip(Stop, total=False):
    stops: list[Stop]
    day: Required[Annotated[Optional[str], "A weekday."]]
    back: "bool"


class Filters(TypedDict, total=False):
    cheap: bool


class Seat(BaseModel):
    row: int = Field(ge=1, description="The row, from the front.")


class Booking(BaseModel):
    """A seat on a train."""

    town: str = Field(description="Where to.")
    seat: Seat | None = None


@dataclasses.dataclass
class Bag:
    kilos: float


async def echo(args):
    return {"content": [{"type": "text", "text": json.dumps(args)}]}


@tool("scalars", "Takes one of each.", {"town": str, "nights": int, "price": float, "pets": bool})
async def scalars(args):
    """No model sees this."""
    return await echo(args)


@tool(
    name="containers",
    description="""
    Keeps its white space.
    """,
    input_schema={"towns": list[str], "bare": list, "old": List[List[int]], "prices": dict[str, float], "extra": Dict},
)
async def containers(args):
    return await echo(args)


@sdk.tool("unions", "", {"day": str | None, "nights": Optional[int], "code": Union[int, str, None], "stop": Stop})
async def unions(args):
    return await echo(args)


@tool(
    "described",
    "Has text in Annotated.",
    {
        "town": Annotated[str, "A town."],
        "nights": Annotated[int, Field(description="Lost.", ge=1)],
        "towns": Annotated[list[Annotated[str, "One town."]], "Some towns."],
        "day": Annotated[str, "A weekday."] | None,
    },
    ToolAnnotations(read_only_hint=True),
)
async def described(args):
    return await echo(args)


@tool(
    "as_text",
    "Has only hints that become text.",
    {
        "side": Literal["aisle", "window"],
        "speed": Speed,
        "pair": tuple[int, int],
        "towns": Sequence[str],
        "seat": Seat,
        "bag": Bag,
        "day": datetime.date,
        "anything": Any,
        "seats": Seats,
        "quoted": "int",
        "nights": {"type": "integer", "description": "Lost."},
        "rooms": (int, "Lost."),
    },
)
async def as_text(args):
    return await echo(args)


@tool("own_keywords", "Has parameters that are named like keywords.", {"type": str, "properties": dict})
async def own_keywords(args):
    return await echo(args)


@tool("no_properties", "Is taken for a dict of types.", {"type": "object"})
async def no_properties(args):
    return await echo(args)


@tool(
    "written",
    "Has a JSON Schema.",
    {
        "type": "object",
        "properties": {"town": TOWN, "nights": {"type": "integer", "minimum": 1, "default": 2}},
        "required": ["town"],
        "additionalProperties": False,
    },
)
async def written(args):
    return await echo(args)


nothing = tool("nothing", "Takes nothing.", {})(echo)
typed = tool("typed", "Has a TypedDict.", Trip)(echo)
all_optional = tool("all_optional", "Needs nothing.", Filters)(echo)
called = tool("called", "Has a TypedDict made by a call.", TypedDict("Pair", {"b": int, "a": NotRequired[str]}))(echo)
model_class = tool("model_class", "Loses its parameters.", Booking)(echo)
model_schema = tool("model_schema", "Has pydantic's schema.", Booking.model_json_schema())(echo)
made = SdkMcpTool("made-directly", "Is an object.", {"town": str}, echo)
computed = tool("computed", "Has a parsed schema.", json.loads('{"type": "object", "properties": {"a": {}}}'))(echo)

server = create_sdk_mcp_server("trips", tools=[scalars, written, typed, made])
