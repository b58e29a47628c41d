"""The hints that the tools here share."""

import enum
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import NotRequired, TypedDict


class Soil(str, enum.Enum):
    """What it grows in."""

    CLAY = "clay"
    SAND = "sand"


class Plant(BaseModel):
    """One plant of a bed."""

    species: str = Field(description="Its name.", min_length=2)
    count: int = 1
    """A model does not send this."""
    title: str | None = None


class Bed(BaseModel):
    model_config = ConfigDict(extra="forbid")

    code: str = Field(alias="bedCode")
    soil: Soil = Soil.CLAY
    plants: list[Plant] = []


class Season(TypedDict):
    """When to sow."""

    opens: int
    """The first week."""
    closes: NotRequired[int]


@dataclass
class Sack:
    """A sack of compost."""

    kilos: float
    """Its weight."""
    peat: bool = False


@dataclass
class Hose:
    metres: int


class Cutting(BaseModel):
    """A plant and those that were taken from it."""

    offspring: list["Cutting"] = []


@dataclass
class Garden:
    owner: str = "Ada"
