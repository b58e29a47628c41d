"""Gets from a symbol to a framework's tool object: imports, lookups and constructor arguments."""

from __future__ import annotations

import json
import os
import re
import types
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from . import loading
from .calls import Call, UnableError

Namespace = dict[str, Any]
# Each is a class, and the beginnings of the names of its methods that set an agent going.
Starters = Iterable[tuple[type, tuple[str, ...]]]


class _AgentStarted(BaseException):
    """Not an Exception, so that the script does not catch it."""


@contextmanager
def _stopping_at(starters: Starters) -> Iterator[None]:
    def stop(*args: Any, **options: Any) -> NoReturn:
        raise _AgentStarted

    replaced = [
        (owner, name, method)
        for cls, beginnings in starters
        for owner in cls.__mro__
        for name, method in list(vars(owner).items())
        if name.startswith(beginnings) and isinstance(method, types.FunctionType)
    ]
    for owner, name, _ in replaced:
        setattr(owner, name, stop)
    try:
        yield
    finally:
        for owner, name, method in replaced:
            setattr(owner, name, method)


class Builder:
    def __init__(self, call: Call, starters: Starters = (), namespace: Namespace | None = None) -> None:
        self._call, self._starters = call, starters
        self._namespace = namespace or self._load(call.order["file"], call.order["import_roots"])

    def _load(self, file: str, import_roots: list[str]) -> Namespace:
        """A script that runs its agent when imported is stopped there, and what it has defined is used."""
        try:
            with _stopping_at(self._starters):
                return vars(loading.load_module(self._call.root, file, import_roots))
        except _AgentStarted as stopped:
            path, trace = os.path.normpath(os.path.join(self._call.root, file)), stopped.__traceback__
            while trace is not None:
                if trace.tb_frame.f_code.co_filename == path:
                    self._call.note(f"importing {file} starts an agent at line {trace.tb_lineno}, so it was stopped there")
                    return trace.tb_frame.f_globals
                trace = trace.tb_next
        raise UnableError(
            "exception", f'a package above {file} starts an agent when imported\nPut that under if __name__ == "__main__".'
        )

    def find(self, symbol: str | None = None) -> Any:
        """Returns what the order's symbol, or its expression, stands for."""
        recipe = self._call.recipe
        if "expression" in recipe:
            return self._namespace.get(recipe["variable"]) or self._evaluate(recipe["expression"])
        first, *rest = (symbol or self._call.order["symbol"]).split(".")
        found = self._namespace.get(first)
        for name in rest:
            found = getattr(found, name, None) if isinstance(found, type) else None
        if found is None:
            raise self._out_of_reach()
        return found

    def _evaluate(self, expression: str) -> Any:
        try:
            return eval(f"({expression})", self._namespace)
        except NameError:
            raise self._out_of_reach() from None

    def _out_of_reach(self) -> UnableError:
        order = self._call.order
        return UnableError(
            "usage",
            f"importing {order['file']} does not define {order['symbol']}, so it cannot be called on its own\n"
            "Move it to the top level of the file, outside any function or __main__ guard and before an agent starts.",
        )

    def construct(self, cls: Callable[..., Any]) -> Any:
        order, recipe = self._call.order, self._call.recipe
        args, keywords = self._written_arguments(recipe["instantiation"]) if "instantiation" in recipe else ([], {})
        for switch in recipe.get("switches", []):
            keywords[switch] = True
            self._call.note(f"{cls.__name__} offers this tool only with {switch}=True, so that was passed")
        try:
            return cls(*args, **keywords | order["init"])
        except (TypeError, ValueError) as error:
            missing = _missing_arguments(error)
            if not missing:
                raise
        entry = json.dumps(f"{order['file']}:{cls.__name__}", ensure_ascii=False)
        raise UnableError(
            "config",
            f"the constructor of {cls.__name__} needs {', '.join(missing)}\nGive that in toolkit.yaml:\n"
            f"  tools:\n    - use: {entry}\n      init: {{{', '.join(f'{name}: VALUE' for name in missing)}}}",
        )

    def _written_arguments(self, written: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        self._call.note(
            f"the constructor's arguments come from {written['place']} and are not mocked; "
            "init: in toolkit.yaml replaces them"
        )
        args, keywords = [], {}
        namespace = self._namespace if written["file"] == self._call.order["file"] else None
        in_place = True
        for argument in written["arguments"]:
            if "expression" not in argument:
                value = os.environ.get(argument.get("variable", ""), argument["value"])
            else:
                namespace = namespace or self._load(written["file"], written["import_roots"])
                try:
                    value = eval(f"({argument['expression']})", namespace)
                except NameError as error:
                    self._call.note(f"the argument {argument['expression']} was left out: {error}")
                    in_place = in_place and bool(argument["name"])
                    continue
            if argument["name"]:
                keywords[argument["name"]] = value
            elif in_place:
                args.append(value)
        return args, keywords


def _missing_arguments(error: Exception) -> list[str]:
    """Tells arguments that were not given from a fault in the class itself."""
    if isinstance(error, TypeError):
        outermost = error.__traceback__ is not None and error.__traceback__.tb_next is None
        return re.findall(r"'(\w+)'", str(error)) if outermost and " missing " in str(error) else []
    missing = [str(item["loc"][0]) for item in getattr(error, "errors", list)() if item["type"] == "missing"]
    return missing if set(missing) - {"name", "description"} else []


def inline_references(schema: dict[str, Any]) -> dict[str, Any]:
    """Writes a pydantic schema's definitions in place, where flags can see them."""
    definitions = schema.get("$defs") or schema.get("definitions") or {}

    def expand(node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [expand(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        wrapped = node.get("allOf")
        if isinstance(wrapped, list) and len(wrapped) == 1:
            node = wrapped[0] | {key: value for key, value in node.items() if key != "allOf"}
        if isinstance(node.get("$ref"), str):
            name = node["$ref"].rpartition("/")[2]
            target = {"type": "object"} if name in within else definitions.get(name, {})
            node, within = target | {key: value for key, value in node.items() if key != "$ref"}, (*within, name)
        return {key: expand(value, within) for key, value in node.items()}

    expanded: dict[str, Any] = expand({key: value for key, value in schema.items() if value is not definitions}, ())
    return expanded
