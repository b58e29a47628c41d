"""What differs between versions. The tests replace the first import for the official SDK."""

import enum
from typing import Annotated, Any

from fastmcp import Context, FastMCP
from pydantic import BaseModel, ConfigDict, Field

mcp = FastMCP("trips")


class Seat(str, enum.Enum):
    """Where to sit."""

    AISLE = "aisle"
    WINDOW = "window"


class Ticket(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = Field(description="The holder's.")


@mcp.tool()
def sections(town: str, nights: int = 1):
    """Book a room.

    Rules:
        Never twice.

    Pay later.

    Args:
        town: Where to stay.

    Keyword Args:
        nights: How long.
    """


@mcp.tool()
def returns_only():
    """Count the trains.

    Returns:
        A number.
    """


@mcp.tool()
def heading_only(ctx: Context):
    """Count the buses.

    Good for:
        Timetables.
    """


@mcp.tool()
def numpy_style(town: str):
    """Find a hotel.

    Parameters
    ----------
    town : str
        Where to look.
    """


@mcp.tool(description="Given in the call.")
def sphinx_style(town: str):
    """Hidden.

    :param town: Where to look.
    """


@mcp.tool()
def bare_text(
    alone: Annotated[str, "Alone."],
    limited: Annotated[int, "Beside a limit.", Field(ge=1)],
    inside: Annotated[str, "In a union."] | None = None,
):
    pass


@mcp.tool()
def loose(what, anything: Any, extra: dict, how="well"):
    pass


@mcp.tool()
def classes(seat: Seat = Seat.AISLE, ticket: Ticket = None):
    pass
