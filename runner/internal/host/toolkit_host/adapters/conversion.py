"""Turns JSON arguments into the objects that a function's type hints ask for."""

from __future__ import annotations

import collections.abc
import enum
import sys
import types
import typing
from typing import Any

from .plain import JSON_HINTS, convert_number, raw_hints


def _is_qualifier(origin: Any) -> bool:
    """Reports whether a hint such as Required[int] only says more about the type inside it."""
    names = ("Annotated", "Required", "NotRequired", "ReadOnly", "Final")
    modules = (typing, sys.modules.get("typing_extensions"))
    return origin is not None and any(origin is getattr(module, name, None) for module in modules for name in names)


def _resolve(hint: Any, names: dict[str, Any]) -> Any:
    """Looks through quotes, aliases and wrappers to the type itself."""
    for _ in range(50):
        if isinstance(hint, (str, typing.ForwardRef)):
            try:
                hint = eval(hint if isinstance(hint, str) else hint.__forward_arg__, names)
            except Exception:  # imported only for type checkers, so the value stays as it is
                return object
        elif _is_qualifier(typing.get_origin(hint)):
            hint = typing.get_args(hint)[0]
        elif type(hint).__name__ in ("TypeAliasType", "NewType"):
            hint = getattr(hint, "__supertype__", None) or hint.__value__
        else:
            break
    return hint


def convert(value: Any, hint: Any, names: dict[str, Any]) -> Any:
    """Returns the value itself if the hint asks for nothing else. Hints in quotes are looked up in names."""
    if value is None or hint in JSON_HINTS:
        return value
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
            converted = convert(value, choice, names)
            if converted is not value:
                return converted
        except (TypeError, ValueError) as error:
            failure = error
    if failure and len([choice for choice in choices if choice is not type(None)]) == 1:
        raise failure
    return value


def _convert_list(value: list[Any], origin: type, args: tuple[Any, ...], names: dict[str, Any]) -> Any:
    if origin is tuple and args and args[-1] is not ...:
        return tuple(convert(item, arg, names) for item, arg in zip(value, args, strict=True))
    if not issubclass(origin, collections.abc.Iterable) or issubclass(origin, (str, collections.abc.Mapping)):
        return value
    items = [convert(item, args[0] if args else str, names) for item in value]
    if origin in (tuple, set, frozenset, collections.deque):
        return origin(items)
    return set(items) if issubclass(origin, collections.abc.Set) else items


def _convert_dict(value: dict[str, Any], origin: Any, args: tuple[Any, ...], names: dict[str, Any]) -> Any:
    if hasattr(origin, "model_validate") or hasattr(origin, "parse_obj"):
        return origin(**value)
    if issubclass(origin, collections.abc.Mapping) and len(args) == 2:
        key_hint = _resolve(args[0], names)
        keys = [key_hint(key) if key_hint in (int, float) else convert(key, key_hint, names) for key in value]
        return {key: convert(item, args[1], names) for key, item in zip(keys, value.values(), strict=True)}
    # What is left to construct is a dataclass, a TypedDict or a NamedTuple.
    if not any(hasattr(origin, mark) for mark in ("__dataclass_fields__", "__total__", "_fields")):
        return value
    fields = {
        name: (hint, vars(sys.modules[owner.__module__]))
        for owner in reversed(origin.__mro__)
        for name, hint in raw_hints(owner).items()
    }
    # A tag such as kind: Literal["cat"] tells the members of a union apart.
    for name in value.keys() & fields.keys():
        tag = _resolve(*fields[name])
        choices = [getattr(choice, "value", choice) for choice in typing.get_args(tag)]
        if typing.get_origin(tag) is typing.Literal and value[name] is not None and value[name] not in choices:
            raise ValueError(f"{name} must be one of {choices}")
    return origin(**{name: convert(item, *fields[name]) if name in fields else item for name, item in value.items()})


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
    elif origin in (int, float):
        return convert_number(value, origin)
    return value
