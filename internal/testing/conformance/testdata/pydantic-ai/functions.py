import datetime
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic_ai import Agent, ModelRetry, RunContext, ToolFailed, ToolReturn
from shapes import Bed, Cutting, Garden, Hose, Plant, Sack, Season, Soil

agent = Agent(deps_type=Garden)


@agent.tool_plain
def scalars(species: str, rows: int, depth: float = 1.5, early: bool = False, note: str | None = None) -> str:
    """Plan a sowing.

    Use this when the species is known.
    """
    return f"{species} {rows!r} {depth} {early} {note}"


@agent.tool_plain
def containers(
    names: list[str], bare: list, pair: tuple[int, str], tags: set[str], costs: dict[str, float], more: dict
):
    """Take collections."""
    return {"names": names, "première": True, "none": None}


@agent.tool_plain
def choices(
    light: Literal["sun", "shade"], only: Literal[1], soil: Soil = Soil.SAND, either: int | str = 1, x: Any = 0
):
    """Take choices.

    Args:
        soil: Described beside its reference.
    """
    return [light, soil]


@agent.tool_plain
def records(plant: Plant, beds: list[Bed], season: Season | None = None, sack: Sack = None, hose: Hose = None) -> Plant:
    """Take classes."""
    return plant


@agent.tool_plain
def limited(
    count: Annotated[int, Field(description="How many.", ge=1, le=9)],
    label: Annotated[str, "Bare text."],
    kind: Annotated[str, Field(alias="class", title="Kind")] = "herb",
    code: Annotated[str | None, Field(pattern="^[A-Z]+$", description="Capitals.")] = None,
    page: int = Field(2, description="Which page.", gt=0),
    when: datetime.date | None = None,
) -> int:
    """Take limits.

    Args:
        count: Loses to the Field.
        kind: Its class.
    """
    return page


@agent.tool_plain
def untyped(what, how="well"):
    return


@agent.tool_plain
def starred(species: str, *others: str, **sizes: int) -> str:
    """Take more.

    Args:
        *others: More species.
    """
    return f"{species} {others} {sizes}"


@agent.tool_plain
def open_ended(**anything) -> str:
    """Take any keys."""
    return "taken"


@agent.tool
async def with_context(ctx: RunContext[Garden], bed: int) -> str:
    """Name a bed's owner.

    Args:
        ctx: Not sent.
        bed: Its number.
    """
    return f"{ctx.deps.owner} {ctx.tool_name} {bed}"


@agent.tool
def unhinted_context(context, bed: int = 1) -> bool:
    """Take the context by its place."""
    return context.retry == 0


@agent.tool
def one_model(ctx: RunContext, bed: Bed) -> Bed:
    """Take the fields of a model."""
    return bed


@agent.tool_plain
def one_documented_model(plant: Plant) -> str:
    return plant.species


@agent.tool_plain
def two_descriptions(plant: Plant) -> str:
    """Take a model that has a docstring too.

    Args:
        plant: Not sent.
    """
    return plant.species


@agent.tool_plain
def one_dataclass(sack: Sack) -> Sack:
    return sack


@agent.tool_plain(description="Given in the call.")
def one_typed_dict(season: Season) -> str:
    return "sown"


@agent.tool_plain
def one_optional_model(plant: Plant | None = None) -> str:
    """Keep the parameter."""
    return "kept"


@agent.tool_plain
def one_annotated_model(plant: Annotated[Plant, Field(description="The plant.")]) -> str:
    """Keep the parameter too."""
    return "kept"


@agent.tool_plain
def recursive(cutting: Cutting, pot: int) -> str:
    """Take a model that holds itself."""
    return "rooted"


@agent.tool_plain(name="outcome", retries=0)
def outcomes(kind: str) -> Any:
    """End in each way."""
    if kind == "failed":
        raise ToolFailed("The shed is locked.")
    if kind == "raise":
        raise KeyError(kind)
    if kind == "invalid":
        return Plant(species="")
    if kind == "object":
        return object()
    if kind == "rich":
        return ToolReturn({"watered": 2}, metadata={"hidden": True})
    return datetime.date(2030, 4, 1)


@agent.tool_plain
def retried(species: str) -> str:
    """Ask for another try."""
    raise ModelRetry(f"There is no {species}.")
