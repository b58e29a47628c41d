"""Supplies the modules of an application that pip cannot install."""

from __future__ import annotations

import inspect
import logging
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from ..calls import Call
from . import loading

Modules = dict[str, dict[str, Any]]


class HostModuleError(ImportError):
    """Only the real application has this module."""


def find_above(call: Call, relative: str) -> str | None:
    """Returns the nearest folder at or above the tool's that holds a path."""
    inside = [Path(call.root, folder) for folder in Path(call.order["file"]).parents]
    # A scratch copy of the toolkit has nothing around it.
    folders = [*inside, *Path(call.setup["original_root"]).parents]
    return next((str(folder) for folder in folders if (folder / relative).exists()), None)


@dataclass(eq=False)
class StandIn(Loader):
    """An import hook that answers every import under one package."""

    package: str
    # Where the real package, or the toolkit's part of it, may be.
    folder: str | None
    # The members of each module that the stand-in has, by module name.
    supplied: Modules
    # The modules under these names import, and fail for the given reason when they are used.
    absent: dict[str, str]
    # The next step, for the message about a module that is absent.
    advice: str
    # Whether a file in the folder wins over a module that is supplied or absent.
    prefer_files: bool = False
    # Whether any other name is a mistake, and not a part of the application that we lack.
    is_complete: bool = False

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] != self.package:
            return None
        real_path = os.path.join(self.folder, *name.split(".")) if self.folder else ""
        above = name.rpartition(".")[0]
        if above in self.supplied and not self._is_parent(above) and not path:
            return None  # A name that one of our modules lacks, which Python then reports.
        is_parent = self._is_parent(name)
        is_ours = name in self.supplied or self._why_absent(name) is not None
        if real_path and (self.prefer_files or not is_ours):
            if os.path.isfile(os.path.join(real_path, "__init__.py")):
                return loading.package_at(name, real_path)
            if not is_parent and (os.path.isdir(real_path) or os.path.isfile(real_path + ".py")):
                return None
        if not is_ours and not is_parent:
            if self.is_complete:
                raise ImportError(f"there is no module {name}, here or in the application")
            raise HostModuleError(f"the stand-in does not have {name}\n{self.advice}", name=name)
        spec = ModuleSpec(name, self, is_package=True)
        spec.submodule_search_locations = [real_path] if os.path.isdir(real_path) else []
        return spec

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if self._why_absent(name) and (name in self.absent or name not in self.supplied):
            vars(module)["__getattr__"] = lambda attribute: self._placeholder(module, attribute)
        vars(module).update(self.supplied.get(name, {}))

    def _is_parent(self, name: str) -> bool:
        return any(other.startswith(name + ".") for other in [*self.supplied, *self.absent])

    def _why_absent(self, name: str) -> str | None:
        return next((why for prefix, why in self.absent.items() if f"{name}.".startswith(f"{prefix}.")), None)

    def _placeholder(self, module: ModuleType, attribute: str) -> type:
        # With no such attribute, the import goes on to look for a file of that name.
        if attribute.startswith("_") or PathFinder.find_spec(attribute, module.__path__):
            raise AttributeError(attribute)
        name = module.__name__
        return unusable(attribute, f'"from {name} import {attribute}" {self._why_absent(name)}\n{self.advice}')


class _Unusable(type):
    _message_: str

    def __getattr__(cls, name: str) -> Any:
        # pydantic 1 asks a field's type for validate_always.
        if name.startswith("_") or name == "validate_always":
            raise AttributeError(name)
        cls()

    def __call__(cls, *args: Any, **options: Any) -> NoReturn:
        raise Call.current.fail("environment", cls._message_)


def unusable(name: str, message: str) -> type:
    """Makes a class that can be named in a type hint, but fails the call when it is used."""
    return _Unusable(name, (), {"_message_": message})


class Logger:
    """Takes the calls of the applications' own loggers, and of loguru and structlog."""

    _LEVELS = {"trace": 5, "debug": 10, "info": 20, "warning": 30, "error": 40, "critical": 50}
    _LEVELS |= {"success": 20, "warn": 30, "exception": 40}

    def __init__(self, name: str) -> None:
        self._logger = logging.getLogger(name)

    def __getattr__(self, method: str) -> Any:
        if method in ("bind", "opt", "add", "remove"):
            return lambda *args, **options: self
        if method == "catch":
            return lambda function=None, **options: function if inspect.isfunction(function) else lambda inner: inner
        if method not in self._LEVELS:
            raise AttributeError(method)

        def log(*parts: Any, **fields: Any) -> None:
            text = " ".join([*map(str, parts), *(f"{key}={value}" for key, value in fields.items())])
            self._logger.log(self._LEVELS[method], "%s", text, exc_info=method == "exception")

        return log
