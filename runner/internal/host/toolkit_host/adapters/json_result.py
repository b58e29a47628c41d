"""Turns what a plain function returned into JSON data, for the values that the json module refuses."""

from __future__ import annotations

import base64
import datetime
import decimal
import enum
import json
import math
import os
import re
import sys
import types
from collections.abc import Callable, Iterable, Mapping, Sequence, Set, ValuesView
from typing import Any

# What pydantic writes for a SecretStr.
_HIDDEN = "**********"
_SECRET_NAME = re.compile(r"key|token|secret|passw|pwd|credential|auth|cookie", re.IGNORECASE)
# The values of these packages lose nothing as text.
_TEXT_PACKAGES = {"uuid", "fractions", "ipaddress", "zoneinfo", "pydantic", "pydantic_core", "yarl", "bson"}
_ITERATORS: Any = (types.GeneratorType, map, filter, zip, enumerate, reversed, type(reversed([0])))
_LISTS: Any = (Sequence, Set, ValuesView, *_ITERATORS)
# Python refuses to write an int of more than 4,300 digits.
_MAX_INT_BITS = 14_000
# A longer range could not fit in a result.
_MAX_RANGE = 1 << 24


def to_json(result: Any, note: Callable[[str], None]) -> Any:
    """Returns data that json.dumps accepts. The note function hears of each thing that JSON does not show exactly."""
    try:
        return _Converter(note).convert(result)
    except RecursionError:
        note("the result is nested too deeply for JSON, so it is given as text")
        return str(result)


class _Converter:
    def __init__(self, note: Callable[[str], None]) -> None:
        self._send_note = note
        self._noted: set[str] = set()
        # The ids of the containers around the current value.
        self._enclosing: set[int] = set()
        # The json_encoders of the pydantic 1 model around it.
        self._encoders: Mapping[Any, Callable[[Any], Any]] = {}

    def _note(self, text: str) -> None:
        if text not in self._noted:
            self._noted.add(text)
            self._send_note(text)

    def convert(self, value: Any) -> Any:
        kind = type(value)
        if kind is float:
            return value if math.isfinite(value) else json.dumps(value)
        if kind is int:
            return value if value.bit_length() <= _MAX_INT_BITS else str(decimal.Decimal(value))
        if value is None or kind in (str, bool):
            return value
        if _is_secret(value):
            return _HIDDEN
        if id(value) in self._enclosing:
            self._note('the result contains itself; JSON has "<circular reference>" in that place')
            return "<circular reference>"
        self._enclosing.add(id(value))
        try:
            encode = next((self._encoders[base] for base in kind.__mro__ if base in self._encoders), None)
            return self._object(encode(value) if encode else value)
        finally:
            self._enclosing.remove(id(value))

    def _object(self, value: Any) -> Any:
        # Attributes are looked up on the class, since some objects answer to any name.
        kind = type(value)
        if isinstance(value, enum.Enum):
            return self.convert(value.value)
        if value is None or isinstance(value, (str, bool)):
            return value
        if isinstance(value, (int, float)):
            return self.convert(int(value) if isinstance(value, int) else float(value))
        if isinstance(value, (bytes, bytearray, memoryview)):
            return self._bytes(bytes(value))
        if isinstance(value, BaseException):
            return str(value)
        if hasattr(kind, "__pydantic_serializer__"):
            return self._pydantic_2(value)
        if hasattr(kind, "__fields__") and hasattr(kind, "__config__"):
            return self._pydantic_1(value)
        if isinstance(value, Mapping):
            return self._mapping(value.items())
        if kind.__module__ == "sqlite3" and hasattr(kind, "keys"):
            return self._mapping(zip(value.keys(), value, strict=True))
        if (fields := _fields(value)) is not None:
            return self._mapping(fields.items())
        if isinstance(value, Set) and not isinstance(value, (type({}.keys()), type({}.items()))):
            return sorted(map(self.convert, value), key=_sort_key)
        if kind.__module__ in ("numpy", "numpy.ma", "numpy.ma.core", "array") and hasattr(kind, "tolist"):
            return self._array(value)
        if isinstance(value, range) and value[_MAX_RANGE:]:
            return self._text(value)
        if isinstance(value, _LISTS) and not hasattr(kind, "encode"):
            return [self.convert(item) for item in value]
        return self._scalar(value)

    def _scalar(self, value: Any) -> Any:
        if isinstance(value, (datetime.date, datetime.time, datetime.timedelta)):
            # A timedelta has this method only in pandas, which counts nanoseconds.
            return value.isoformat() if hasattr(value, "isoformat") else _duration(value)
        if isinstance(value, os.PathLike):
            return self.convert(os.fspath(value))
        if isinstance(value, re.Pattern):
            return self.convert(value.pattern)
        package = type(value).__module__.partition(".")[0]
        if isinstance(value, (decimal.Decimal, complex, datetime.tzinfo)) or package in _TEXT_PACKAGES:
            return str(value)
        return self._text(value)

    def _text(self, value: Any) -> str:
        self._note(f"JSON cannot hold the {type(value).__name__} in the result, so it is given as text")
        return str(value)

    def _bytes(self, value: bytes) -> str:
        try:
            return value.decode()
        except UnicodeDecodeError:
            self._note("the result has bytes that are not UTF-8, which are given in base64")
            return base64.b64encode(value).decode()

    def _array(self, value: Any) -> Any:
        dtype = getattr(value, "dtype", None)
        # For these, tolist gives a count of nanoseconds, or numbers that no float can hold.
        if dtype is not None and dtype.char in "MmgG":
            value = value.astype(str)
        return self.convert(value.tolist())

    def _mapping(self, items: Iterable[tuple[Any, Any]]) -> Any:
        pairs = [[self.convert(key), self.convert(item)] for key, item in items]
        members = {key if isinstance(key, str) else json.dumps(key, ensure_ascii=False): item for key, item in pairs}
        if len(members) == len(pairs):
            return members
        self._note("two keys of a dict in the result are the same in JSON, so it is given as [key, value] pairs")
        return pairs

    def _pydantic_2(self, model: Any) -> Any:
        """The model's own serializers and exclusions apply."""
        dump = getattr(model, "model_dump", None)
        dump = dump or (lambda mode: model.__pydantic_serializer__.to_python(model, mode=mode))
        # The first mode fails on a type that pydantic does not know, and on bytes that are not UTF-8.
        for mode in ("json", "python"):
            try:
                dumped = dump(mode=mode)
            except (ValueError, TypeError):
                continue
            return self.convert(_restore(self.convert(dumped), model))
        # It contains itself, or has a set of models.
        if not hasattr(type(model), "model_fields"):
            return self.convert(_fields(model))
        hidden = {name for name, field in type(model).model_fields.items() if field.exclude or not field.repr}
        return self._mapping((name, item) for name, item in model if name not in hidden)

    def _pydantic_1(self, model: Any) -> Any:
        """The model's own json method would round a Decimal to a float."""
        try:
            dumped = model.dict()
        except (TypeError, RecursionError):  # It has a set of models, or contains itself.
            excluded = getattr(model, "__exclude_fields__", None) or {}
            dumped = {name: item for name, item in model if name not in excluded}
        outer, self._encoders = self._encoders, model.__config__.json_encoders or self._encoders
        try:
            return self.convert(dumped.get("__root__", dumped))
        finally:
            self._encoders = outer


