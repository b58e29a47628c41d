"""Looks into libraries that the worker cannot import at the top of a file, and whose versions vary."""

from __future__ import annotations

import functools
import inspect
import re
import sys
import typing
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from ..calls import UnableError

PYDANTIC_ERRORS = ("pydantic.ValidationError", "pydantic.v1.ValidationError")


def loaded_classes(*dotted_names: str) -> tuple[type, ...]:
    """Returns the named classes, for isinstance. One that has not been imported has no instances, and is left out."""
    places = (name.rpartition(".") for name in dotted_names)
    found = (getattr(sys.modules.get(module), name, None) for module, _, name in places)
    return tuple(cls for cls in found if isinstance(cls, type))


def private(owner: Any, name: str, package: str) -> Any:
    """Returns an attribute that a package does not promise to keep. This is the only way to read one."""
    try:
        return getattr(owner, name)
    except AttributeError:
        cls = owner if isinstance(owner, type) else type(owner)
        version = installed_version(package)
        raise UnableError(
            "environment",
            f"toolkit needs {cls.__name__}.{name}, which {package} {version} does not have\n"
            f'Update toolkit, or install another version of the package, as with "{package}!={version}".',
        ) from None


@functools.cache
def installed_version(package: str) -> str:
    from importlib import metadata

    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "unknown"


def is_older(package: str, major: int, minor: int) -> bool:
    """A copy of the package that was never installed has no version, and counts as new."""
    numbers = re.match(r"(\d+)\.(\d+)", installed_version(package))
    return numbers is not None and (int(numbers[1]), int(numbers[2])) < (major, minor)


def parameter_types(function: Any, fallback_names: dict[str, Any] | None = None) -> dict[str, Any]:
    """Evaluates each parameter's hint. It leaves out those that only a type checker can resolve."""
    module = sys.modules.get(function.__module__)
    names = (fallback_names or {}) | getattr(module, "__dict__", {})
    hints: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.annotation is not parameter.empty:
            holder = SimpleNamespace(__annotations__={name: parameter.annotation})
            with suppress(Exception):
                hints |= typing.get_type_hints(holder, names, include_extras=True)
    return hints


def refers_to(hint: Any, classes: tuple[type, ...]) -> bool:
    """Reports whether any part of an evaluated hint is one of the classes, a subclass or an instance."""
    origin = typing.get_origin(hint) or hint
    if isinstance(origin, classes) or any(base in classes for base in getattr(origin, "__mro__", ())):
        return True
    return any(refers_to(argument, classes) for argument in typing.get_args(hint))
