from llama_index.core.tools import BaseTool, ToolMetadata, ToolOutput
from llama_index.core.tools.tool_spec.base import BaseToolSpec
from llama_index.core.workflow import Context
from shapes import Trip


class Timetable(BaseToolSpec):
    spec_functions = ["departures", ("fare", "fare_later"), "visits"]

    def __init__(self, line: str = "coast"):
        self.line = line

    def departures(self, town: str) -> list:
        """List the trains from a town.

        Args:
            town (str): Its name.
        """
        return [self.line, town]

    def fare(self, miles: int) -> float:
        """Give a fare."""
        return miles / 2

    async def fare_later(self, miles: int) -> float:
        return miles / 4

    async def visits(self, context: Context[Trip]) -> int:
        """Count the visits."""
        return await context.store.get("visits", default=0)

    def unlisted(self) -> None:
        """Is no tool."""


class Planner(BaseTool):
    @property
    def metadata(self) -> ToolMetadata:
        return ToolMetadata(name="planner", description="Say whether the line is open.")

    def __call__(self, input: str) -> ToolOutput:
        return ToolOutput(content=f"{input} is shut", tool_name="planner", raw_input={}, is_error=True)
