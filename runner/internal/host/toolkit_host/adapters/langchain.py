"""Calls a tool as an agent from LangChain's create_agent does."""

from __future__ import annotations

import inspect
import json
from importlib import import_module
from typing import Any

from ..calls import Call
from ..channel import Message
from . import langgraph
from .function_tools import FunctionToolAdapter, Reply
from .introspection import PYDANTIC_ERRORS, is_older, loaded_classes, private
from .skip_agents import AgentApi
from .spy import Attribute, Spy
from .tool_module import ToolModule


class LangChain(FunctionToolAdapter):
    package = "langchain-core"
    modules = ("langchain_core.tools.convert", "langchain_core.tracers.context", "langchain_core.tracers.langchain")
    tool_classes = ("langchain_core.tools.BaseTool",)
    inject_keys = ("context", "state", "configurable")
    agent_api = AgentApi(
        classes=("langchain_core.language_models.BaseChatModel",),
        methods=("invoke", "ainvoke", "stream", "astream"),
        factories=(
            "create_agent",
            "create_react_agent",
            "create_tool_calling_agent",
            "create_deep_agent",
            "initialize_agent",
        ),
    )

    def load_tool(self, module: ToolModule, call: Call) -> Any:
        found = module.find_tool()
        tools = import_module("langchain_core.tools")
        if not call.recipe.get("undecorated") or isinstance(found, tools.BaseTool):
            return found
        if not call.recipe["parse_docstring"]:
            return tools.tool(found)
        # A model's bind_tools reads the docstring in this way, and accepts a function that has none.
        options = {} if found.__doc__ else {"description": ""}
        return tools.tool(found, parse_docstring=True, error_on_invalid_docstring=False, **options)

    def function_attributes(self, tool: Any) -> list[Attribute]:
        return [(type(tool), "_run"), (type(tool), "_arun")]

    def schema(self, tool: Any) -> Any:
        convert = import_module("langchain_core.utils.function_calling").convert_to_openai_tool
        return convert(tool)["function"]["parameters"]

    def run(self, tool: Any, call: Call, spy: Spy) -> Reply:
        arguments = call.order["arguments"] | langgraph.injected_arguments(tool, call)
        request = {"type": "tool_call", "id": "call_1", "name": tool.name, "args": arguments}
        message = _invoke(tool, request, call)
        content = getattr(message, "content", message)
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, default=str)
        return Reply(text, failed=getattr(message, "status", "") == "error")

    def output(self, tool: Any, spy: Spy, reply: Reply) -> Any:
        if not spy.returned:
            return reply.text
        return spy.result[0] if tool.response_format == "content_and_artifact" else spy.result

    def on_error(self, error: Any, tool: Any, call: Call, spy: Spy) -> Reply:
        if issubclass(type(error), loaded_classes("langgraph.prebuilt.tool_node.ToolInvocationError")):
            error = error.__cause__ or error
        # Before version 1, a ToolNode told the model of every exception.
        if is_older("langgraph", 1, 0):
            return Reply(f"Error: {error!r}\n Please fix your mistakes.", error=error)
        # The agent takes any ValidationError for a fault in the arguments, even one from inside the tool.
        if issubclass(type(error), loaded_classes(*PYDANTIC_ERRORS)):
            reason = "\n".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors())
            opening = f"Error invoking tool '{tool.name}' with kwargs {call.order['arguments']} with error:"
            return Reply(f"{opening}\n {reason}\n Please fix the error and try again.", error=error, reason=reason)
        if isinstance(error, import_module("langchain_core.tools").ToolException):
            call.note("a ToolException reaches the model only if the tool has handle_tool_error=True")
        call.note("an exception that leaves a tool ends LangChain's agent, so the model is told nothing")
        return Reply("", error=error)


def _invoke(tool: Any, request: Message, call: Call) -> Any:
    if langgraph.is_needed(tool, call):
        return langgraph.invoke(tool, request, call)
    config = langgraph.config(call)
    try:
        return tool.invoke(request, config)
    except NotImplementedError:
        default = private(import_module("langchain_core.tools").BaseTool, "_arun", "langchain-core")
        overrides_default = inspect.unwrap(private(type(tool), "_arun", "langchain-core")) is not default
        if not getattr(tool, "coroutine", overrides_default):
            raise
    return call.watchdog.run_on_persistent_loop(tool.ainvoke(request, config))


ADAPTER = LangChain()
