import datetime
from typing import Annotated, Any, Dict, List, Literal, Optional, Union  # noqa: UP035

from llama_index.core.schema import Document
from llama_index.core.tools import FunctionTool, ToolMetadata
from llama_index.core.workflow import Context
from pydantic import Field
from shapes import Seat, Stop, Trip


def scalars(town: str, nights: int, budget: float = 9.5, pets: bool = False, note: str | None = None) -> str:
    """Book a room."""
    return f"{town} {nights!r} {budget} {pets} {note}"


def containers(towns: list[str], pair: tuple[int, ...] = (), prices: dict[str, Any] = {}, *, tags: list = ["it's"]):  # noqa: B006
    """Plan a route."""
    return {"towns": towns, "première": True, "none": None}


def spelled(
    a: Optional[List[str]] = None,  # noqa: UP006, UP045
    b: Union[int, str, None] = 1,  # noqa: UP007
    c: Dict[str, Any] | None = None,  # noqa: UP006
    d: list[Optional[int]] | None = None,  # noqa: UP045
    e: "int" = -1,
) -> None:
    """Take the older spellings."""


def choices(speed: Literal["slow", "fast"], seat: Seat = Seat.AISLE, day: datetime.date | None = None) -> list[str]:
    """Choose a train."""
    return [speed, type(seat).__name__]


def records(stop: Stop, more: list[Stop]) -> Stop:
    """Add stops."""
    return Stop(town=type(stop).__name__)


def annotated(
    town: Annotated[str, "Where to."],
    nights: Annotated[int, Field(description="How long.")],
    day: Annotated[datetime.date, "When.", "Not read."],
    late: Annotated[int, 1, "Not read either."] = 0,
) -> list[Document]:
    """Find guides."""
    return [Document(text="One."), Document(text="Two.")]


def limited(nights: Annotated[int, Field(description="How long.", ge=1)]) -> int:
    """Lose a limit."""
    return nights


def fields(town: str = Field(description="Where to.", min_length=2), nights: int = Field(2, ge=1)) -> str:
    """Take defaults from Field.

    :param nights: How long.
    """
    return f"{town} {nights}"


def documented(town: str, nights: int, pets: bool, note: str, *rest: str, **options: int) -> str:
    """Read three styles.

    Args:
        town (str): Where to, of which
            only the first line counts.
        note: With no type, this stays in the description.

    :param nights: How long.
    @param pets Whether any come.
    """
    return f"{town} {options}"


def undocumented(what, count=1):
    raise ValueError(f"no {what} left")


async def remember(note: str, ctx: Context) -> str:
    """Keep a note."""
    await ctx.store.set("note", note)
    return f"{await ctx.store.get('note')} {await ctx.store.get('state')}"


def lookup(town: str, key: str) -> str:
    """Look a town up."""
    return f"{town} {key}"


def plan(start: str, days: int = 2) -> str:
    """Plan a trip."""
    return f"{start} {days}"


def echo(input: str) -> str:
    return input


async def echo_later(input: str) -> str:
    return f"{input}, later"


scalars_tool = FunctionTool.from_defaults(scalars)
containers_tool = FunctionTool.from_defaults(fn=containers)
spelled_tool = FunctionTool.from_defaults(spelled)
choices_tool = FunctionTool.from_defaults(choices, name="choose a.train")
records_tool = FunctionTool.from_defaults(records)
annotated_tool = FunctionTool.from_defaults(annotated)
limited_tool = FunctionTool.from_defaults(limited, "bounded", "Stay a while.")
fields_tool = FunctionTool.from_defaults(fields)
documented_tool = FunctionTool.from_defaults(documented)
undocumented_tool = FunctionTool.from_defaults(undocumented)
remember_tool = FunctionTool.from_defaults(async_fn=remember)
partial_tool = FunctionTool.from_defaults(lookup, partial_params={"key": "k1"}, callback=lambda text: text.upper())
schema_tool = FunctionTool.from_defaults(plan, fn_schema=Trip, return_direct=True)
metadata_tool = FunctionTool(plan, ToolMetadata(name="plan_again", description="Plan it anew.", fn_schema=Trip))
both_tool = FunctionTool.from_defaults(echo, async_fn=echo_later, tool_metadata=ToolMetadata("Say it back.", "repeat"))
bare_tool = FunctionTool(echo, metadata=ToolMetadata(name="bare", description="Take any text.", fn_schema=None))
