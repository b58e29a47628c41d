"""Notes the environment variables that code looks up in vain, since one of them may be why a mocked call fails."""

from __future__ import annotations

import os
import sys

from . import hooks
from .surroundings import is_installed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .channel import Message

_MAX_NAMES = 500
_WHOLE_ENVIRONMENT = "*"

# These modules look a variable up for whoever calls them.
_HELPERS = ("os", "collections.abc", "_collections_abc", "decouple", "environs", "environ.environ", "starlette.config")
_HELPER_PREFIXES = ("langchain_core.utils.", "pydantic.env_settings", "pydantic.v1.env_settings")

# By name, with the latest last.
_missed: dict[str, Message] = {}


def watch() -> None:
    """Changes the class of os.environ and not the object, which code may already hold."""
    plain: Any = type(os.environ)

    class _Environ(plain):  # type: ignore[misc]
        # getenv, get and "in" all come here.
        def __getitem__(self, name: str) -> Any:
            try:
                return plain.__getitem__(self, name)
            except KeyError:
                _note(name)
                raise

        def __iter__(self) -> Iterator[str]:
            _note(_WHOLE_ENVIRONMENT)
            names: Iterator[str] = plain.__iter__(self)
            return names

    os.environ.__class__ = _Environ
    hooks.on_import("pydantic_settings", _watch_settings)


def report() -> list[Message]:
    """Leaves out a variable that the code has set since."""
    names = set(os.environ.keys()) if _missed else set()
    return [lookup for lookup in reversed(list(_missed.values())) if lookup["name"] not in names]


def _note(name: str, has_default: bool = False, owner: Any = None) -> None:
    """The owner is the module that wants the variable, if that is not the caller."""
    frame: Any = sys._getframe(2)
    while frame.f_back and _is_helper(str(frame.f_globals.get("__name__"))):
        if frame.f_code.co_name == "get":
            has_default = has_default or not _is_blank(frame.f_locals.get("default"))
        frame = frame.f_back
    names = vars(owner) if owner else frame.f_globals
    package = str(names.get("__name__")).partition(".")[0]
    file = str(names.get("__file__"))
    if package == __package__ or (package in sys.stdlib_module_names and not _is_own(file)):
        return
    package = "" if _is_own(file) else package
    earlier = _missed.pop(name, None)
    if earlier and package and not earlier["package"]:
        _missed[name] = earlier
    elif len(_missed) < _MAX_NAMES:
        has_default = has_default and (not earlier or earlier["has_default"])
        on_import = bool(package) and _is_in_import(frame)
        _missed[name] = {"name": name, "package": package, "has_default": has_default, "on_import": on_import}


def _is_in_import(frame: Any) -> bool:
    """Looks for an installed module's top level, among the callers up to the toolkit's own code."""
    while frame and not (_is_own(file := frame.f_code.co_filename) and not file.startswith("<")):
        if frame.f_code.co_name == "<module>" and is_installed(file):
            return True
        frame = frame.f_back
    return False


def _is_blank(default: Any) -> bool:
    return default is None or (isinstance(default, str) and not default)


def _is_helper(module: str) -> bool:
    return module in _HELPERS or module.startswith(_HELPER_PREFIXES)


def _is_own(file: str) -> bool:
    return not is_installed(file) and not file.startswith(os.path.dirname(os.__file__))


def _watch_settings(pydantic_settings: Any) -> None:
    """A settings class looks in a copy of the environment, so its lookups are taken from its source of values."""
    source = pydantic_settings.EnvSettingsSource
    real = source.get_field_value

    def get_field_value(self: Any, field: Any, field_name: str) -> Any:
        found = real(self, field, field_name)
        if found[0] is None and type(self) is source and hasattr(self, "_extract_field_info"):
            name = self._extract_field_info(field, field_name)[0][1]
            delimiter = self.env_nested_delimiter
            if delimiter and any(key.startswith(name + delimiter) for key in self.env_vars):
                return found
            has_default = not field.is_required() and not _is_blank(field.default)
            owner = sys.modules.get(self.settings_cls.__module__)
            _note(name if self.case_sensitive else name.upper(), has_default, owner)
        return found

    source.get_field_value = get_field_value
