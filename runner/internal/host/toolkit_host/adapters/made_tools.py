"""Finds the tools that a toolkit makes as it runs, for a framework that has no server to ask."""

from __future__ import annotations

import functools
import gc
import inspect
import os
from collections.abc import Callable
from typing import Any

from ..calls import Call, UnableError
from ..channel import Message
from .factories import call_to_end
from .skip_agents import AgentApi, call_until_agent, import_file
from .tool_module import ToolModule


def make_tools(call: Call, api: AgentApi, own_tools: Callable[[], list[Any]]) -> list[Any]:
    """Imports the recipe's files, and calls the nearest functions that lead to the factory and that no import ran."""
    steps = call.recipe["steps"]
    namespaces = [import_file(call, api, step["file"], step["import_roots"], None) for step in steps]
    tools = own_tools()
    callers = [[i for i, caller in enumerate(steps) if index in caller["calls"]] for index in range(len(steps))]
    # The steps whose tools have all been made.
    done = {index for index, step in enumerate(steps) if not step["within"]}
    for index, (step, namespace) in enumerate(zip(steps, namespaces, strict=True)):
        if index in done or step["calls"] and done.issuperset(step["calls"]):
            done.add(index)
            continue
        if tools and callers[index] and all(not steps[caller]["within"] for caller in callers[index]):
            done.add(index)  # Only imports call it.
            continue
        function = _needing_no_arguments(ToolModule(call, namespace=namespace), namespace, step["within"])
        if function is None:
            continue
        call.note(f"{step['within']}() was called to make the tools")
        # The result holds the tools until they have been found.
        _result = call_until_agent(call, api, functools.partial(call_to_end, call, function))
        if len(made := own_tools()) > len(tools):
            tools = made
            done.add(index)
    advice = "Make them at the top level of a file, as in: TOOLS = make_tools(...)"
    if not tools:
        problem = "importing the toolkit does not make these tools, and no function that does can be called"
        raise UnableError("config", f"{problem} without arguments\n{advice}")
    if unrun := [step["within"] for index, step in enumerate(steps) if index not in done and not callers[index]]:
        call.tell({"type": "partial", "text": f"{unrun[0]}() may make more of them, given its arguments\n{advice}"})
    return tools


def _needing_no_arguments(module: ToolModule, namespace: dict[str, Any], symbol: str) -> Any:
    outer, _, inner = symbol.partition(".")
    target = namespace.get(outer)
    if not _can_call(target):
        return None
    if isinstance(target, type) and inner not in ("", "__init__"):
        target = getattr(module.construct(target), inner.partition(".")[0], None)
    return target if _can_call(target) else None


def _can_call(function: Any) -> bool:
    try:
        inspect.signature(function).bind()
    except (TypeError, ValueError):
        return False
    return True


def instances(classes: tuple[type, ...]) -> list[Any]:
    """Returns the live objects of the classes, wherever the toolkit keeps them."""
    gc.unfreeze()  # A fork server freezes what it has imported.
    gc.collect()
    alive = gc.get_objects()
    wanted = {kind for kind in set(map(type, alive)) if any(cls in classes for cls in type.mro(kind))}
    return [found for found in alive if type(found) in wanted]


def source_of(function: Any, root: str) -> Message | None:
    """Says where a function is written, or returns None if that is outside the toolkit."""
    function = inspect.unwrap(function)
    function = inspect.unwrap(getattr(function, "func", function))  # functools.partial
    code = getattr(function, "__code__", None)
    if code is None or not code.co_filename.startswith(root + os.sep):
        return None
    file = os.path.relpath(code.co_filename, root).replace(os.sep, "/")
    return None if "site-packages" in file else {"file": file, "symbol": function.__qualname__}
