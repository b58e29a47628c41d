import crewai.tools
from crewai.tools import tool
from crewai.tools.base_tool import Tool
from crewai.tools.structured_tool import CrewStructuredTool
from parents import Paged


@tool
def bare(town: str, days: int = 3) -> list:
    """Forecast the weather.

    Args:
        town: Stays in the description.
    """
    return [town, days]


@crewai.tools.tool("Read a file's content", result_as_answer=False)
async def named(path: str):
    """Read a file."""
    return path


def _turn(page: int, **options):
    """
    Turn to a page.
    """
    return page


with_schema = Tool(name="get-page", description="Has a schema.", func=_turn, args_schema=Paged)
bare_object = Tool(name="no schema", description="Has none.", func=_turn)
wrapped = tool(_turn)
structured = CrewStructuredTool.from_function(_turn, args_schema=Paged)
called = tool("By Call")(_turn)
patched = tool(_turn)
patched.name = "Patched Later"
patched.description = "Replaced."


def logged(function):
    def wrapper(*args, **options):
        """Hides the function."""

    return wrapper


@tool
@logged
def computed_by_wrapper(town: str):
    """Is hidden."""


class Library(crewai.tools.BaseTool):
    def _run(self, question: str):
        return self.name


faq = Library(name="faq", description="Answers common questions.")
law = Library(name="law", description="Answers legal questions.")