def _is_secret(value: Any) -> bool:
    return hasattr(type(value), "get_secret_value")


def _fields(value: Any) -> dict[str, Any] | None:
    """Returns the fields of a dataclass or a class like one, or None for any other value."""
    kind = type(value)
    if isinstance(value, types.SimpleNamespace):
        return vars(value)
    if hasattr(kind, "__struct_fields__"):  # msgspec
        return {name: getattr(value, name) for name in kind.__struct_fields__}
    declared = getattr(kind, "__attrs_attrs__", None)
    if hasattr(kind, "__dataclass_fields__"):
        declared = sys.modules["dataclasses"].fields(value)
    if declared is None:
        return None
    # With no SecretStr at hand, repr=False is how an author keeps a secret out of sight.
    return {
        field.name: _HIDDEN if not field.repr and _SECRET_NAME.search(field.name) else getattr(value, field.name)
        for field in declared
        if hasattr(value, field.name)
    }


def _restore(data: Any, original: Any) -> Any:
    """Corrects pydantic 2's data, in which a set has any order, an untyped NaN is null and a secret may be shown."""
    if _is_secret(original):
        return _HIDDEN
    if getattr(type(original), "__pydantic_root_model__", False):
        original = original.root
    if data is None and isinstance(original, float) and not math.isfinite(original):
        return original
    if isinstance(data, list) and isinstance(original, (Set, Sequence)) and len(data) == len(original):
        items = list(map(_restore, data, original))
        return sorted(items, key=_sort_key) if isinstance(original, (set, frozenset)) else items
    if not isinstance(data, dict):
        return data
    if isinstance(original, Mapping) and len(data) == len(original):
        return dict(zip(data, map(_restore, data.values(), original.values()), strict=True))
    members = dict(original) if isinstance(original, Mapping) else _members(original)
    return {key: _restore(item, members.get(key)) for key, item in data.items()}


def _members(model: Any) -> dict[str, Any]:
    """Returns the values of a model or a dataclass, under each name that its JSON may have for them."""
    if not hasattr(type(model), "model_fields"):
        return _fields(model) or {}
    members = dict(model)
    for name, field in type(model).model_fields.items():
        members.setdefault(field.serialization_alias or name, members.get(name))
    return members | {name: getattr(model, name) for name in model.__pydantic_decorators__.computed_fields}


def _sort_key(data: Any) -> tuple[int, Any]:
    """Orders JSON values of any kinds: numbers, then texts, then lists, then the rest."""
    if isinstance(data, int) or isinstance(data, float) and math.isfinite(data):
        return 0, data
    if isinstance(data, str):
        return 1, data
    if isinstance(data, list):
        return 2, [_sort_key(item) for item in data]
    return 3, json.dumps(data)


def _duration(span: datetime.timedelta) -> str:
    """Writes ISO 8601, as in P1DT2H30M or -PT0.5S."""
    size = abs(span)
    minutes, whole_seconds = divmod(size.seconds, 60)
    hours, minutes = divmod(minutes, 60)
    seconds = f"{whole_seconds}.{size.microseconds:06}".rstrip("0").rstrip(".")
    time = "".join(f"{count}{unit}" for count, unit in ((hours, "H"), (minutes, "M"), (seconds, "S")) if float(count))
    parts = (f"{size.days}D" if size.days else "") + (f"T{time}" if time else "")
    return ("-" if span.days < 0 else "") + "P" + (parts or "T0S")


def repr_text(result: Any) -> str:
    """Returns the text that test cases stored for such a result before it became JSON."""
    try:
        return str(result)
    except Exception:  # The call failed then, so no case has a text for it.
        return ""
