"""Calls a tool as an agent from create_agent does."""

from __future__ import annotations

import json
import traceback
from importlib import import_module
from typing import Any

from ...calls import Call
from ...channel import Message
from .. import loading
from ..building import Builder, inline_references
from ..scripts import Agents

# What LangChain was last given to format. A message keeps only its text.
_returned: list[Any] = []


def warm(root: str, order: Message) -> None:
    for module in (
        "langchain_core.tools.convert",
        "langchain_core.tracers.context",
        "langchain_core.tracers.langchain",
    ):
        loading.import_library(root, order, module)


def prepare(call: Call) -> None:
    loading.extend_path(call.root, call.order["file"], call.order["import_roots"])
    base: Any = import_module("langchain_core.tools.base")
    format_output = base._format_output

    def remember(content: Any, *args: Any, **options: Any) -> Any:
        _returned[:] = [content]
        return format_output(content, *args, **options)

    if format_output.__name__ != remember.__name__:
        base._format_output = remember


def build(call: Call) -> Any:
    starts = ("invoke", "ainvoke", "stream", "astream")
    makers = (
        "create_agent",
        "create_react_agent",
        "create_tool_calling_agent",
        "create_deep_agent",
        "initialize_agent",
    )
    builder = Builder(call, Agents((import_module("langchain_core.language_models").BaseChatModel,), starts, makers))
    owner, _, method = call.order["symbol"].rpartition(".")
    if owner and isinstance(cls := builder.find(owner), type):
        return getattr(builder.construct(cls), method)
    tool = builder.find()
    return builder.construct(tool) if isinstance(tool, type) else tool


def schema(tool: Any) -> Message:
    convert = import_module("langchain_core.utils.function_calling").convert_to_openai_tool
    return inline_references(convert(tool)["function"]["parameters"])


def invoke(tool: Any, call: Call) -> Message:
    arguments = call.order["arguments"]
    _returned.clear()
    try:
        message = _run(tool, {"type": "tool_call", "id": "call_1", "name": tool.name, "args": dict(arguments)}, call)
    except Exception as error:
        validated = any(frame.f_code.co_name == "_parse_input" for frame, _ in traceback.walk_tb(error.__traceback__))
        if validated and hasattr(error, "errors"):
            reasons = "\n".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors())
            opening = f"Error invoking tool '{tool.name}' with kwargs {arguments} with error:"
            return call.rejected(reasons, f"{opening}\n {reasons}\n Please fix the error and try again.")
        if isinstance(error, import_module("langchain_core.tools").ToolException):
            call.note("a ToolException reaches the model only if the tool has handle_tool_error=True")
        call.note("an exception that leaves a tool ends LangChain's agent, so the model is told nothing")
        return call.raised(error, "")
    content = getattr(message, "content", message)
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, default=str)
    return call.returned(_returned[0] if _returned else text, text, text, getattr(message, "status", "") == "error")


def _run(tool: Any, request: Message, call: Call) -> Any:
    if _needs_graph(tool):
        return call.watchdog.run_on_lasting_loop(_run_in_graph(tool, request, call))
    try:
        return tool.invoke(request)
    except NotImplementedError:
        classes = import_module("langchain_core.tools")
        if not getattr(tool, "coroutine", type(tool)._arun is not classes.BaseTool._arun):
            raise
    return call.watchdog.run_on_lasting_loop(tool.ainvoke(request))


def _needs_graph(tool: Any) -> bool:
    """Only LangGraph can fill in a ToolRuntime, or an agent's state or store."""
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None) or tool._run
    hints = f"{getattr(function, '__annotations__', '')} {getattr(tool.args_schema, '__annotations__', '')}"
    return any(marker in hints for marker in ("ToolRuntime", "InjectedState", "InjectedStore"))


async def _run_in_graph(tool: Any, request: Message, call: Call) -> Any:
    graphs = import_module("langgraph.graph")
    call.note("the tool gets the state of an agent that has only made this call, and an empty store")
    graph = graphs.StateGraph(graphs.MessagesState)
    graph.add_node("tools", import_module("langgraph.prebuilt").ToolNode([tool]))
    graph.add_edge(graphs.START, "tools")
    opening = import_module("langchain_core.messages").AIMessage("", tool_calls=[request])
    state = await graph.compile(store=import_module("langgraph.store.memory").InMemoryStore()).ainvoke(
        {"messages": [opening]}
    )
    return state["messages"][-1]
