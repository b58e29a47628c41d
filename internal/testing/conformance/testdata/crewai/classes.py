import asyncio
import datetime
import enum
import os
from typing import Annotated, Any, Literal, Optional

from crewai.tools import BaseTool, EnvVar, ToolFailure
from crewai.tools.base_tool import BaseTool as Renamed
from parents import Paged, Searching
from pydantic import BaseModel, Field, create_model, field_validator
from pydantic.types import StringConstraints


class Cabin(str, enum.Enum):
    """Where the passenger sits."""

    ECONOMY = "economy"
    FIRST = "first"


class Stop(BaseModel):
    """A call on the way."""

    town: str = Field(description="The town.")
    nights: int = 1
    then: Optional["Stop"] = None


class TripInput(Paged):
    """Never sent."""

    origin: str = Field(description="Where it starts.", min_length=2)
    cabin: Cabin = Field(Cabin.ECONOMY, description="Lost beside the reference.")
    upgrade: Cabin | None = Field(None, description="Kept beside the union.")
    stops: list[Stop] = Field(default_factory=list, max_length=3)
    leaves: datetime.date | None = None
    bags: Annotated[int, Field(ge=0, description="How many bags.")] = 0
    seats: int | None = Field(default=None, le=9, examples=[2])
    note: Annotated[str, "Bare text is not a description."] = ""
    extras: dict[str, int] = {}
    anything: Any | None = None
    only: Literal["rail"] = "rail"
    pair: tuple[int, str] = (1, "a")
    tags: set[str] = Field(default_factory=set, json_schema_extra={"x-order": 1})
    code: Literal["any"] | Annotated[str, StringConstraints(pattern="^[A-Z]+$")] | None = None
    return_on: str | int = Field("", alias="returnOn")

    @field_validator("origin")
    @classmethod
    def known_town(cls, town):
        if town == "Atlantis":
            raise ValueError("no trains run there")
        return town.title()


class Trip(BaseTool):
    name: str = "Plan a Café's HTTPTrip"
    description: str = (
        "Plan a trip. "  # one of two parts
        "Returns the arguments as they arrive."
    )
    args_schema: type[BaseModel] = TripInput

    def _run(self, origin, page=9, **rest):
        return {"origin": origin, "page": page, "stops": rest["stops"]}


class Inferred(Renamed):
    name: str = Field(default="x" * 70)
    description: str = """Indented text
    stays as it is."""
    env_vars: list[EnvVar] = Field(default_factory=lambda: [EnvVar(name="TRIP_KEY", description="A key.")])

    async def _run(self, town: str, untyped=2, *args, size: int = Field(3, description="A size."), **options):
        await asyncio.sleep(0)
        if town == "nowhere":
            return ToolFailure(message="No such town.", code="404")
        raise RuntimeError(f"down for {os.environ['TRIP_KEY'][:2]}")


class Inherited(Searching):
    name: str = "getWeather"


class OnlyAsyncNames(BaseTool):
    name: str = "S3Reader"
    description: str = "Takes its parameters from _arun."

    def _run(self, **options):
        return None

    async def _arun(self, bucket: str):
        return None


class Constructed(BaseTool):
    args_schema: type[BaseModel] = create_model("Made", word=(str, Field(..., description="A word.")), times=(int, 2))

    def __init__(self, label="搜索web", folder=None, **options):
        super().__init__(name=label, description="Given to " + "the base class.", **options)
        if folder is not None:
            self.description = f"Reads {folder}."

    def _run(self, word, times) -> Stop:
        return Stop(town=word * times)


def _fields():
    return dict.fromkeys(("low", "high"), (int, ...))


class Computed(BaseTool):
    name: str = "computed"
    description: str = "Its schema is made by code."
    args_schema: type[BaseModel] = create_model("Range", **_fields())

    def model_post_init(self, context):
        self.description = self.description.swapcase()

    def _run(self, low, high):
        return high - low
