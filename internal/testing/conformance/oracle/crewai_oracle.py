import inspect
import os
import sys

import harness
from crewai import LLM, Agent, Crew, Task
from crewai.llms.providers.openai.completion import OpenAICompletion
from crewai.tools import BaseTool
from crewai.tools.base_tool import Tool
from crewai.tools.structured_tool import CrewStructuredTool
from crewai.utilities.agent_utils import convert_tools_to_openai_schema
from crewai.utilities.project_utils import extract_available_exports


def needed_by(cls):
    """Makes up the arguments that the constructor cannot do without."""
    if cls.__init__ is BaseTool.__init__:
        hints = {name: field.annotation for name, field in cls.model_fields.items() if field.is_required()}
    else:
        named = list(inspect.signature(cls.__init__).parameters.values())[1:]
        hints = {p.name: p.annotation for p in named if p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD}
    # A tool whose caller names it has no name of its own to compare.
    hints = {
        name: hint for name, hint in hints.items() if not name.endswith(("name", "description")) or "table" in name
    }
    return {name: "mock" if hint in (str, "str") else harness.stub(name)() for name, hint in hints.items()}


def construct(cls):
    """Returns the tool, and whether only its class's defaults could be had."""
    for variable in cls.model_fields["env_vars"].get_default(call_default_factory=True):
        os.environ.setdefault(variable.name, "https://mock.test")
    try:
        return cls(**needed_by(cls)), False
    except Exception as error:
        print(f"cannot construct {cls.__name__}: {error!r}", file=sys.stderr)
        tool = cls.model_construct.__func__(type(cls.__name__, (cls,), {"model_post_init": lambda self, context: None}))
        tool.__dict__["args_schema"] = cls._default_args_schema(tool.args_schema)
        return tool, True


def tools_in(module):
    for cls in harness.own_classes(module, BaseTool):
        if not cls.__abstractmethods__:
            yield cls.__name__, *construct(cls)
    for name, value in vars(module).items():
        if isinstance(value, CrewStructuredTool):
            yield name, Tool.from_langchain(value), False
        elif isinstance(value, BaseTool):
            yield name, value, False


def definitions(folder):
    harness.StubMissing(folder)
    harness.forbid_programs()
    if (folder / "pyproject.toml").exists():
        assert extract_available_exports(str(folder / "src")), "crewai tool publish would find no tool"
    source = folder / "src" if (folder / "src").exists() else folder
    for file, module in harness.modules_in(source):
        for symbol, tool, unconstructed in tools_in(module):
            if "name" not in vars(tool):
                continue
            (sent,) = OpenAICompletion._convert_tools_for_interference(None, convert_tools_to_openai_schema([tool])[0])
            fields = tool.args_schema.model_fields
            yield {
                "file": (source / file).relative_to(folder).as_posix(),
                "symbol": symbol,
                "name": tool.name,
                "description": tool.description,
                "parameters": [field.alias or name for name, field in fields.items()],
                "required": [field.alias or name for name, field in fields.items() if field.is_required()],
                "sent": sent["function"],
                "unconstructed": unconstructed,
            }


def observe(folder, case):
    module, symbol = harness.load(folder, case)
    tool = getattr(module, symbol)
    llm = LLM(model="gpt-4o", base_url=harness.model().url, api_key="mock")
    agent = Agent(role="r", goal="g", backstory="b", llm=llm, tools=[tool() if isinstance(tool, type) else tool])
    crew = Crew(agents=[agent], tasks=[Task(description="d", expected_output="e", agent=agent)])
    return harness.model().observe(case["args"], crew.kickoff)


harness.main(definitions, observe)
