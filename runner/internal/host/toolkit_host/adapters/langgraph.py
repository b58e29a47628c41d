"""Gives a LangChain tool what its agent would: injected arguments, config, and a running graph of one step."""

from __future__ import annotations

import inspect
from importlib import import_module
from typing import Annotated, Any, TypedDict, get_args

from ..calls import Call, UnableError
from ..channel import Message
from . import inject, loading, objects
from .introspection import loaded_classes, parameter_types, private, refers_to

# The hints of the parameters that a ToolNode fills in.
_FILLED = ("ToolRuntime", "InjectedState", "InjectedStore")


def is_needed(tool: Any, call: Call) -> bool:
    """Only LangGraph can answer get_runtime() and its like, or fill in a ToolRuntime or an agent's state or store."""
    if call.recipe.get("in_graph"):
        return True
    injected = loaded_classes(*(f"langgraph.prebuilt.tool_node.{name}" for name in _FILLED))
    if not injected:
        return False
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None)
    sources = [function or private(tool, "_run", "langchain-core"), tool.get_input_schema()]
    return any(refers_to(hint, injected) for source in sources for hint in parameter_types(source).values())


def config(call: Call) -> Message:
    """Returns the RunnableConfig of a call."""
    return {"configurable": inject.mapping(call, "configurable")}


def injected_arguments(tool: Any, call: Call) -> Message:
    """Returns what an author's own code passes for each InjectedToolArg: an empty store, or the manifest's value."""
    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None)
    if function is None:
        return {}
    marker = loaded_classes("langchain_core.tools.InjectedToolArg")
    filled = loaded_classes(
        "langchain_core.tools.base.InjectedToolCallId", *(f"langgraph.prebuilt.tool_node.{name}" for name in _FILLED)
    )
    given, arguments, missing = inject.mapping(call, "injected"), {}, {}
    parameters = inspect.signature(function).parameters
    for name, hint in parameter_types(function).items():
        is_authors = refers_to(hint, marker) and not refers_to(hint, filled) and not _is_config(hint)
        if is_authors and name in given:
            arguments[name] = objects.build(call, hint, given[name])
        elif not is_authors or parameters[name].default is not inspect.Parameter.empty:
            continue
        elif refers_to(hint, loaded_classes("langgraph.store.base.BaseStore")):
            call.note(f"{name} is an empty store")
            arguments[name] = import_module("langgraph.store.memory").InMemoryStore()
        else:
            missing[name] = objects.sample(hint)
    if missing:
        problem = f"the agent's own code, and not the model, gives {', '.join(missing)}"
        raise UnableError("config", f"{problem}\nGive that under inject.", {"inject": {"injected": missing}})
    return arguments


def _is_config(hint: Any) -> bool:
    return bool(get_args(hint)) and get_args(hint)[0] is import_module("langchain_core.runnables").RunnableConfig


def invoke(tool: Any, request: Message, call: Call) -> Any:
    """Returns the message with which a ToolNode answers the request."""
    state = inject.mapping(call, "state")
    if not call.order["inject"]:
        call.note(
            "the tool gets the state of an agent that has only made this call, and an empty store; "
            "inject: in toolkit.yaml can give it a context: and a state:"
        )
    graphs = import_module("langgraph.graph")
    graph = graphs.StateGraph(_state_schema(graphs, state))
    graph.add_node("tools", import_module("langgraph.prebuilt").ToolNode([tool], handle_tool_errors=False))
    graph.add_edge(graphs.START, "tools")
    compiled = graph.compile(store=import_module("langgraph.store.memory").InMemoryStore())
    opening = import_module("langchain_core.messages").AIMessage("", tool_calls=[request])
    messages = [*state.get("messages", []), opening]
    context = _context(call)
    options = {} if context is None else {"context": context}
    running = compiled.ainvoke(state | {"messages": messages}, config(call), **options)
    ended = call.watchdog.run_on_persistent_loop(running)
    if ended.get("__interrupt__"):
        call.note("the tool called interrupt(), so the agent waits for a person and the model is told nothing yet")
        return [interrupt.value for interrupt in ended["__interrupt__"]]
    return ended["messages"][-1]


def _state_schema(graphs: Any, state: Message) -> Any:
    """Returns a schema with the messages and the given keys. A graph drops the keys that its schema lacks."""
    messages = Annotated[list, graphs.add_messages]
    make: Any = TypedDict
    return make("State", dict.fromkeys(state, Any) | {"messages": messages})


def _context(call: Call) -> Any:
    place = call.recipe.get("context")
    if not place:
        return inject.instance(call, "context", Any)
    cls = getattr(loading.load_module(call.root, place["file"], place["import_roots"]), place["symbol"])
    return inject.instance(call, "context", cls)
