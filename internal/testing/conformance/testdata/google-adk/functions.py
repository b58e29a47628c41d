import dataclasses
import datetime
import enum
import functools
from typing import Annotated, Any, Literal, Optional

from google.adk.agents import Agent
from google.adk.tools import FunctionTool, LongRunningFunctionTool, ToolContext
from google.genai import types
from pydantic import BaseModel, Field


class Seat(enum.Enum):
    AISLE = "aisle"
    WINDOW = "window"


class Stop(BaseModel):
    """A place on the way."""

    town: str = Field(description="Its name.")
    minutes: int = Field(5, ge=0, alias="waitMinutes")
    note: str | None = None


@dataclasses.dataclass
class Bag:
    kilos: float


def scalars(town: str, nights: int, budget: float = 9.5, pets: bool = False, note: str | None = None) -> str:
    """Find a room.

    Args:
        town: Where to stay.
        nights (int): How long,
            at most.

    Returns:
        The booking.
    """
    return f"{town} {nights!r} {budget} {pets} {note}"


def containers(towns: list[str], bare: list, pair: tuple[int, str], prices: dict[str, float], extra: dict) -> dict:
    """Price a tour.

    :param towns: Where it goes.
    """
    return {"status": "success", "towns": towns, "pair": pair, "fare": "5 €"}


def shapes(stop: Stop, later: list[Stop], seat: Seat = Seat.AISLE, bag: Optional[Bag] = None) -> Stop:
    """Plan a stop.

    Parameters
    ----------
    stop : Stop
        The first one.
    """
    assert isinstance(seat, Seat)
    return stop


def annotated(
    town: Annotated[str, Field(description="Where.", min_length=2, alias="city")],
    prose: Annotated[int, "How many."],
    lost_default: Annotated[int, Field(default=3)],
    speed: Literal["slow", "fast"] = "slow",
    seats: int = Field(2, description="How many seats.", le=9),
) -> list:
    """Reserve seats."""
    return [town, prose, type(seats).__name__]


def loose(town, anything: Any, day: datetime.date, nights: int = None, *rest, **options):
    return {"day": type(day).__name__, "options": options}


def nothing() -> None:
    """Ring the bell."""


def result_of(kind: str) -> Any:
    """Give a value of some kind."""
    return {
        "empty": {},
        "number": 4.5,
        "holes": {"a": None, "b": [None], "c": Seat.WINDOW},
        "time": {"at": datetime.datetime(2030, 1, 2, 3, 4)},
        "date": datetime.date(2030, 1, 2),
        "bytes": b"ab?>",
        "set": {1},
        "dataclass": Bag(2),
        "object": object(),
        "status": {"status": "error", "error_message": "No trains."},
        "error": {"error": "No trains."},
        "no error": {"error": None, "trains": 1},
        "error text": "Error: no trains",
    }[kind]


async def remembers(colour: str, tool_context: ToolContext) -> dict:
    """Remember a colour."""
    tool_context.state["colour"] = colour
    version = await tool_context.save_artifact("colour.txt", types.Part(text=colour))
    return {"state": tool_context.state.to_dict(), "version": version}


def context_by_hint(ctx: Optional[ToolContext], tool_context: str) -> str:
    """Take the context under another name."""
    return f"{ctx.state.get('colour')} {tool_context}"


def context_by_name(town: str, tool_context=None, input_stream=None) -> None:
    """End the turn."""
    tool_context.actions.skip_summarization = True


async def streams(town: str):
    """Yield a result."""
    yield {"town": town}


def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **options):
        return function(*args, **options)

    return wrapper


@logged
def wrapped(town: str, /) -> str:
    """Pass through a wrapper."""
    return town


def explicit(town: str) -> str:
    """Look a town up."""
    return town


@FunctionTool
def decorated(town: str) -> str:
    """Look a town up again."""
    return town


def confirmed(amount: int) -> dict:
    """Refund a fare."""
    return {"refunded": amount}


def slow(ticket: str) -> dict | None:
    """Ask a manager."""
    return {"status": "pending"} if ticket else None


def computed_doc(town: str) -> str:
    return town


computed_doc.__doc__ = "Made on a " + datetime.date(2030, 1, 2).strftime("%A")


class Desk:
    def opens(self, day: str) -> str:
        """Say when the desk opens."""
        return f"{day} at nine"


def make_greeter(greeting: str):
    def greet(name: str) -> str:
        """Greet a traveller."""
        return f"{greeting}, {name}"

    return greet


explicit_tool = FunctionTool(func=explicit)
BASICS = [scalars, containers, shapes, annotated, loose, nothing, result_of]
root_agent = Agent(
    name="travel",
    model="gemini-2.5-flash",
    tools=[
        *BASICS,
        remembers,
        context_by_hint,
        context_by_name,
        streams,
        wrapped,
        explicit_tool,
        decorated,
        FunctionTool(confirmed, require_confirmation=True),
        LongRunningFunctionTool(func=slow),
        computed_doc,
        Desk().opens,
        make_greeter("Hello"),
    ],
)
