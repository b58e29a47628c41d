"""Calls a tool as CrewAI's agent does under native function calling."""

from __future__ import annotations

import asyncio
import logging
from importlib import import_module
from typing import Any

from ..calls import Call
from .function_tools import FunctionToolAdapter, Reply
from .introspection import is_older, loaded_classes
from .skip_agents import AgentApi
from .spy import Attribute, Spy, replacing
from .tool_module import ToolModule

# It announces its settings file, which is no part of the tool's logs.
logging.getLogger("crewai_core.settings").setLevel(logging.WARNING)
logging.getLogger("crewai.cli.config").setLevel(logging.WARNING)

# Early versions kept the classes of tools in crewai_tools.
_HOMES = ("crewai.tools.base_tool", "crewai_tools.tools.base_tool")


class CrewAI(FunctionToolAdapter):
    package = "crewai"
    modules = ("crewai.tools",)
    tool_classes = tuple(f"{home}.BaseTool" for home in _HOMES)
    agent_api = AgentApi(("crewai.Crew", "crewai.Agent", "crewai.Flow"), ("kickoff", "akickoff"))
    intended_errors = ("crewai.tools.tool_usage.ToolUsageError", "crewai.tools.tool_failure.ToolExecutionFailedError")

    def load_tool(self, module: ToolModule, call: Call) -> Any:
        # A @tool in a class is used as Class.name, so that class is not constructed.
        tool = module.find_tool(get_method=None)
        if not isinstance(tool, loaded_classes(*self.tool_classes)):
            tool = import_module("crewai.tools.base_tool").Tool.from_langchain(tool)
        # An agent does this with each tool, and it raises if the schema lacks a parameter that _run needs.
        _structured(tool)
        return tool

    def function_attributes(self, tool: Any) -> list[Attribute]:
        is_function = isinstance(tool, loaded_classes(*(f"{home}.Tool" for home in _HOMES)))
        return [(tool, "func")] if is_function else [(type(tool), "_run")]

    def schema(self, tool: Any) -> Any:
        return tool.args_schema.model_json_schema()

    def run(self, tool: Any, call: Call, spy: Spy) -> Reply:
        asyncio_run = asyncio.run

        def run_watched(main: Any, **options: Any) -> Any:
            return asyncio_run(call.watchdog.watch(main), **options)

        with replacing([(asyncio, "run", run_watched)]):
            if is_older(self.package, 1, 10):  # Only the structured form of a tool validated its arguments.
                result = _structured(tool).invoke(call.order["arguments"])
            else:
                result = tool.run(**call.order["arguments"])
        spy.keep(result)
        text = getattr(tool, "format_output_for_agent", str)(result)
        return Reply(text, failed=isinstance(result, loaded_classes("crewai.tools.ToolFailure")))

    def on_error(self, error: Exception, tool: Any, call: Call, spy: Spy) -> Reply:
        # CrewAI wraps whatever validation raises in a ValueError, even a fault in one of the author's validators.
        is_wrapper = type(error) is ValueError and not spy.called
        cause = (error.__cause__ or error.__context__) if is_wrapper else None
        return Reply(f"Error executing tool: {error}", error=cause or error)


def _structured(tool: Any) -> Any:
    """Returns the form in which an agent holds a tool. In early versions that was LangChain's."""
    return tool.to_structured_tool() if hasattr(tool, "to_structured_tool") else tool.to_langchain()


ADAPTER = CrewAI()
