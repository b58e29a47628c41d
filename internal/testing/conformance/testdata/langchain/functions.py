import datetime
from typing import Annotated, Any, Literal

from langchain.tools import ToolRuntime
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import InjectedToolCallId, StructuredTool, Tool, ToolException, tool
from pydantic import Field
from shapes import Bag, Seat, Stop, Ticket, Window


@tool
def scalars(town: str, nights: int, budget: float = 9.5, first: bool = False, note: str | None = None) -> str:
    """Plan a stay.

    Use this when a town is known.
    """
    return f"{town} {nights!r} {budget} {first} {note}"


@tool
def containers(
    towns: list[str], bare: list, pair: tuple[int, str], tags: set[str], prices: dict[str, float], extra: dict
) -> dict:
    """Take collections."""
    return {"towns": towns, "première": True, "none": None}


@tool
def choices(
    speed: Literal["slow", "fast"],
    only: Literal[1],
    seat: Seat = Seat.AISLE,
    either: int | str = 1,
    anything: Any = None,
):
    """Take choices."""
    return [speed, seat.value]


@tool
def records(stop: Stop, more: list[Stop], ticket: Ticket | None = None, window: Window = None, bag: Bag = None) -> str:
    """Take classes."""
    return f"{type(stop).__name__} {stop.nights}"


@tool
def limited(
    count: Annotated[int, Field(description="How many.", ge=1, le=9)],
    label: Annotated[str, "Bare text."],
    stop: Annotated[Stop, Field(description="The last one.")],
    code: Annotated[str | None, Field(pattern="^[A-Z]+$", description="Capitals.")] = None,
    towns: Annotated[list[str], Field(min_length=1)] = ("York",),
    page: int = Field(2, description="Which page.", gt=0),
    when: datetime.date | None = None,
) -> int:
    """Take limits."""
    return page


@tool
def untyped(what, how="well"):
    """Take anything."""
    return


@tool
def google(town: str, nights: int = 1) -> str:
    """Book a room.

    Use this once a date is fixed.

    Args:
        town (str): Where to stay,
            such as York.
        nights: How long.

    Returns:
        A booking code.
    """
    raise KeyError(town)


@tool("book", parse_docstring=True)
async def parsed(town: str, nights: Annotated[int, Field(description="Loses to the docstring.")] = 1) -> str:
    """Book a room.

    Use this once
    a date is fixed.

    Args:
        town (str): Where to stay,
            such as York.
        nights: How long.

    Returns:
        A booking code.
    """
    return f"{town} for {nights}"


@tool(description=" Given in the call. ")
def injected(town: str, config: RunnableConfig, runtime: ToolRuntime, call: Annotated[str, InjectedToolCallId]) -> str:
    return f"{town} {bool(runtime.tool_call_id)}"


@tool(args_schema=Stop)
def modelled(town, nights=5, title=None):
    return f"{town} {nights}"


@tool
def starred(town: str, *args, **kwargs) -> str:
    """Take more."""
    return town


@tool(response_format="content_and_artifact")
def with_artifact(town: str) -> tuple[str, dict]:
    """Return two things."""
    return town, {"hidden": True}


def closed(town: str) -> str:
    """Fail on purpose."""
    raise ToolException("the line is closed")


def echo(text):
    return text


handled = StructuredTool.from_function(closed, handle_tool_error=True)
unhandled = StructuredTool.from_function(func=closed, name="unhandled", description="Fail, unhandled.")
single = Tool(name="single", func=echo, description="Take one text.")
written = StructuredTool(
    name="written",
    description="Has its schema written out.",
    func=echo,
    args_schema={"type": "object", "title": "Echo", "properties": {"text": {"type": "string"}}, "required": ["text"]},
)
