from pydantic_ai import Agent, FunctionToolset, RunContext, Tool
from pydantic_ai.capabilities import Capability
from pydantic_ai.tools import ToolAnnotations
from shapes import Garden


def listed(ctx: RunContext[Garden], bed: int) -> str:
    """Be given to an agent.

    Args:
        bed: Its number.
    """
    return f"{ctx.deps.owner} {bed}"


def in_toolset(bed: int) -> int:
    """Be given to a toolset."""
    return bed


def added(bed: int) -> int:
    """Be added."""
    return bed


def applied(bed: int) -> int:
    """Be decorated by a call."""
    return bed


def _wrapped(context, bed: int) -> str:
    """Be wrapped."""
    return context.tool_name


def _echo(**arguments):
    return arguments


wrapped = Tool[Garden](_wrapped, takes_ctx=True, name="rake", annotations=ToolAnnotations(read_only=True))
undescribed = Tool(_wrapped, takes_ctx=True, name="hoe", description="")
written = Tool.from_schema(
    _echo, "written", "Has its schema written out.", {"type": "object", "properties": {"text": {"type": "string"}}}
)

agent = Agent[Garden, str](tools=[listed, wrapped, undescribed, written])
agent.tool_plain(applied)

toolset = FunctionToolset([in_toolset])
toolset.add_function(added, name="renamed")

capability = Capability()


@capability.tool_plain(requires_approval=True)
def approved(bed: int) -> str:
    """Run once a person agrees."""
    return "dug up"


def make_toolset():
    made = FunctionToolset()

    @made.tool_plain(description="Be made by a factory.")
    def in_factory() -> str:
        return "made"

    return made


class Shed(FunctionToolset):
    def __init__(self):
        super().__init__()
        self.spades = 3
        self.add_function(self.count_spades)

    def count_spades(self) -> int:
        """Be a method."""
        return self.spades
