"""The hints that the tools here share."""

import enum

from llama_index.core.bridge.pydantic import BaseModel, ConfigDict, Field


class Seat(str, enum.Enum):
    """Where to sit."""

    WINDOW = "window"
    AISLE = "aisle"


class Stop(BaseModel):
    """One town on the way."""

    town: str = Field(description="Its name.", min_length=2)
    nights: int = 1


class Trip(BaseModel):
    """LlamaIndex drops this text, and the setting below."""

    model_config = ConfigDict(extra="forbid")

    start: str = Field(description="The first town.")
    days: int = Field(2, ge=1)
