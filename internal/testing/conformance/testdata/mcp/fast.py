import datetime
from typing import Annotated, Any, Literal

from fastmcp import Context, FastMCP
from fastmcp.dependencies import Depends
from fastmcp.exceptions import ToolError
from fastmcp.tools import Tool, tool
from pydantic import Field
from shapes import Bag, Seat, Stop, Ticket, Window

mcp = FastMCP("trips")


@mcp.tool
def scalars(town: str, nights: int, budget: float = 9.5, first: bool = False, note: str | None = None) -> str:
    """Plan a stay.

    Use this when a town is known.
    """
    return f"{town} {nights!r} {budget} {first} {note}"


@mcp.tool
def containers(
    towns: list[str], bare: list, pair: tuple[int, str], tags: set[str], prices: dict[str, float], extra: dict
) -> dict:
    """Take collections."""
    return {"towns": towns, "première": True, "none": None}


@mcp.tool
def choices(
    speed: Literal["slow", "fast"],
    only: Literal[1],
    seat: Seat = Seat.AISLE,
    either: int | str = 1,
    anything: Any = None,
):
    """Take choices."""
    return [speed, seat.value]


@mcp.tool
def records(stop: Stop, more: list[Stop], ticket: Ticket | None = None, window: Window = None, bag: Bag = None) -> str:
    """Take classes."""
    return f"{type(stop).__name__} {stop.nights}"


@mcp.tool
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


@mcp.tool
def untyped(what, how="well"):
    """Take anything."""
    return


@mcp.tool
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


@mcp.tool()
def numpy_style(town: str) -> str:
    """Find a hotel.

    Parameters
    ----------
    town : str
        Where to look.
    """
    return "Error: none is free"


@mcp.tool()
def sphinx_style(town: str) -> dict:
    """Find a café.

    :param town: Where to look.
    :return: Its name.
    """
    return "not a dict"


@mcp.tool()
def noted() -> str:
    """Count the trains.

    Good for:
        Timetables.

    Note:
        Never use it for buses.

    Later prose.
    """
    raise ToolError("the line is closed")


@mcp.tool()
def cramped(town: str) -> str:
    """Find a park.
    Args:
        town: Where to look.
    """
    return town


@mcp.tool("renamed", description="Given in the call.", annotations={"readOnlyHint": True})
async def with_context(town: str, ctx: Context, clock: str = Depends(lambda: "noon")) -> str:
    """Hidden.

    Args:
        town: Still described.
    """
    await ctx.info("looking")
    return f"{town} at {clock}"


def added(town: str) -> list[int]:
    """Added by a call."""
    return [1, 2]


def called(town: str) -> str:
    """Decorated by a call."""
    return town


def wrapped(town: str) -> str:
    """Wrapped first."""
    return town


@tool(name="alone")
def standalone(town: str) -> str:
    """Decorated apart from any server."""
    return town


class Desk:
    def ask(self, question: str) -> str:
        """A bound method."""
        return question


def register(server: FastMCP):
    @server.tool
    def nested(town: str) -> str:
        """Registered by a function."""
        return town


mcp.add_tool(added)
mcp.tool(name="by_call")(called)
mcp.add_tool(Tool.from_function(wrapped, name="from_function"))
mcp.add_tool(standalone)
mcp.tool(Desk().ask)
register(mcp)
