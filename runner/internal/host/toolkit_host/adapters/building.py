"""Gets from a symbol to a framework's tool object: imports, lookups and constructor arguments."""

from __future__ import annotations

import inspect
import json
import os
import re
from collections.abc import Callable
from typing import Any

from ..calls import Call, UnableError
from . import scripts


class Builder:
    def __init__(
        self, call: Call, agents: scripts.Agents | None = None, namespace: dict[str, Any] | None = None
    ) -> None:
        self._call, self._agents = call, agents or scripts.Agents()
        self._namespace = namespace or scripts.load(call, self._agents, call.order["file"], call.order["import_roots"])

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
            raise self.out_of_reach()
        return found

    def _evaluate(self, expression: str) -> Any:
        try:
            return eval(f"({expression})", self._namespace)
        except NameError:
            raise self.out_of_reach() from None

    def out_of_reach(self) -> UnableError:
        order = self._call.order
        return UnableError(
            "usage",
            f"importing {order['file']} does not define {order['symbol']}, so it cannot be called on its own\n"
            "Move it to the top level of the file, outside any function or __main__ guard and before an agent starts.",
        )

    def construct(self, cls: Callable[..., Any]) -> Any:
        order, recipe = self._call.order, self._call.recipe
        args, keywords = (
            self._written_arguments(cls, recipe["instantiation"]) if "instantiation" in recipe else ([], {})
        )
        for switch, value in recipe.get("switches", {}).items():
            keywords[switch] = value
            self._call.note(f"{cls.__name__} offers this tool only with {switch}={value}, so that was passed")
        try:
            return cls(*args, **keywords | order["init"])
        except (TypeError, ValueError) as error:
            if any(f"unexpected keyword argument {key!r}" in str(error) for key in order["init"]):
                raise UnableError("manifest", f"{error}\nCorrect that name under init: in toolkit.yaml.") from None
            missing = _missing_arguments(error)
            if not missing:
                raise
        raise self._needs_init(cls, f"the constructor of {cls.__name__} needs {', '.join(missing)}", missing)

    def _needs_init(self, cls: Callable[..., Any], problem: str, names: list[str]) -> UnableError:
        entry = json.dumps(f"{self._call.order['file']}:{cls.__name__}", ensure_ascii=False)
        init = ", ".join(f"{name}: VALUE" for name in names)
        return UnableError(
            "config",
            f"{problem}\nGive its arguments in toolkit.yaml:\n  tools:\n    - use: {entry}\n      init: {{{init}}}",
        )

    def _written_arguments(self, cls: Callable[..., Any], written: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        place = f"{written['file']}:{written['line']}"
        self._call.note(f"the constructor's arguments come from {place} and, unless they read config, are not mocked")
        args, keywords = [], {}
        in_place = True
        for position, argument in enumerate(written["arguments"]):
            try:
                value = self._written_value(argument, written)
            except NameError as error:
                self._call.note(f"the argument {argument['expression']} was left out: {error}")
                in_place = in_place and bool(argument["name"])
                continue
            except (Exception, SystemExit) as error:
                problem = f"working out {argument['expression']} for {cls.__name__} at {place} ended in {error!r}"
                names = (
                    [argument["name"]] if argument["name"] else list(inspect.signature(cls).parameters)[position:][:1]
                )
                raise self._needs_init(cls, problem, names) from None
            if argument["name"]:
                keywords[argument["name"]] = value
            elif in_place:
                args.append(value)
        return args, keywords

    def _written_value(self, argument: dict[str, Any], written: dict[str, Any]) -> Any:
        if "expression" not in argument:
            return os.environ.get(argument.get("variable", ""), argument["value"])
        namespace = self._namespace
        if written["file"] != self._call.order["file"]:
            namespace = scripts.load(
                self._call, self._agents, written["file"], written["import_roots"], written["line"]
            )
        return _Locals(namespace, written["locals"]).evaluate(argument["expression"])


class _Locals(dict[str, Any]):
    """Works out the variables of a function that never ran, as an expression asks for them."""

    def __init__(self, namespace: dict[str, Any], expressions: dict[str, str]) -> None:
        self._namespace, self._expressions = namespace, dict(expressions)

    def evaluate(self, expression: str) -> Any:
        return eval(f"({expression})", self._namespace, self)

    def __missing__(self, name: str) -> Any:
        expression = self._expressions.pop(name)
        try:
            self[name] = self.evaluate(expression)
        except KeyError as error:  # which eval would take for a name that is not local
            raise LookupError(f"{expression} lacks {error}") from None
        return self[name]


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
