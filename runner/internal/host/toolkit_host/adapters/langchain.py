"""Calls a tool as an agent from LangChain's create_agent does."""

from __future__ import annotations

import inspect
import json
from importlib import import_module
from typing import Any

from ..calls import Call
from ..channel import Message
from .function_tools import FunctionToolAdapter, Reply
from .introspection import PYDANTIC_ERRORS, loaded_classes, parameter_types, private, refers_to
from .skip_agents import AgentApi
from .spy import Attribute, Spy


class LangChain(FunctionToolAdapter):
    package = "langchain-core"
    modules = ("langchain_core.tools.convert", "langchain_core.tracers.context", "langchain_core.tracers.langchain")
    tool_classes = ("langchain_core.tools.BaseTool",)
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

    def function_attributes(self, tool: Any) -> list[Attribute]:
        return [(type(tool), "_run"), (type(tool), "_arun")]

    def schema(self, tool: Any) -> Any:
        convert = import_module("langchain_core.utils.function_calling").convert_to_openai_tool
        return convert(tool)["function"]["parameters"]

    def run(self, tool: Any, call: Call, spy: Spy) -> Reply:
        request = {"type": "tool_call", "id": "call_1", "name": tool.name, "args": dict(call.order["arguments"])}
        message = _invoke(tool, request, call)
        content = getattr(message, "content", message)
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, default=str)
        return Reply(text, failed=getattr(message, "status", "") == "error")

    def output(self, tool: Any, spy: Spy, reply: Reply) -> Any:
        if not spy.returned:
            return reply.text
        return spy.result[0] if tool.response_format == "content_and_artifact" else spy.result

    def on_error(self, error: Any, tool: Any, call: Call, spy: Spy) -> Reply:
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
    if _needs_graph(tool):
        return call.watchdog.run_on_persistent_loop(_invoke_in_graph(tool, request, call))
    try:
        return tool.invoke(request)
    except NotImplementedError:
        default = private(import_module("langchain_core.tools").BaseTool, "_arun", "langchain-core")
        overrides_default = inspect.unwrap(private(type(tool), "_arun", "langchain-core")) is not default
        if not getattr(tool, "coroutine", overrides_default):
            raise
    return call.watchdog.run_on_persistent_loop(tool.ainvoke(request))


def _needs_graph(tool: Any) -> bool:
    """Only LangGraph can fill in a ToolRuntime, or an agent's state or store."""
    names = ("ToolRuntime", "InjectedState", "InjectedStore")
    injected = loaded_classes(*(f"langgraph.prebuilt.tool_node.{name}" for name in names))
    if not injected:
        return False
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None)
    sources = [function or private(tool, "_run", "langchain-core"), tool.get_input_schema()]
    return any(refers_to(hint, injected) for source in sources for hint in parameter_types(source).values())


async def _invoke_in_graph(tool: Any, request: Message, call: Call) -> Any:
    call.note("the tool gets the state of an agent that has only made this call, and an empty store")
    graphs = import_module("langgraph.graph")
    graph = graphs.StateGraph(graphs.MessagesState)
    graph.add_node("tools", import_module("langgraph.prebuilt").ToolNode([tool]))
    graph.add_edge(graphs.START, "tools")
    store = import_module("langgraph.store.memory").InMemoryStore()
    opening = import_module("langchain_core.messages").AIMessage("", tool_calls=[request])
    state = await graph.compile(store=store).ainvoke({"messages": [opening]})
    return state["messages"][-1]


ADAPTER = LangChain()
