"""Imports a file for its tools without running the agent that it may also start."""

from __future__ import annotations

import ast
import os
import types
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from typing import Any, NoReturn

from ..calls import Call, UnableError
from . import loading

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass
class Agents:
    """A framework's classes that run a model, and the beginnings of the names of the methods that do."""

    classes: tuple[type, ...] = ()
    methods: tuple[str, ...] = ()
    # The functions that make an agent, where that already needs a model's credentials.
    makers: tuple[str, ...] = ()


class _AgentStarted(BaseException):
    """Not an Exception, so that the script does not catch it."""


def load(call: Call, agents: Agents, file: str, import_roots: list[str], until: int | None = None) -> dict[str, Any]:
    """Returns the file's names. Past the line `until`, or one that starts an agent, only definitions are run."""
    path = os.path.normpath(os.path.join(call.root, file))
    try:
        with _trimming(call, agents, {path: until}), _stopping(call, agents):
            return vars(loading.load_module(call.root, file, import_roots))
    except _AgentStarted as stopped:
        trace = stopped.__traceback__
        while trace is not None:
            if trace.tb_frame.f_code.co_filename == path:
                return trace.tb_frame.f_globals
            trace = trace.tb_next
    raise UnableError(
        "exception", f"a package above {file} starts an agent when imported\nPut that under a __main__ guard."
    )


@contextmanager
def _trimming(call: Call, agents: Agents, limits: dict[str, int | None]) -> Iterator[None]:
    """Leaves a whole statement out, since one that is stopped halfway may already have emptied its output file."""
    get_code = SourceFileLoader.get_code

    def trimmed_code(loader: SourceFileLoader, name: str) -> types.CodeType | None:
        path = os.path.normpath(loader.path)
        if not agents.methods or not path.startswith(call.root + os.sep) or "site-packages" in path[len(call.root) :]:
            return get_code(loader, name)
        tree = ast.parse(loader.get_data(path), path)
        start, limit = _Script(tree, agents).start(), limits.get(path)
        cut = next((s for s in tree.body if s is start or (limit and (s.end_lineno or 0) >= limit and _acts(s))), None)
        if cut is None:
            return get_code(loader, name)
        if not limit:
            place = f"{os.path.relpath(path, call.root)}:{cut.lineno}"
            call.note(
                f"{place} starts an agent or asks for input when imported, so from there on only definitions were run"
            )
        tree.body = [s for s in tree.body if s.lineno < cut.lineno or not _acts(s)]
        return compile(tree, path, "exec", dont_inherit=True)

    SourceFileLoader.get_code = trimmed_code  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        SourceFileLoader.get_code = get_code  # type: ignore[method-assign]


def _acts(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
        return any(isinstance(node, ast.Call | ast.Name) for node in ast.walk(statement.value))
    return not isinstance(statement, _DEFINITIONS)


def _last_name(node: ast.AST) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


class _Script:
    def __init__(self, tree: ast.Module, agents: Agents) -> None:
        self._tree, self._methods, self._makers = tree, agents.methods, agents.makers
        self._functions = {s.name: s for s in tree.body if isinstance(s, ast.FunctionDef | ast.AsyncFunctionDef)}

    def start(self) -> ast.stmt | None:
        for statement in self._tree.body:
            guarded = isinstance(statement, ast.If) and "__main__" in ast.dump(statement.test)
            if _acts(statement) and not guarded and self._starts(statement):
                return statement
        return None

    def _starts(self, code: ast.AST) -> bool:
        for node in ast.walk(code):
            if not isinstance(node, ast.Call):
                continue
            name = _last_name(node.func)
            if isinstance(node.func, ast.Attribute):
                # Much else has a method that starts with "run".
                if name.startswith(self._methods) and (not name.startswith("run") or self._is_agent(node.func.value)):
                    return True
            elif name in ("input", *self._makers) or (
                name in self._functions and self._starts(self._functions.pop(name))
            ):
                return True
        return False

    def _is_agent(self, value: ast.expr) -> bool:
        made = [value] + [
            node.value
            for node in ast.walk(self._tree)
            if isinstance(node, ast.Assign) and _last_name(node.targets[0]) == _last_name(value) != ""
        ]
        return any(_last_name(getattr(node, "func", node)).lower().endswith("agent") for node in made)


@contextmanager
def _stopping(call: Call, agents: Agents) -> Iterator[None]:
    """For a start that the source does not show."""

    def stop(*args: Any, **options: Any) -> NoReturn:
        call.note("an agent was started during the import and was stopped there; put that under a __main__ guard")
        raise _AgentStarted

    replaced = [
        (owner, name, method)
        for cls in agents.classes
        for owner in cls.__mro__
        for name, method in list(vars(owner).items())
        if name.startswith(agents.methods) and isinstance(method, types.FunctionType)
    ]
    for owner, name, _ in replaced:
        setattr(owner, name, stop)
    try:
        yield
    finally:
        for owner, name, method in replaced:
            setattr(owner, name, method)
