"""Calls a tool that is an ordinary function or method. Simple arguments need no import beyond this file's."""

from __future__ import annotations

import json
import sys
import types
from collections.abc import Awaitable

from . import Adapter, loading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..calls import Call
    from ..channel import Message

# The hints under which a JSON value is passed on as it is.
JSON_HINTS = (str, bool, list, dict, "str", "bool", "list", "dict")


class InvalidArgumentError(Exception):
    """A value fits the schema but not the Python type, as with a date of 2024-13-01."""


class Plain(Adapter):
    def build(self, call: Call) -> Any:
        module = loading.load_module(call.root, call.order["file"], call.order["import_roots"])
        name, _, method = call.order["symbol"].partition(".")
        function = getattr(module, name)
        if not method:
            return function
        from .tool_module import ToolModule

        return getattr(ToolModule(call, namespace=vars(module)).construct(function), method)

    def schema(self, tool: Any) -> Message:
        """Names and defaults are all that a signature settles without a framework to read its hints."""
        import inspect

        parameters = inspect.signature(tool).parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        return {
            "type": "object",
            "properties": {p.name: {} for p in named},
            "required": [p.name for p in named if p.default is p.empty or getattr(p.default, "is_required", bool)()],
            "additionalProperties": len(named) < len(parameters),
        }

    def invoke(self, tool: Any, call: Call) -> Message:
        try:
            args, keywords = bind(tool, call.order["arguments"])
        except InvalidArgumentError as error:
            return call.rejected(str(error), "")
        result = tool(*args, **keywords)
        if isinstance(result, (Awaitable, types.AsyncGeneratorType)):
            result = call.watchdog.run_async(finish(result))
        elif isinstance(result, types.GeneratorType):
            result = list(result)
        try:
            text = _as_text(result)
        except (TypeError, ValueError, RecursionError):
            text = None  # Converting it here would make this error the cause of any that the tool's code raises then.
        return _returned_as_json(result, call) if text is None else call.returned(result, text, text)


def _as_text(data: Any) -> str:
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, allow_nan=False)


def _returned_as_json(result: Any, call: Call) -> Message:
    from . import json_result

    data = json_result.to_json(result, call.note)
    text = _as_text(data)
    outcome = call.returned(data, text, text)
    if call.order["test"]:
        outcome["repr"] = json_result.repr_text(result)[: call.setup["max_output"]]
    return outcome


async def finish(pending: Any) -> Any:
    """Awaits an awaitable, or collects the items of an async generator."""
    if isinstance(pending, types.AsyncGeneratorType):
        return [item async for item in pending]
    return await pending


def bind(function: Any, given: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """Returns the positional and keyword arguments of the call, converted to the types of the function's hints."""
    inner = getattr(function, "__func__", function)
    while hasattr(inner, "__wrapped__"):
        inner = inner.__wrapped__
    if not isinstance(inner, types.FunctionType):
        return [], given
    code = inner.__code__
    positional = code.co_varnames[: code.co_argcount]
    defaults = dict(zip(reversed(positional), reversed(inner.__defaults__ or ()), strict=False))
    defaults.update(inner.__kwdefaults__ or {})

    hints = raw_hints(inner)
    keywords = {}
    for name, value in given.items():
        try:
            keywords[name] = _convert(value, hints.get(name, str), inner.__globals__)
        except (TypeError, ValueError, ArithmeticError) as error:
            raise InvalidArgumentError(f"{name}: {error}") from None
    # With no framework to unwrap it, pydantic's Field(...) would arrive as the value.
    for module in filter(None, map(sys.modules.get, ("pydantic.fields", "pydantic.v1.fields"))):
        for name, default in defaults.items():
            if name not in keywords and isinstance(default, module.FieldInfo):
                keywords[name] = default.default_factory() if default.default_factory else default.default
    by_position = positional[isinstance(function, types.MethodType) : code.co_posonlyargcount]
    return [keywords.pop(name) if name in keywords else defaults[name] for name in by_position], keywords


def _convert(value: Any, hint: Any, names: dict[str, Any]) -> Any:
    if value is None or hint in JSON_HINTS:
        return value
    if hint is int or hint is float:
        return convert_number(value, hint)
    from . import conversion

    return conversion.convert(value, hint, names)


def convert_number(value: Any, number_type: Any) -> Any:
    """JSON does not tell 2 from 2.0."""
    return number_type(value) if type(value) in (int, float) and number_type(value) == value else value


def raw_hints(owner: Any) -> dict[str, Any]:
    """Returns the hints of a function or class as they are written, which may be as strings."""
    try:
        return dict(getattr(owner, "__annotations__", {}))
    except NameError:  # Python 3.14 evaluates them only now
        import importlib

        library = importlib.import_module("annotationlib")
        return dict(library.get_annotations(owner, format=library.Format.STRING))


ADAPTER = Plain()
