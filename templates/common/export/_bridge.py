"""Calls a plain function with a model's JSON arguments, and makes JSON of the result. It needs only Python."""

from __future__ import annotations

import asyncio
import base64
import collections.abc
import contextlib
import dataclasses
import datetime
import decimal
import dis
import enum
import functools
import inspect
import json
import math
import operator
import os
import re
import sys
import sysconfig
import threading
import types
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

Names = dict[str, Any]


class ToolError(Exception):
    """A failure that the model is to be told of: arguments that do not fit, or an error that the toolkit expects."""


def call(function: Callable[..., Any], arguments: Mapping[str, Any], expected: Sequence[str]) -> Any:
    """Returns the result as JSON data. The function may be async, even if this thread has a running loop."""
    bound = _bind(function, arguments)
    with _reporting(function, expected):
        result = bound()
        if inspect.isawaitable(result) or inspect.isasyncgen(result):
            result = asyncio.run_coroutine_threadsafe(_finish(result), _loop(os.getpid())).result()
        return to_json(result)


async def acall(function: Callable[..., Any], arguments: Mapping[str, Any], expected: Sequence[str]) -> Any:
    """Is call for an event loop. A function that is not async runs in a thread, so the loop goes on."""
    bound = _bind(function, arguments)

    def start() -> Any:
        result = bound()
        return list(result) if inspect.isgenerator(result) else result

    with _reporting(function, expected):
        result = bound() if inspect.iscoroutinefunction(function) else await asyncio.to_thread(start)
        return to_json(await _finish(result))


def as_text(data: Any) -> str:
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)


def function_of(tool: Any) -> Any:
    """Returns the function that another framework's decorator was put on."""
    if inspect.isroutine(tool):
        return tool
    holder = getattr(tool, "forward", tool)  # smolagents
    for name in ("fn", "func", "coroutine", "__wrapped__"):
        if callable(function := getattr(holder, name, None)):
            return function
    raise TypeError(f"this version of {type(tool).__name__} keeps its function out of reach; export a plain one")


_instances: dict[tuple[Any, str], Any] = {}
_constructing = threading.RLock()


def instance(cls: Any, init: Mapping[str, Any]) -> Any:
    """Constructs a class on first use, so that its tools share one object. In init, ${KEY} is a variable."""
    key = (cls, repr(init))
    with _constructing:
        if key not in _instances:
            _instances[key] = cls(**_expand(init))
        return _instances[key]


def _expand(value: Any) -> Any:
    if isinstance(value, str):
        return re.sub(r"\$\{([^}]+)\}", lambda found: os.environ.get(found[1], ""), value)
    if isinstance(value, dict):
        return {key: _expand(item) for key, item in value.items()}
    return list(map(_expand, value)) if isinstance(value, list) else value


@functools.cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One loop serves all calls, since a client that one call opens belongs to its loop. A fork needs its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


async def _finish(result: Any) -> Any:
    if inspect.isasyncgen(result):
        return [item async for item in result]
    return await result if inspect.isawaitable(result) else result


# Errors


