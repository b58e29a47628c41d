"""Makes the objects that YAML stands for, such as a tool's dependencies, and samples of the YAML that they need."""

from __future__ import annotations

import collections.abc
import enum
import inspect
import os
import types
import typing
from typing import Any

from ..calls import Call, UnableError
from . import conversion, loading
from .introspection import parameter_types
from .plain import finish

_SAMPLES: dict[Any, Any] = {str: "VALUE", bytes: "VALUE", bool: False, int: 1, float: 1.0}
# By name, so that their modules need not be imported.
_TEXT_SAMPLES = {
    "date": "2025-01-31",
    "datetime": "2025-01-31T12:00:00",
    "time": "12:00:00",
    "Path": ".",
    "UUID": "00000000-0000-4000-8000-000000000001",
    "Decimal": "1",
    "SecretStr": "VALUE",
}
_MAX_DEPTH = 5


class Fields(dict[str, Any]):
    """Stands for an object whose class is not known. It reads by key or by attribute."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"inject gives no {name}", name=name, obj=self)
        return self[name]

    __setattr__ = dict.__setitem__


class MisfitError(Exception):
    """The YAML has a key or a value that its class cannot take."""


def bare(hint: Any) -> Any:
    """Takes Annotated and None off a hint."""
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Annotated:
        return bare(args[0])
    if origin in (typing.Union, types.UnionType):
        return bare(next(arg for arg in args if arg is not type(None)))
    return hint


def fields_of(hint: Any) -> dict[str, tuple[Any, bool]] | None:
    """Gives each argument of a class or function, with its hint and whether it is required. Plain data has None."""
    maker = typing.get_origin(hint) or hint
    if typing.is_typeddict(maker) or hasattr(maker, "__required_keys__"):
        hints = typing.get_type_hints(maker)
        return {name: (inner, name in maker.__required_keys__) for name, inner in hints.items()}
    if not inspect.isroutine(maker) and not _is_constructed(maker):
        return None
    # A pydantic model that names a later class has no signature until it is first used.
    if getattr(maker, "__pydantic_complete__", True) is False and hasattr(maker, "model_rebuild"):
        maker.model_rebuild(raise_errors=False)
    try:
        parameters = inspect.signature(maker).parameters.values()
        # A class's signature may be its constructor's, which may be written in another module.
        own = inspect.unwrap(inspect.getattr_static(maker, "__init__", None) or maker)
        hints = (parameter_types(own) if inspect.isfunction(own) else {}) | parameter_types(maker)
    except (TypeError, ValueError):  # A class that is written in C may have no signature.
        return None
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return {p.name: (hints.get(p.name, Any), p.default is p.empty) for p in named}


def _is_constructed(cls: Any) -> bool:
    if not isinstance(cls, type) or cls.__module__ in ("builtins", "typing", "collections.abc"):
        return False
    is_abstract = inspect.isabstract(cls) or getattr(cls, "_is_protocol", False)
    return not (is_abstract or issubclass(cls, enum.Enum) or cls.__name__ in _TEXT_SAMPLES)


def sample(hint: Any, depth: int = 0) -> Any:
    """Gives YAML that fits a hint. It is null where only the author's own code could make the value."""
    if type(None) in typing.get_args(hint) and depth > 0 or depth > _MAX_DEPTH:
        return None
    hint = bare(hint)
    cls = typing.get_origin(hint) or hint
    if (fields := fields_of(hint)) is not None:
        return {name: sample(inner, depth + 1) for name, (inner, required) in fields.items() if required}
    if cls is typing.Literal:
        return typing.get_args(hint)[0]
    if cls is Any or not isinstance(cls, type):
        return "VALUE"
    if issubclass(cls, enum.Enum):
        return next(iter(cls)).value
    if cls in _SAMPLES or cls.__name__ in _TEXT_SAMPLES:
        return _SAMPLES.get(cls, _TEXT_SAMPLES.get(cls.__name__))
    if issubclass(cls, collections.abc.Mapping):
        return {}
    return [] if issubclass(cls, collections.abc.Collection) else None


