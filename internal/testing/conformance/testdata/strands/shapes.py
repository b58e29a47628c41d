"""The hints that the tools here share."""

import enum
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import NotRequired, TypedDict


class Seat(str, enum.Enum):
    """Where to sit."""

    WINDOW = "window"
    AISLE = "aisle"


class Stop(BaseModel):
    """One town on the way."""

    town: str = Field(description="Its name.", min_length=2)
    nights: int = 1
    title: str | None = None


class Ticket(BaseModel):
    model_config = ConfigDict(extra="forbid")

    code: str = Field(alias="ticketCode")


class Window(TypedDict):
    opens: int
    closes: NotRequired[int]


@dataclass
class Bag:
    kilos: float
    fragile: bool = False
