import datetime
from typing import Annotated, Any, Literal, Optional

from pydantic import Field, PositiveInt
from shapes import Bag, Seat, Stop, Ticket, Window
from strands import ToolContext, tool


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


@tool()
def optionals(
    needed: int | None,
    rows: Optional[list[dict[str, int]]] = None,  # noqa: UP045
    labels: dict[str, str] | None = None,
    several: int | str | None = None,
    seat: Seat | None = None,
    speed: Literal["slow", "fast"] | None = None,
):
    """Take what may be None."""
    return {1, 2}


@tool
def choices(speed: Literal["slow", "fast"], only: Literal[1], seat: Seat = Seat.AISLE, anything: Any = None):
    """Take choices."""
    return [speed, seat.value]


@tool
def records(stop: Stop, more: list[Stop], ticket: Ticket | None = None, window: Window = None, bag: Bag = None) -> str:
    """Take classes."""
    return type(stop).__name__


@tool(typed_input=True)
def typed(stop: Stop) -> Stop:
    """Take and give a model."""
    return stop


@tool
def limited(
    label: Annotated[str, "Bare text."],
    count: PositiveInt,
    code: Annotated[str, Field(pattern="^[A-Z]+$", description="Capitals.")] | None = None,
    page: int = Field(2, description="Which page.", gt=0),
    size: int = Field(9, le=50, alias="pageSize"),
    when: datetime.date | None = None,
) -> int:
    """Take limits.

    Args:
        label: Loses to the hint.
        page: Loses to the field.
        size: How many on a page.
    """
    return page


@tool
def untyped(what, how="well"):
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


@tool
def trailing(town: str) -> str:
    """Book a room.

    Args:
        town: Where to stay.

    This sentence is dropped.

    Note: this one is kept.
    """
    raise ValueError(f"{town} is full")


@tool
def numpy_style(town: str) -> str:
    """Book a room.

    Parameters
    ----------
    town : str
        Where to stay.
    """
    return town


@tool
def sphinx_style(town: str) -> str:
    """Book a room.

    :param town: Where to stay.
    :return: A booking code.
    """
    return town


@tool
def bulleted(town: str) -> str:
    """Book a room.

    Parameters:
    - town: Where to stay.
    """
    return town


@tool(name="book-room", description=" Given in the call. ")
async def renamed(town: str, *more, **options) -> dict:
    """Not sent.

    Args:
        town: Where to stay.
    """
    return {"status": "success", "content": [{"text": town}, {"json": {"prix": "é"}}], "dropped": 1}


@tool(inputSchema={"json": {"type": "object", "properties": {"town": {"minLength": 2}}, "required": ["town"]}})
def written(town: str) -> dict:
    """Has its schema written out."""
    return {"status": "error", "content": [{"text": "No rooms."}]}


@tool
async def streamed(nights: int):
    """Report progress."""
    yield "Starting."
    yield f"{6 // nights} a night"


@tool(context=True)
def with_context(town: str, tool_context: ToolContext, agent=None) -> str:
    """Use the context."""
    return f"{tool_context.tool_use['name']} {tool_context.agent is agent} {agent.state.get('user')}"


@tool(context="context")
def interrupting(context: ToolContext) -> str:
    """Ask a person first."""
    return context.interrupt("approval", reason="It costs money.")


@tool
def malformed() -> dict:
    """Give content that is not blocks."""
    return {"status": "success", "content": "text"}


def echo(text: str) -> str:
    """Say it again."""
    return text


applied = tool(echo)
chained = tool(name="again", description="Say it once more.")(echo)
