import enum
from typing import Any, Final, Literal

from pydantic import BaseModel, Field


class Cabin(enum.Enum):
    ECONOMY = "economy"


class Stop(BaseModel):
    town: str


class Requiredness(BaseModel):
    town: str = Field(..., description='A "town", or 城市 😀.', min_length=2, max_length=9, regex="^[A-Za-z]+$")
    optional: int | None
    insisted: int | None = Field(...)
    relaxed: str = Field(None)
    described_only: str | None = Field(description="Optional all the same.")
    anything: Any
    days: int = Field(3, le=7, gt=0, example=2)
    ratio: float = 1.0
    renamed: str = Field("", alias="otherName", title="Its Own Title")
    unit: Literal["m", "km"] = "m"
    cabin: Cabin = None
    described_cabin: Cabin = Field(Cabin.ECONOMY, description="A reference.")
    stop: Stop = None
    stops: list[Stop] = Field([], max_items=2)
    bare_list: list = None
    table: dict[str, int] = None
    either: int | str = None
    pair: tuple[int, str] = None
    x2y_z: bool = False
    mixed: Literal["a", 1, "b"] = "a"
    fixed: Final[int] = 1
    unannotated = 5
