"""Finds the tools that a toolkit makes as it runs, for a framework that has no server to ask."""

from __future__ import annotations

import gc
import inspect
import os
from collections.abc import Callable
from typing import Any

from ..calls import Call, UnableError
from ..channel import Message
from .plain import finish
from .skip_agents import AgentApi, import_file
from .tool_module import ToolModule


def make_tools(call: Call, api: AgentApi, own_tools: Callable[[], list[Any]]) -> list[Any]:
    """Imports the recipe's files. If that does not run the factory, it calls the nearest functions that lead to it."""
    steps = call.recipe["steps"]
    namespaces = [import_file(call, api, step["file"], step["import_roots"], None) for step in steps]
    tools = own_tools()
    if any(not step["within"] for step in steps) and tools:
        return tools
    # The steps that have made tools, and their callers, which would only make the same ones again.
    done: set[int] = set()
    for index, (step, namespace) in enumerate(zip(steps, namespaces, strict=True)):
        if done.intersection(step.get("calls", ())):
            done.add(index)
            continue
        function = _needing_no_arguments(ToolModule(call, namespace=namespace), namespace, step["within"])
        if function is None:
            continue
        call.note(f"{step['within']}() was called to make the tools")
        result = function()
        if inspect.isawaitable(result):
            result = call.watchdog.run_on_persistent_loop(finish(result))
        # The result holds the tools until they have been found.
        result = list(result) if inspect.isgenerator(result) else result
        if len(made := own_tools()) > len(tools):
            tools = made
            done.add(index)
    if done:
        return tools
    raise UnableError(
        "config",
        "importing the toolkit does not make these tools, and no function that does can be called without arguments\n"
        "Make them at the top level of a file, as in: TOOLS = make_tools(...)",
    )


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
    return [found for found in gc.get_objects() if any(cls in classes for cls in type(found).__mro__)]


def source_of(function: Any, root: str) -> Message | None:
    """Says where a function is written, or returns None if that is outside the toolkit."""
    function = inspect.unwrap(function)
    function = inspect.unwrap(getattr(function, "func", function))  # functools.partial
    code = getattr(function, "__code__", None)
    if code is None or not code.co_filename.startswith(root + os.sep):
        return None
    file = os.path.relpath(code.co_filename, root).replace(os.sep, "/")
    return None if "site-packages" in file else {"file": file, "symbol": function.__qualname__}
