"""Imports a file for its tools without running the agent that it may also start."""

from __future__ import annotations

import ast
import builtins
import os
import pkgutil
import types
from collections.abc import Callable
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from typing import Any, NoReturn

from ..calls import Call, UnableError
from . import loading
from .spy import replacing

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass
class AgentApi:
    """The calls with which a script starts an agent in one framework."""

    # The dotted names of the classes that run a model.
    classes: tuple[str, ...] = ()
    # The beginnings of the names of their methods that do. With "__call__", calling an instance does.
    methods: tuple[str, ...] = ()
    # The functions that make an agent, where that already needs a model's credentials.
    # One with a dot, such as "harbour.ask", counts only where it is imported from that module.
    factories: tuple[str, ...] = ()
    # More methods to stop if they are called, as "module:Class.method". Their names are too common to search for.
    stops: tuple[str, ...] = ()


class StoppedError(BaseException):
    """Ends a script where it would start an agent. It is not an Exception, so that the script does not catch it."""


def import_file(call: Call, api: AgentApi, file: str, roots: list[str], until_line: int | None) -> dict[str, Any]:
    """Returns the file's globals. From until_line on, or a line that starts an agent, only definitions are run."""
    path = os.path.normpath(os.path.join(call.root, file))
    get_code = _trimming_get_code(call, api, {path: until_line})
    try:
        with replacing([(SourceFileLoader, "get_code", get_code), *_stopped_methods(call, api)]):
            return vars(loading.load_module(call.root, file, roots))
    except StoppedError as stopped:
        trace = stopped.__traceback__
        while trace is not None:
            if trace.tb_frame.f_code.co_filename == path:
                return trace.tb_frame.f_globals
            trace = trace.tb_next
    problem = f"a package above {file} starts an agent when imported"
    raise UnableError("exception", f"{problem}\nPut that under a __main__ guard.")


def call_until_agent(call: Call, api: AgentApi, function: Callable[[], Any]) -> Any:
    """Returns a function's result or, if it starts an agent, the traceback that holds its variables."""
    try:
        with replacing([*_stopped_methods(call, api), (builtins, "input", _stop_for_input)]):
            return function()
    except StoppedError as stopped:
        return stopped.__traceback__


def _stop_for_input(prompt: object = "") -> NoReturn:
    """A main() that asks for the first prompt has made its tools by then."""
    raise StoppedError


def _trimming_get_code(call: Call, api: AgentApi, until_lines: dict[str, int | None]) -> Any:
    """Returns a get_code that compiles the toolkit's files without the statements that must not run.

    It leaves whole statements out, since one that is stopped halfway may already have emptied its output file.
    """
    get_code = SourceFileLoader.get_code

    def get_trimmed_code(loader: SourceFileLoader, name: str) -> types.CodeType | None:
        path = os.path.normpath(loader.path)
        if (
            not (api.methods or api.factories)
            or not path.startswith(call.root + os.sep)
            or "site-packages" in path[len(call.root) :]
        ):
            return get_code(loader, name)
        tree = ast.parse(loader.get_data(path), path)
        until_line = until_lines.get(path)
        cut = _Script(tree, api).first_to_skip(until_line)
        if cut is None:
            return get_code(loader, name)
        if not until_line:
            problem = f"{os.path.relpath(path, call.root)}:{cut.lineno} starts an agent or asks for input when imported"
            call.note(f"{problem}, so from there on only definitions were run")
        tree.body = [statement for statement in tree.body if statement.lineno < cut.lineno or not _acts(statement)]
        return compile(tree, path, "exec", dont_inherit=True)

    return get_trimmed_code


def _stopped_methods(call: Call, api: AgentApi) -> list[tuple[type, str, Any]]:
    """Returns a replacement for each method that starts an agent, for a start that the source does not show."""

    def stop(*args: Any, **options: Any) -> NoReturn:
        call.note("an agent was started while the tool was being made, and was stopped there")
        raise StoppedError

    classes = [pkgutil.resolve_name(":".join(name.rsplit(".", 1))) for name in api.classes]
    others = [(pkgutil.resolve_name(owner), name, stop) for owner, _, name in (s.rpartition(".") for s in api.stops)]
    return others + [
        (owner, name, stop)
        for cls in classes
        for owner in cls.__mro__
        for name, method in vars(owner).items()
        if name.startswith(api.methods) and isinstance(method, types.FunctionType | classmethod)
    ]


