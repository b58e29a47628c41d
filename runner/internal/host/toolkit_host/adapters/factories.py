"""Runs the function that a tool is defined in, as far as it must, and gives its variables."""

from __future__ import annotations

import ast
import functools
import inspect
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

from ..calls import Call
from . import skip_agents
from .plain import finish

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def variables_of(call: Call, api: skip_agents.AgentApi, function: Any, start: Callable[[], Any]) -> dict[str, Any]:
    """Calls start, and returns the variables that the function had when it returned or was stopped."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    stop_line = code and _stop_line(code, call.recipe["maker"]["line"], api)
    variables: dict[str, Any] = {}

    def follow(frame: types.FrameType, event: str, value: Any) -> Any:
        if frame.f_code is not code:
            return None
        must_stop = event == "line" and stop_line and frame.f_lineno >= stop_line
        if must_stop or event == "return":
            variables.update(frame.f_locals)
        if must_stop:
            call.note(f"{frame.f_code.co_name}() was stopped at line {stop_line}, since it goes on to do other work")
            raise skip_agents.StoppedError
        return follow

    trace = sys.gettrace()
    sys.settrace(follow)
    try:
        # The result may be all that keeps a tool alive.
        variables["<result>"] = skip_agents.call_until_agent(call, api, functools.partial(call_to_end, call, start))
    finally:
        sys.settrace(trace)
    return variables


def _stop_line(code: types.CodeType, tool_line: int, api: skip_agents.AgentApi) -> int | None:
    """A factory runs to its end. A program's main function stops once the tool has all that it needs.

    It stops between statements, since one that is stopped halfway may already have emptied its output file.
    """
    with open(code.co_filename, "rb") as file:
        tree = ast.parse(file.read())
    named = [node for node in ast.walk(tree) if isinstance(node, _FUNCTIONS) and node.name == code.co_name]
    function = next((node for node in named if _holds(node, tool_line)), None)
    if function is None:
        return None
    later = list(_statements_from(function.body, tool_line))
    starts = [statement for statement in later if skip_agents.starts_agent(tree, api, statement)]
    if not starts and not _is_main(tree, function):
        return None
    inner = [node for statement in function.body for node in ast.walk(statement) if isinstance(node, _FUNCTIONS)]
    used = {node.id for part in inner for node in ast.walk(part) if isinstance(node, ast.Name)}
    last_needed = max(i for i, statement in enumerate(later) if i == 0 or _binds(statement) & used)
    return min((statement.lineno for statement in starts + later[last_needed + 1 :]), default=None)


def _holds(statement: ast.stmt, line: int) -> bool:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    return first <= line <= (statement.end_lineno or first)


def _statements_from(block: list[ast.stmt], line: int) -> Iterator[ast.stmt]:
    """Yields the statement at a line, and those after it in each block around it."""
    for index, statement in enumerate(block):
        if not _holds(statement, line):
            continue
        parts = [] if isinstance(statement, _FUNCTIONS) else [statement, *getattr(statement, "handlers", [])]
        blocks = [getattr(part, name, []) for part in parts for name in ("body", "orelse", "finalbody")]
        yield from [inner for nested in blocks for inner in _statements_from(nested, line)] or [statement]
        yield from block[index + 1 :]


def _binds(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (*_FUNCTIONS, ast.ClassDef)):
        return {statement.name}
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return set()
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _is_main(tree: ast.Module, function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    guards = filter(skip_agents.is_main_guard, tree.body)
    guarded = {node.id for guard in guards for node in ast.walk(guard) if isinstance(node, ast.Name)}
    return function.name == "main" or function.name in guarded


def call_to_end(call: Call, function: Callable[[], Any]) -> Any:
    """Returns a function's result, whether it is async or a generator."""
    result = function()
    if inspect.isawaitable(result) or inspect.isasyncgen(result):
        result = call.watchdog.run_on_persistent_loop(finish(result))
    return list(result) if inspect.isgenerator(result) else result
