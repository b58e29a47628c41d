import datetime
from contextlib import asynccontextmanager
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field
from shapes import Bag, Seat, Stop, Ticket, Window


@asynccontextmanager
async def lifespan(server):
    yield {"clock": "noon"}


server = MCPServer("trips", lifespan=lifespan)


@server.tool()
def scalars(town: str, nights: int, budget: float = 9.5, first: bool = False, note: str | None = None) -> str:
    """Plan a stay.

    Use this when a town is known.
    """
    return f"{town} {nights!r} {budget} {first} {note}"


@server.tool()
def containers(
    towns: list[str], bare: list, pair: tuple[int, str], tags: set[str], prices: dict[str, float], extra: dict
) -> dict:
    """Take collections."""
    return {"towns": towns, "première": True, "none": None}


@server.tool()
def choices(
    speed: Literal["slow", "fast"],
    only: Literal[1],
    seat: Seat = Seat.AISLE,
    either: int | str = 1,
    anything: Any = None,
):
    """Take choices."""
    return [speed, seat.value]


@server.tool()
def records(stop: Stop, more: list[Stop], ticket: Ticket | None = None, window: Window = None, bag: Bag = None) -> str:
    """Take classes."""
    return f"{type(stop).__name__} {stop.nights}"


@server.tool()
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


@server.tool()
def untyped(what, how="well"):
    """Take anything."""
    return


@server.tool()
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


@server.tool(name="renamed", description="Given in the call.")
async def with_context(town: str, ctx: Context) -> str:
    return f"{town} at {ctx.request_context.lifespan_context['clock']}"


@server.tool()
def starred(town: str, **options) -> str:
    """Take more."""
    raise ToolError("the line is closed")


def added(town: str) -> str:
    """Added by a call."""
    return 7


server.add_tool(added, "second_name")