def _acts(statement: ast.stmt) -> bool:
    """Reports whether a statement does more than define, import or set a constant."""
    if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
        return any(isinstance(node, ast.Call | ast.Name) for node in ast.walk(statement.value))
    return not isinstance(statement, _DEFINITIONS)


def is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and any(
        isinstance(node, ast.Compare)
        and isinstance(node.ops[0], ast.Eq | ast.In)
        and any(isinstance(side, ast.Name) and side.id == "__name__" for side in (node.left, *node.comparators))
        for node in ast.walk(statement.test)
    )


def starts_agent(tree: ast.Module, api: AgentApi, statement: ast.stmt) -> bool:
    """Reports whether a statement of a file starts an agent or asks for input, itself or through a function."""
    return _acts(statement) and _Script(tree, api).starts_agent(statement)


class _Script:
    """Searches a file's syntax tree for the start of an agent."""

    def __init__(self, tree: ast.Module, api: AgentApi) -> None:
        self._tree = tree
        self._api = api
        self._assignments = [node for node in ast.walk(tree) if isinstance(node, ast.Assign)]
        self._unvisited = {s.name: s for s in tree.body if isinstance(s, ast.FunctionDef | ast.AsyncFunctionDef)}
        aliases = [(node, alias) for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names]
        self._imported_as = {alias.asname: alias.name for _, alias in aliases if alias.asname}
        self._dotted = {alias.asname or alias.name: f"{node.module}.{alias.name}" for node, alias in aliases}

    def first_to_skip(self, until_line: int | None) -> ast.stmt | None:
        for statement in filter(_acts, self._tree.body):
            if until_line and (statement.end_lineno or 0) >= until_line:
                return statement
            if not is_main_guard(statement) and self.starts_agent(statement):
                return statement
        return None

    def starts_agent(self, code: ast.AST) -> bool:
        return any(self._is_start(node.func) for node in ast.walk(code) if isinstance(node, ast.Call))

    def _is_start(self, callee: ast.expr) -> bool:
        name = self._name_of(callee)
        written = ast.unparse(callee)
        if (
            name in self._api.factories
            or "." in (dotted := self._dotted.get(written, written))
            and dotted in self._api.factories
        ):
            return True
        if "__call__" in self._api.methods and self._is_instance(callee):
            return True
        if isinstance(callee, ast.Attribute):
            # Much else has a method that starts with "run".
            return name.startswith(self._api.methods) and (not name.startswith("run") or self._is_agent(callee.value))
        return name == "input" or name in self._unvisited and self.starts_agent(self._unvisited.pop(name))

    def _is_agent(self, value: ast.expr) -> bool:
        """Goes by the name of the value, or of what is assigned to it. A miss is still stopped as it starts."""
        names = [self._name_of(getattr(node, "func", node)) for node in [value, *self._assigned_to(value)]]
        return any(name.lower().endswith("agent") or self._is_agent_class(name) for name in names)

    def _is_instance(self, value: ast.expr) -> bool:
        made = [node for node in [value, *self._assigned_to(value)] if isinstance(node, ast.Call)]
        return any(self._is_agent_class(self._name_of(node.func)) for node in made)

    def _is_agent_class(self, name: str) -> bool:
        return any(dotted.endswith(f".{name}") for dotted in self._api.classes)

    def _assigned_to(self, value: ast.expr) -> list[ast.expr]:
        name = self._name_of(value)
        return [node.value for node in self._assignments if name and self._name_of(node.targets[0]) == name]

    def _name_of(self, node: ast.AST) -> str:
        """Returns the last part of a dotted name, or the name that an alias stands for."""
        if isinstance(node, ast.Name):
            return self._imported_as.get(node.id, node.id)
        return node.attr if isinstance(node, ast.Attribute) else ""
