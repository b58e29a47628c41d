from typing import Annotated

from langchain_core.callbacks import CallbackManagerForToolRun
from langchain_core.tools import BaseTool, tool
from pydantic import BaseModel, Field


class FareInput(BaseModel):
    """Not the tool's description."""

    origin: str = Field(description="Where from.", examples=["York"], title="Start")
    adults: int = Field(default=1, ge=1)
    via: list[str] = Field(default_factory=list)


class Fare(BaseTool):
    name: str = "fare"
    description: str = "Price a trip."
    args_schema: type[BaseModel] = FareInput

    def _run(self, origin, adults=3, via=None, run_manager: CallbackManagerForToolRun | None = None):
        return f"{origin} {adults} {via}"


class Inferred(BaseTool):
    name: str = "Inferred Schema"
    description: str = """
    Has no args_schema.
    """

    def _run(self, town: str, nights: int = 2, run_manager: CallbackManagerForToolRun | None = None) -> int:
        return nights


class Nothing(Inferred):
    name: str = "nothing"

    def _run(self) -> str:
        return "Error: nothing to do"


@tool
class HandOver(BaseModel):
    """Pass the case to a clerk."""

    reason: str = Field(description="This is dropped.", max_length=80)
    desk: Annotated[int, Field(description="This is kept.", ge=1)] = 1
