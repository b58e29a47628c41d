import datetime
import enum
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Dict, List, Literal, Optional, Tuple, Union

import smolagents
from smolagents import tool


class Speed(enum.Enum):
    SLOW = "slow"


@dataclass
class Stop:
    town: str


@tool
def scalars(town: str, nights: int, price: float = 9.5, pets: bool = False, note: Optional[str] = None) -> str:
    """Book a room.

    It is held for a day.

    Args:
        town: Where to stay.
        nights (int): How long,
            in nights.

        price (float, optional): The most to pay.
        pets: Whether any come.
        note: For the host.

    Returns:
        The booking.
    """
    return f"  {town} {nights} {price} {pets} {note}\n"


@tool
def containers(
    towns: List[str],
    bare: list,
    pair: Tuple[int, str],
    prices: dict[str, float],
    extra: Dict[str, Any],
    table: dict,
    rows: list[list[int | None]] | None = None,
) -> dict:
    """
    Plan a trip.
    Args:
        towns: To visit.
        bare: Anything.
        pair: A platform and its name.
        prices: By town.
        extra: By name.
        table: More.
        rows: Of a timetable.
    Raises:
        ValueError: Never.
    """
    return {"towns": towns, "première": True, "none": None}


@smolagents.tool
def choices(
    seat: Literal["aisle", "window"],
    drink: str,
    either: Union[str, int],
    anything: Any = None,
    deck: Literal[1, 2, None] = 1,
    mixed: Literal["upper", 0] = 0,
    label: Annotated["str", "Not read."] = "",
) -> list[str]:
    """Choose a seat.

    Args:
        seat: Where to sit.
        drink: What is served. (Choices: ["tea ", "coffee"])
        either: A name or a number.
        anything: At all.
        deck: Of the bus.
        mixed: A berth.
        label: For the bag.
    """
    return [seat, drink]


@tool
def objects(speed: Speed, stop: Stop, day: datetime.date, file: Path, raw: bytes, legs: tuple, tags: set) -> Stop:
    """Take what smolagents has no type for.

    Args:
        speed: How fast.
        stop: Where.
        day: When.
        file: The ticket.
        raw: Its code.
        legs: Of the trip.
        tags: For it.
    """
    return Stop(type(stop).__name__)


@tool
def cut_short(mode: str, größe: int = 1) -> None:
    """Set the mode.

    Args:
        mode: One of these.
            fast: no stops
            slow: every stop
        größe:
            On the next line.

    Example:
        cut_short("fast")
    """


@tool
def no_arguments():
    """Count the stations.

    Note: the list is a day old.
    """
    return 12


@tool
def raises(town: str) -> str:
    """Fail.

    Args:
        town: Any.
    """
    raise LookupError(f"no trains to {town}")


@tool
def says_error() -> str:
    """Report a failure."""
    return "Error: the line is closed"


def _fare(miles: float) -> float:
    """Work a fare out.

    Args:
        miles: The distance.
    """
    return miles / 4


fare = tool(_fare)
