"""Turns JSON arguments into the objects that a function's type hints ask for."""

from __future__ import annotations

import collections.abc
import enum
import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_AS_IN_JSON = (str, bool, list, dict, "str", "bool", "list", "dict")


class InvalidArgumentError(Exception):
    """A value fits the schema but not the Python type, as with a date of 2024-13-01."""


def bind(function: Any, given: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """Returns the positional and keyword arguments of the call."""
    inner = getattr(function, "__func__", function)
    while hasattr(inner, "__wrapped__"):
        inner = inner.__wrapped__
    if not isinstance(inner, types.FunctionType):
        return [], given
    code = inner.__code__
    positional = code.co_varnames[: code.co_argcount]
    defaults = dict(zip(reversed(positional), reversed(inner.__defaults__ or ()), strict=False))
    defaults.update(inner.__kwdefaults__ or {})

    hints, keywords = _annotations(inner), {}
    for name, value in given.items():
        try:
            keywords[name] = _convert(value, hints.get(name, str), inner.__globals__)
        except (TypeError, ValueError, ArithmeticError) as error:
            raise InvalidArgumentError(f"{name}: {error}") from None
    for name, default in defaults.items():
        # With no framework to unwrap it, pydantic's Field(...) would arrive as the value.
        if name not in keywords and type(default).__name__ == "FieldInfo":
            keywords[name] = default.default_factory() if default.default_factory else default.default
    by_position = positional[isinstance(function, types.MethodType) : code.co_posonlyargcount]
    return [keywords.pop(name) if name in keywords else defaults[name] for name in by_position], keywords


def _annotations(owner: Any) -> dict[str, Any]:
    try:
        return dict(getattr(owner, "__annotations__", {}))
    except NameError:  # Python 3.14 evaluates them only now
        import importlib

        library = importlib.import_module("annotationlib")
        return dict(library.get_annotations(owner, format=library.Format.STRING))


def _resolve(hint: Any, names: dict[str, Any]) -> Any:
    """Looks through quotes, aliases and wrappers to the type itself."""
    import typing

    for _ in range(50):
        origin = typing.get_origin(hint)
        if isinstance(hint, (str, typing.ForwardRef)):
            try:
                hint = eval(hint if isinstance(hint, str) else hint.__forward_arg__, names)
            except Exception:  # imported only for type checkers, so the value stays as it is
                return object
        elif origin is typing.Annotated or getattr(origin, "_name", "") in (
            "Required",
            "NotRequired",
            "ReadOnly",
            "Final",
        ):
            hint = typing.get_args(hint)[0]
        elif type(hint).__name__ in ("TypeAliasType", "NewType"):
            hint = getattr(hint, "__supertype__", None) or hint.__value__
        else:
            break
    return hint


def _convert(value: Any, hint: Any, names: dict[str, Any]) -> Any:
    if value is None or hint in _AS_IN_JSON:
        return value
    if hint is int or hint is float:
        return _convert_scalar(value, hint)
    import typing

    hint = _resolve(hint, names)
    origin, args = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return _convert_union(value, [_resolve(arg, names) for arg in args], names)
    if origin is typing.Literal:
        return next((choice for choice in args if isinstance(choice, enum.Enum) and choice.value == value), value)
    if not isinstance(origin, type):
        return value
    if issubclass(origin, enum.Enum):
        return origin(value)
    if isinstance(value, list):
        return _convert_list(value, origin, args, names)
    if isinstance(value, dict):
        return _convert_dict(value, origin, args, names)
    return _convert_scalar(value, origin)


def _convert_union(value: Any, choices: list[Any], names: dict[str, Any]) -> Any:
    if type(value) in choices:
        return value
    failure = None
    for choice in choices:
        try:
            if (converted := _convert(value, choice, names)) is not value:
                return converted
        except (TypeError, ValueError) as error:
            failure = error
    if failure and len([choice for choice in choices if choice is not type(None)]) == 1:
        raise failure
    return value


def _convert_list(value: list[Any], origin: type, args: tuple[Any, ...], names: dict[str, Any]) -> Any:
    if origin is tuple and args and args[-1] is not ...:
        return tuple(_convert(item, arg, names) for item, arg in zip(value, args, strict=True))
    if not issubclass(origin, collections.abc.Iterable) or issubclass(origin, (str, collections.abc.Mapping)):
        return value
    items = [_convert(item, args[0] if args else str, names) for item in value]
    if origin in (tuple, set, frozenset, collections.deque):
        return origin(items)
    return set(items) if issubclass(origin, collections.abc.Set) else items


def _convert_dict(value: dict[str, Any], origin: Any, args: tuple[Any, ...], names: dict[str, Any]) -> Any:
    if hasattr(origin, "model_validate") or hasattr(origin, "parse_obj"):
        return origin(**value)
    if issubclass(origin, collections.abc.Mapping) and len(args) == 2:
        key_hint = _resolve(args[0], names)
        return {
            key_hint(key) if key_hint in (int, float) else _convert(key, key_hint, names): _convert(
                item, args[1], names
            )
            for key, item in value.items()
        }
    if not any(hasattr(origin, mark) for mark in ("__dataclass_fields__", "__total__", "_fields")):
        return value
    fields = {
        name: (hint, vars(sys.modules[owner.__module__]))
        for owner in reversed(origin.__mro__)
        for name, hint in _annotations(owner).items()
    }
    return origin(**{name: _convert(item, *fields[name]) if name in fields else item for name, item in value.items()})


def _convert_scalar(value: Any, origin: Any) -> Any:
    if isinstance(value, str):
        if hasattr(origin, "fromisoformat"):
            return origin.fromisoformat(value.replace("Z", "+00:00"))
        if origin is bytes:
            return value.encode()
        if origin.__module__.split(".")[0] in ("pathlib", "uuid"):
            return origin(value)
    elif origin.__name__ == "Decimal":
        return origin(str(value))
    elif origin in (int, float) and type(value) in (int, float) and origin(value) == value:
        return origin(value)
    return value