@contextlib.contextmanager
def _reporting(function: Any, expected: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # ValueError, say, is also the base of a JSON parser's error, so it counts only where the toolkit raises it.
        classes = [cls for cls in type(error).__mro__ if cls.__module__ != "builtins" or _is_own(error, function)]
        if not any(_names_class(name, cls) for name in expected for cls in classes):
            raise
        raise ToolError(f"{type(error).__name__}: {error}".removesuffix(": ")) from error


def _names_class(name: str, cls: type) -> bool:
    """A name may leave out parts of the class's dotted path, or start with the folders above its package."""
    *wanted, last = name.split(".")
    file = getattr(sys.modules.get(cls.__module__), "__file__", None) or ""
    parts = [*re.split(r"[/\\.]", file), *cls.__module__.split("."), *cls.__qualname__.split(".")]
    return last == cls.__name__ and all(part in parts for part in wanted)


def _is_own(error: Exception, function: Any) -> bool:
    """Reports whether an error came from a raise statement in the toolkit's code."""
    trace: Any = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    frame = trace.tb_frame
    libraries = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    is_in_package = frame.f_globals.get("__name__", "").split(".")[0] == function.__module__.split(".")[0]
    is_raise = dis.opname[frame.f_code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
    return is_raise and (is_in_package or not frame.f_code.co_filename.startswith(libraries))


# Arguments


class _MisfitError(ValueError):
    """Says what is wrong with a value, and where in the arguments that is."""

    def __init__(self, problem: str, *path: Any) -> None:
        super().__init__(f"{'.'.join(map(str, path))}: {problem}" if path else problem)
        self.problem, self.path = problem, path


@dataclasses.dataclass
class _Field:
    hint: Any
    # Where a hint in quotes is looked up.
    names: Names
    is_required: bool = True


def _bind(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Callable[[], Any]:
    """Returns the function with its arguments, converted to the types of its hints."""
    names = getattr(inspect.unwrap(function), "__globals__", {})
    options: Any = {"annotation_format": 3} if sys.version_info >= (3, 14) else {}  # A hint may not be importable.
    parameters = inspect.signature(function, **options).parameters.values()
    fields, defaults, given = {}, {}, dict(arguments)
    for p in parameters:
        if p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD):
            continue
        hint, default = Any if p.annotation is p.empty else p.annotation, p.default
        if type(default).__name__ == "FieldInfo":  # pydantic's Field(...)
            hint = typing.Annotated[hint, default]
            default = default.default_factory() if default.default_factory else default.default
            default = p.empty if default is ... or "Undefined" in type(default).__name__ else default
        fields[p.name] = _Field(hint, names, default is p.empty)
        if default is not p.default or p.kind is p.POSITIONAL_ONLY:
            defaults[p.name] = default
        # Some frameworks fill a default in, and that need not fit the hint.
        if p.name in given and type(given[p.name]) is type(default) and given[p.name] == default:
            del given[p.name]
    try:
        is_open = any(p.kind is p.VAR_KEYWORD for p in parameters)
        keywords = defaults | _convert_fields(given, fields, is_open, exact=False)
    except _MisfitError as error:
        raise ToolError(f"Invalid arguments: {error}") from None
    positional = [keywords.pop(p.name) for p in parameters if p.kind is p.POSITIONAL_ONLY]
    return functools.partial(function, *positional, **keywords)


def _convert_fields(given: Mapping[str, Any], fields: dict[str, _Field], is_open: bool, exact: bool) -> dict[str, Any]:
    converted = {}
    for name, value in given.items():
        field = fields.get(name)
        if field is None and not is_open:
            raise _MisfitError(f"there is no such name; the names are: {', '.join(fields) or 'none'}", name)
        try:
            converted[name] = _convert_at(name, value, field.hint, field.names, exact) if field else value
        except _MisfitError:
            # In strict mode a model cannot leave anything out, so it sends null.
            if value is not None or field is None or field.is_required:
                raise
    for name, field in fields.items():
        if field.is_required and name not in converted:
            raise _MisfitError("it is required", name)
    return converted


def _convert_at(place: Any, value: Any, hint: Any, names: Names, exact: bool) -> Any:
    try:
        return _convert(value, hint, names, exact)
    except _MisfitError as error:
        raise _MisfitError(error.problem, place, *error.path) from None


def _resolve(hint: Any, names: Names) -> tuple[Any, list[Any]]:
    """Looks through quotes, aliases and wrappers. Returns the type, and the wrappers and annotations around it."""
    extras: list[Any] = []
    while True:
        wrapper = getattr(typing.get_origin(hint), "_name", None) or getattr(typing.get_origin(hint), "__name__", "")
        if isinstance(hint, (str, typing.ForwardRef)):
            try:
                hint = eval(hint if isinstance(hint, str) else hint.__forward_arg__, names)
            except (NameError, AttributeError, TypeError, SyntaxError):
                # It is only for type checkers, so the value stays as it is.
                return Any, extras
        elif wrapper in ("Annotated", "Required", "NotRequired", "ReadOnly", "Final"):
            hint, *annotations = typing.get_args(hint)
            extras += [wrapper, *annotations]
        elif type(hint).__name__ in ("TypeAliasType", "NewType"):
            hint = getattr(hint, "__supertype__", None) or hint.__value__
        else:
            return hint, extras


def _convert(value: Any, hint: Any, names: Names, exact: bool) -> Any:
    """Unless it must be exact, a value may be text for a number or the reverse, and have keys beyond its hint's."""
    hint, extras = _resolve(hint, names)
    origin, args = typing.get_origin(hint) or hint, typing.get_args(hint)
    try:
        if origin in (typing.Union, types.UnionType):
            converted = _convert_union(value, args, names, exact)
        elif getattr(origin, "_name", "") == "Literal":
            converted = _choose(value, args, exact)
        elif origin is None or origin is type(None):
            converted = _choose(value, [None], exact=True)
        elif origin is Any or origin is object or not isinstance(origin, type):
            converted = value
        elif issubclass(origin, enum.Enum):
            converted = _choose(value, list(origin), exact)
        else:
            converted = _convert_class(value, origin, args, names, exact)
        _check_limits(converted, extras)
    except _MisfitError:
        raise
    except (TypeError, ValueError, ArithmeticError) as error:
        raise _MisfitError(str(error)) from None
    return converted


def _convert_union(value: Any, choices: Sequence[Any], names: Names, exact: bool) -> Any:
    # A value that is already of one of the types stays so, as text does in "date | str".
    ordered = sorted(choices, key=lambda choice: _resolve(choice, names)[0] is not type(value))
    for is_exact in (True,) if exact else (True, False):
        problems: list[_MisfitError] = []
        for choice in ordered:
            try:
                return _convert(value, choice, names, is_exact)
            except _MisfitError as error:
                problems += [] if choice is type(None) else [error]
    raise problems[0] if len(problems) == 1 else _MisfitError("; or ".join(map(str, problems)))


def _choose(value: Any, choices: Sequence[Any], exact: bool) -> Any:
    values = [choice.value if isinstance(choice, enum.Enum) else choice for choice in choices]
    for choice, own in zip(choices, values, strict=True):
        if own == value and isinstance(own, bool) == isinstance(value, bool):
            return choice
    for choice, own in zip(choices, values, strict=True):
        if not exact and as_text(_to_json(own)) == as_text(value):
            return choice
    raise _MisfitError(f"it must be one of {as_text(_to_json(values))}")


def _expect(value: Any, kinds: tuple[type, ...], wording: str, exact: bool) -> Any:
    if type(value) not in kinds and isinstance(value, str) and not exact:
        with contextlib.suppress(ValueError):
            value = json.loads(value)
    if type(value) not in kinds:
        raise _MisfitError(f"it must be {wording}")
    return value


def _convert_class(value: Any, cls: Any, args: Sequence[Any], names: Names, exact: bool) -> Any:
    is_text_form = hasattr(cls, "fromisoformat") or cls.__module__.split(".")[0] in ("pathlib", "uuid")
    if cls is bool:
        return _expect(value, (bool,), "true or false", exact)
    if cls in (int, float):
        number = _expect(value, (int, float), "a number", exact)
        if cls is int and number != int(number):
            raise _MisfitError("it must be a whole number")
        return cls(number) if cls(number) == number else number
    if cls is decimal.Decimal:
        return cls(str(_expect(value, (str, int, float), "a number", exact)))
    if cls in (str, bytes) or is_text_form:
        text = str(value) if type(value) in (int, float) and not exact else _expect(value, (str,), "text", exact)
        if hasattr(cls, "fromisoformat"):
            return cls.fromisoformat(text.replace("Z", "+00:00"))
        return text.encode() if cls is bytes else cls(text)
    if getattr(cls, "__pydantic_root_model__", False):
        return _convert_model(value, cls)
    if hasattr(cls, "model_validate") or hasattr(cls, "parse_obj"):
        return _convert_model(_expect(value, (dict,), "an object", exact), cls)
    if any(hasattr(cls, mark) for mark in ("__dataclass_fields__", "__total__", "_fields")):
        is_open = hasattr(cls, "__total__") and not exact
        return cls(**_convert_fields(_expect(value, (dict,), "an object", exact), _fields_of(cls), is_open, exact))
    if issubclass(cls, Mapping):
        key_hint, item_hint = args if len(args) == 2 else (Any, Any)
        return {
            _convert_at(key, key, key_hint, names, exact=False): _convert_at(key, item, item_hint, names, exact)
            for key, item in _expect(value, (dict,), "an object", exact).items()
        }
    if issubclass(cls, collections.abc.Iterable) and cls.__module__.split(".")[0] in ("builtins", "collections"):
        return _convert_list(_expect(value, (list, tuple), "a list", exact), cls, args, names, exact)
    if value is None:
        raise _MisfitError("it must not be null")
    return value


def _convert_list(value: Sequence[Any], cls: Any, args: Sequence[Any], names: Names, exact: bool) -> Any:
    hints = args if cls is tuple and args and args[-1] is not ... else [args[0] if args else Any] * len(value)
    if len(hints) != len(value):
        raise _MisfitError(f"it must have {len(hints)} items")
    items = [_convert_at(i, item, hints[i], names, exact) for i, item in enumerate(value)]
    if cls in (tuple, set, frozenset, collections.deque):
        return cls(items)
    return set(items) if issubclass(cls, collections.abc.Set) else items


def _fields_of(cls: Any) -> dict[str, _Field]:
    """Reads a dataclass, a TypedDict or a NamedTuple."""
    fields = {}
    for owner in reversed(cls.__mro__):
        for name, hint in getattr(owner, "__annotations__", {}).items():
            module = sys.modules.get(getattr(hint, "__forward_module__", None) or owner.__module__)
            fields[name] = _Field(hint, getattr(module, "__dict__", {}))
    if not hasattr(cls, "__total__"):
        taken = inspect.signature(cls).parameters
        return {n: _Field(f.hint, f.names, taken[n].default is taken[n].empty) for n, f in fields.items() if n in taken}
    for name, field in fields.items():
        # The class cannot see a NotRequired that is in quotes.
        extras = _resolve(field.hint, field.names)[1]
        field.is_required = "Required" in extras or name in cls.__required_keys__ and "NotRequired" not in extras
    return fields


def _convert_model(value: Any, cls: Any) -> Any:
    """pydantic does the work. It gets a second try without what strict mode forces on a model: null, and JSON text."""
    try:
        # A strict model takes text for a date only from JSON.
        return cls.model_validate_json(json.dumps(value)) if hasattr(cls, "model_validate") else cls(**value)
    except ValueError as error:
        problems = error.errors() if hasattr(error, "errors") else []
        value, has_changed = json.loads(json.dumps(value)), False
        for problem in problems:
            inner: Any = value
            for key in problem["loc"]:  # It also has the names of a union's members, which are no keys.
                if isinstance(inner, dict) and key in inner and inner[key] is None:
                    del inner[key]
                    has_changed = True
                with contextlib.suppress(LookupError, TypeError, ValueError):
                    if isinstance(inner[key], str) and "dict" in problem["type"]:
                        inner[key], has_changed = _expect(inner[key], (dict,), "an object", exact=False), True
                    inner = inner[key]
        if has_changed:
            return _convert_model(value, cls)
        if not problems:
            raise
        raise _MisfitError(problems[0]["msg"], *problems[0]["loc"]) from None


_LIMITS: dict[str, tuple[Callable[[Any, Any], Any], str]] = {
    "ge": (operator.ge, "be at least {}"),
    "gt": (operator.gt, "be more than {}"),
    "le": (operator.le, "be at most {}"),
    "lt": (operator.lt, "be less than {}"),
    "multiple_of": (lambda value, step: math.isclose(value / step, round(value / step)), "be a multiple of {}"),
    "min_length": (lambda value, least: len(value) >= least, "have a length of at least {}"),
    "max_length": (lambda value, most: len(value) <= most, "have a length of at most {}"),
    "pattern": (lambda value, pattern: re.search(pattern, value), "match {}"),
}


def _check_limits(value: Any, extras: Sequence[Any]) -> None:
    """Knows those of annotated_types and of pydantic's Field."""
    for extra in extras:
        _check_limits(value, getattr(extra, "metadata", ()))
        for name, (holds, wording) in _LIMITS.items():
            limit = getattr(extra, name, None)
            with contextlib.suppress(TypeError, re.error):  # It may be for another member of a union.
                if limit is not None and not holds(value, limit):
                    raise _MisfitError(f"it must {wording.format(limit)}")


# Results

_HIDDEN = "**********"
_SECRET_NAME = re.compile(r"key|token|secret|passw|pwd|credential|auth|cookie", re.IGNORECASE)


def to_json(result: Any) -> Any:
    """Returns data that JSON can hold."""
    try:
        return json.loads(json.dumps(result, allow_nan=False))
    except (TypeError, ValueError):
        return _to_json(result)


def _to_json(value: Any, around: tuple[int, ...] = ()) -> Any:
    cls: Any = type(value)
    if id(value) in around:
        return "<circular reference>"
    inner = functools.partial(_to_json, around=(*around, id(value)))
    if isinstance(value, enum.Enum):
        return inner(value.value)
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if value is None or isinstance(value, (str, int, float)):
        return value
    if hasattr(cls, "get_secret_value"):
        return _HIDDEN
    if hasattr(cls, "model_dump"):
        with contextlib.suppress(TypeError, ValueError):
            return inner(value.model_dump(mode="json"))
        return inner(value.model_dump())
    if hasattr(cls, "__fields__") and hasattr(cls, "dict"):
        return inner(value.dict())
    if dataclasses.is_dataclass(value) or hasattr(cls, "__attrs_attrs__"):
        # With no SecretStr at hand, repr=False is how an author keeps a secret out of sight.
        return {
            f.name: _HIDDEN if not f.repr and _SECRET_NAME.search(f.name) else inner(getattr(value, f.name, None))
            for f in getattr(cls, "__attrs_attrs__", None) or dataclasses.fields(cls)
        }
    if isinstance(value, types.SimpleNamespace):
        return inner(vars(value))
    if isinstance(value, Mapping) or cls.__module__ == "sqlite3" and hasattr(cls, "keys"):
        return {as_text(inner(key)): inner(item) for key, item in dict(value).items()}
    if isinstance(value, (bytes, bytearray)):
        with contextlib.suppress(UnicodeDecodeError):
            return value.decode()
        return base64.b64encode(value).decode()
    if isinstance(value, (set, frozenset)):
        with contextlib.suppress(TypeError):
            return sorted(map(inner, value))
        return sorted(map(inner, value), key=as_text)
    if hasattr(cls, "tolist"):
        return inner(value.tolist())
    if isinstance(value, (Sequence, Iterator, collections.abc.Set, collections.abc.ValuesView)):
        return list(map(inner, value))
    if isinstance(value, datetime.timedelta):
        return _duration(value)
    return value.isoformat() if hasattr(cls, "isoformat") else str(value)


def _duration(value: datetime.timedelta) -> str:
    """Writes it as ISO 8601 does."""
    size = abs(value)
    seconds = f"{size.seconds % 60}.{size.microseconds:06}".rstrip("0").rstrip(".")
    amounts = {"H": str(size.seconds // 3600), "M": str(size.seconds // 60 % 60), "S": seconds}
    days = f"{size.days}D" if size.days else ""
    clock = "".join(amount + unit for unit, amount in amounts.items() if amount != "0")
    return ("-P" if size != value else "P") + days + (f"T{clock or '0S'}" if clock or not days else "")
