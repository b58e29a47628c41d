"""Calls a tool as CrewAI's agent does under native function calling."""

from __future__ import annotations

import asyncio
import logging
from importlib import import_module
from typing import Any

from ...calls import Call
from ...channel import Message
from .. import loading
from ..building import Builder, inline_references
from ..scripts import Agents

# It announces its settings file, which is no part of the tool's logs.
logging.getLogger("crewai_core.settings").setLevel(logging.WARNING)


def warm(root: str, order: Message) -> None:
    loading.import_library(root, order, "crewai.tools")


def prepare(call: Call) -> None:
    loading.extend_path(call.root, call.order["file"], call.order["import_roots"])
    import_module("crewai.tools")


def build(call: Call) -> Any:
    crewai = import_module("crewai")
    builder = Builder(call, Agents((crewai.Crew, crewai.Agent, crewai.Flow), ("kickoff", "akickoff")))
    tool = builder.find()
    if isinstance(tool, type):
        tool = builder.construct(tool)
    classes = import_module("crewai.tools.base_tool")
    if not isinstance(tool, classes.BaseTool):
        tool = classes.Tool.from_langchain(tool)
    # An agent does this with each tool, and it raises if the schema lacks a parameter that _run needs.
    tool.to_structured_tool()
    return tool


def schema(tool: Any) -> Message:
    return inline_references(tool.args_schema.model_json_schema())


def invoke(tool: Any, call: Call) -> Message:
    run_async = asyncio.run
    asyncio.run = lambda main, **options: run_async(call.watchdog.watch(main), **options)
    try:
        result = _run(tool, call.order["arguments"])
        text = getattr(tool, "format_output_for_agent", str)(result)
    except Exception as error:
        model_sees = f"Error executing tool: {error}"
        cause = error.__cause__ or error.__context__
        if isinstance(error, ValueError) and "rguments validation failed" in str(error) and cause:
            # Anything else is a fault in one of the author's validators.
            if isinstance(cause, import_module("pydantic").ValidationError):
                return call.rejected(str(cause), model_sees)
            return call.raised(cause, model_sees)
        own = ("ToolUsageError", "ToolExecutionFailedError")
        return call.raised(
            error, model_sees, any(cls.__name__ in own and "crewai" in cls.__module__ for cls in type(error).__mro__)
        )
    finally:
        asyncio.run = run_async
    failure = getattr(import_module("crewai.tools"), "ToolFailure", ())
    return call.returned(result, text, text, failed=isinstance(result, failure))


def _run(tool: Any, arguments: dict[str, Any]) -> Any:
    # Before 1.10, only the structured form of a tool validated its arguments.
    return tool.run(**arguments) if hasattr(tool, "_validate_kwargs") else tool.to_structured_tool().invoke(arguments)
