import asyncio
import datetime
from typing import Annotated, Any, Literal, Optional

import agents
from agents import RunContextWrapper, ToolGuardrailFunctionOutput, function_tool
from agents.decorators import tool, tool_input_guardrail, tool_output_guardrail
from agents.tool_context import ToolContext
from pydantic import Field
from shapes import Bag, Route, Seat, Stop, Ticket, Trip, Window


@function_tool
def scalars(town: str, nights: int, price: float = 9.5, pets: bool = False, note: Optional[str] = None) -> str:
    """Book a room."""
    return f"{town} {nights} {price} {pets} {note}"


@function_tool()
async def containers(towns: list[str], bare: list, pair: tuple[int, str], tags: set[str], day: datetime.date) -> dict:
    """Plan a tour."""
    return {"towns": towns, "première": True, "none": None}


@agents.function_tool
def choices(speed: Literal["fast", "slow"], only: Literal[1], seat: Seat, other: Seat = Seat.AISLE) -> list:
    """Choose a train.

    Args:
        seat: The seat to ask for.
    """
    return [speed, other.value]


@tool
def records(stop: Stop, ticket: Ticket | None, window: Window, bags: list[Bag], last: Stop = None) -> Stop:
    """Stop on the way.

    Args:
        stop: Where to stop.
        ticket: The ticket, if there is one.
    """
    return stop


@function_tool
def recursive(route: Route) -> None:
    """Follow a route."""


@function_tool
def described(
    bare: Annotated[str, "Bare text."],
    field: Annotated[int, Field(description="A field.", ge=1)],
    both: Annotated[int, "Bare text.", Field(description="A field.")],
    documented: Annotated[int, "Bare text."],
    untyped,
    assigned: int = Field(3, description="Assigned.", le=9),
    overruled: int = Field(3, description="Assigned."),
    aliased: str = Field("x", alias="otherName"),
    anything: Any = None,
) -> int:
    """Describe parameters in each way.

    Args:
        documented: From the docstring.
        overruled: From the docstring.
        aliased: From the docstring.
    """
    return field


@function_tool(name_override="find-train", description_override="Find a train.")
def overridden(town: str) -> str:
    """Not this.

    Args:
        town: Where to go.
    """
    return town


@function_tool(strict_mode=False)
def loose(prices: dict[str, int], stop: Stop | None = None, seat: Seat = Seat.AISLE) -> str:
    """Compare prices."""
    return str(prices)


@function_tool(strict_mode=False)
def variadic(town: str, *stops: str, **extras: int) -> str:
    """Go by way of other towns.

    Args:
        *stops: The towns between.
        **extras: More to buy.
    """
    return f"{town} {stops} {extras}"


@function_tool
def with_context(context: RunContextWrapper[Trip], greeting: str) -> str:
    """Greet the traveller."""
    return f"{greeting}, {context.context.traveller}"


@function_tool
def with_tool_context(context: "ToolContext[Trip]") -> str:
    """Name this tool."""
    return context.tool_name


def fare(town: str) -> float:
    """Give a fare."""
    return 4.5


called = function_tool(fare)
called_with_options = function_tool(fare, name_override="fare_in_euros")
chained = function_tool(name_override="fare_in_pounds")(fare)


class Desk:
    def ask(self, question: str) -> str:
        """Ask at the desk."""
        return question


bound = function_tool(Desk().ask)


@function_tool
def raises() -> str:
    """Fail."""
    raise ValueError("no trains")


@function_tool(failure_error_function=lambda context, error: f"Sorry: {error}")
def explains(town: str) -> str:
    """Fail, and say why."""
    raise ValueError("no trains")


@function_tool(failure_error_function=None)
def ends_run(town: str) -> str:
    """Fail, and end the run."""
    raise ValueError("no trains")


@function_tool(timeout=0.01)
async def slow() -> str:
    """Take too long."""
    await asyncio.sleep(5)


@tool_input_guardrail
def closed(data):
    return ToolGuardrailFunctionOutput.reject_content("The line is closed.")


@tool_output_guardrail
def private(data):
    return ToolGuardrailFunctionOutput.reject_content("That is private.")


@function_tool(tool_input_guardrails=[closed])
def guarded_input() -> str:
    """Never run."""


@function_tool(tool_output_guardrails=[private])
def guarded_output() -> str:
    """Tell a secret."""
    return "platform 9"
