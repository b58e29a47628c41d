import datetime
import enum
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, List, Literal, Optional, Union  # noqa: UP035

from agentica import Function, tool
from pydantic import BaseModel, Field


class Colour(enum.Enum):
    RED = "red"


class Point(BaseModel):
    x: int


def getWeather(town: str, days: int = 3, exact: float = None):
    """Forecast the weather.

    Args:
        town: The town.
    """
    if town == "nowhere":
        return "Error: no such town"
    if town == "broken":
        raise KeyError
    return {"town": town, "days": days}


async def 天气(when: datetime.date, colour: Colour = Colour.RED):
    return None if when.year > 2000 else f"{when!r} {colour}"


def every_hint(
    a: Optional[int],  # noqa: UP045
    b: Union[int, str],  # noqa: UP007
    c: list,
    d: List,  # noqa: UP006
    e: list[list[bool]],
    f: tuple[int, str],
    g: dict[str, int],
    h: Literal[1, 2],
    i: Point,
    j: Any,
    k: Path,
    m: bytes,
    n: Sequence[str],
    o: Annotated[str, Field(description="Discarded.")],
    p: int | str | None,
    q: Literal["x"] | int,
    r: set[float] | None = None,
):
    """Has one of each."""


def untyped(word, times=2):
    """Is required, yet has no property."""
    yield from [word] * times


def starred(*words, **options):
    """Lists both as required."""


def piped(value: int | str):
    """Loses its property."""


def injected(agent, fc, town: str):
    """Gets two objects from the runtime."""
    return town


@tool
def bare(town: str):
    """
    Only the ends are trimmed.
        So this stays indented.
    """
    return town


@tool("Find-Town", description="Given to the decorator.")
def renamed(town: str):
    """Not used."""


def _echo(word: str):
    """Is decorated by a call."""


def _turn(page: int):
    """Replaces the object's own description."""
    return page + 1


called = tool(name="by_call")(_echo)
replaced = Function(name="turnPage", description="Lost.", entrypoint=_turn)
kept = Function(
    name="kept",
    description="Kept.",
    entrypoint=_turn,
    skip_entrypoint_processing=True,
    parameters={"type": "object", "properties": {"page": {"type": "integer", "description": "A page."}}},
)

TOOLS = [getWeather, 天气, every_hint, untyped, starred, piped, injected, bare]