def missing(hint: Any, given: Any) -> dict[str, Any]:
    """Gives samples of the required fields that some YAML lacks, at any depth."""
    fields = fields_of(bare(hint))
    if fields is None or not isinstance(given, dict) or _is_reference(given):
        return {}
    lacking = {name: sample(inner, 1) for name, (inner, required) in fields.items() if required and name not in given}
    nested = {name: missing(inner, given.get(name)) for name, (inner, _) in fields.items()}
    return lacking | {name: inner for name, inner in nested.items() if inner}


def is_object(hint: Any, given: Any) -> bool:
    """Reports whether some YAML stands for an instance of a class, and not for plain data."""
    return _is_reference(given) or isinstance(given, dict) and fields_of(bare(hint)) is not None


def build(call: Call, hint: Any, given: Any) -> Any:
    """Makes the value of a hint. A mapping holds a class's arguments, and {use: FILE.py:NAME} is the author's own."""
    if _is_reference(given):
        return _follow(call, hint, given)
    hint = bare(hint)
    fields = fields_of(hint)
    if given is None:
        return None
    if fields is None:
        return _build_data(call, hint, given)
    maker = typing.get_origin(hint) or hint
    if not isinstance(given, dict):
        raise MisfitError(f"{maker.__name__} takes a mapping of its fields")
    return maker(**arguments(call, maker, given))


def arguments(call: Call, maker: Any, given: dict[str, Any]) -> dict[str, Any]:
    """Makes the keyword arguments of a class or a function."""
    fields = fields_of(maker) or {}
    unknown = [name for name in given if name not in fields]
    if unknown and not _takes_any_keyword(maker):
        raise MisfitError(f"{maker.__name__} has no field {unknown[0]}; it has {', '.join(fields) or 'none'}")
    return {name: build(call, fields.get(name, (Any,))[0], value) for name, value in given.items()}


def _takes_any_keyword(maker: Any) -> bool:
    if hasattr(maker, "__required_keys__"):
        return False
    return any(p.kind is p.VAR_KEYWORD for p in inspect.signature(maker).parameters.values())


def _build_data(call: Call, hint: Any, given: Any) -> Any:
    is_unknown = (
        hint is Any or hint is type(None) or hint is object or not isinstance(typing.get_origin(hint) or hint, type)
    )
    if isinstance(given, dict) and (is_unknown or inspect.isabstract(hint) or getattr(hint, "_is_protocol", False)):
        return Fields({key: build(call, Any, value) for key, value in given.items()})
    try:
        return conversion.convert(given, hint, {})
    except (TypeError, ValueError, ArithmeticError) as error:
        raise MisfitError(f"{given!r} does not fit {getattr(hint, '__name__', hint)}: {error}") from None


def _is_reference(given: Any) -> bool:
    return isinstance(given, dict) and isinstance(given.get("use"), str) and ".py:" in given["use"]


def _follow(call: Call, hint: Any, reference: dict[str, Any]) -> Any:
    """Gives what a file defines. Unless it is a callback, a function or class is called with the other keys."""
    file, _, name = reference["use"].rpartition(":")
    path = os.path.normpath(os.path.join(call.root, file))
    if not path.startswith(call.root + os.sep) or not os.path.isfile(path):
        raise UnableError("manifest", f"there is no file {file}\nThe path after use: starts at the toolkit's folder.")
    roots = [root for root in call.order["import_roots"] if not os.path.relpath(file, root).startswith("..")]
    # The file must get the name that the tool imports it by, or its classes would be defined twice.
    found = getattr(loading.load_module(call.root, file, roots or ["."]), name, None)
    if found is None:
        raise UnableError("manifest", f"{file} defines no {name}\nCorrect the name after use:.")
    if not isinstance(found, type | types.FunctionType) or len(reference) == 1 and _is_callback(hint, found):
        return found
    made = found(**arguments(call, found, {key: value for key, value in reference.items() if key != "use"}))
    return call.watchdog.run_on_persistent_loop(finish(made)) if inspect.isawaitable(made) else made


def _is_callback(hint: Any, function: Any) -> bool:
    """Where no hint says so, a function is one if it cannot be called without arguments."""
    if hint is Any:
        return inspect.isfunction(function) and any(required for _, required in (fields_of(function) or {}).values())
    return (typing.get_origin(bare(hint)) or bare(hint)) is collections.abc.Callable
