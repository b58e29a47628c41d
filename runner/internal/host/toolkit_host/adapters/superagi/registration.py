"""Scans a toolkit's folder as SuperAGI does at start-up: every root file is run for toolkits, then again for tools."""

from __future__ import annotations

import importlib.util
import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...channel import Message
from ...stacks import describe_exception
from .base import BaseTool, BaseToolkit

_ABORTS = "SuperAGI then stops registering every toolkit, and does not start."
_NO_CLASS = "no class at the top of a root file makes that tool without arguments"
_STEPS_FAIL = "SuperAGI then lists the tool, and every step of an agent that has it fails."
_VANISHES = "SuperAGI then drops the toolkit without a word, and deletes its saved keys."


class Registration:
    def __init__(self, folder: Path) -> None:
        self._files = [file for file in sorted(folder.glob("*.py")) if not file.name.startswith("__init__")]
        self._findings: list[Message] = []
        # The name of each tool that a toolkit lists, with the toolkit's file.
        self._listed: dict[str, Path] = {}

    def run(self) -> list[Message]:
        toolkits = [(file, cls) for file in self._files for cls in self._classes(file, BaseToolkit, "first")]
        # A class that others extend need not be one that can be made.
        bases = {base.__name__ for _, cls in toolkits for base in cls.__mro__[1:]}
        for file, cls in toolkits:
            self._read_toolkit(file, cls, may_fail=cls.__name__ in bases)
        if not toolkits and not self._findings:
            self._report(
                None, "no file in the toolkit's root defines a BaseToolkit", "SuperAGI then registers nothing."
            )
        if self._findings:
            return self._findings
        built = {name for file in self._files for name in self._tool_names(file)}
        for name, file in self._listed.items():
            if name not in built and not self._findings:
                problem = f"get_tools lists {name!r}, but {_NO_CLASS}"
                self._report(file, problem, _STEPS_FAIL)
        return self._findings

    def _report(self, file: Path | None, problem: str, cost: str, error: BaseException | None = None) -> None:
        exception = describe_exception(error) if error else None
        finding = {"file": str(file or ""), "text": problem, "cost": cost, "exception": exception}
        if all(other["text"] != problem for other in self._findings):
            self._findings.append(finding)

    def _classes(self, file: Path, base: type, which_pass: str) -> list[type]:
        # Every file gets this one name, with no package and no entry in sys.modules.
        spec = importlib.util.spec_from_file_location("module_name", file)
        assert spec is not None and spec.loader is not None
        module = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
            members = inspect.getmembers(module, inspect.isclass)
            found = {name: cls for name, cls in members if issubclass(cls, base) and cls is not base}
        except BaseException as error:
            self._report(file, f"{file.name} fails in SuperAGI's {which_pass} pass over the root files", _ABORTS, error)
            return []
        for name, cls in found.items():
            if not hasattr(module, cls.__name__):
                self._report(file, f"{file.name} has {cls.__name__} only under the name {name}", _ABORTS)
        return [getattr(module, cls.__name__) for cls in found.values() if hasattr(module, cls.__name__)]

    def _read_toolkit(self, file: Path, cls: Any, may_fail: bool) -> None:
        try:
            toolkit = cls()
            tools, keys = toolkit.get_tools(), toolkit.get_env_keys()
        except BaseException as error:
            if not may_fail:
                self._report(file, f"{cls.__name__} cannot be made and asked for its tools and keys", _VANISHES, error)
            return
        try:
            len(tools)  # The host does this, so a generator fails.
            descriptions = {tool.name: tool.description for tool in tools}
            self._listed |= dict.fromkeys(descriptions, file)
        except (AttributeError, TypeError):
            problem = f"get_tools of {cls.__name__} must return a list of instances, not {tools!r:.200}"
            self._report(file, problem, _ABORTS)
        if not hasattr(keys, "__iter__"):
            self._report(file, f"get_env_keys of {cls.__name__} must return a list, not {keys!r:.200}", _ABORTS)

    def _tool_names(self, file: Path) -> Iterator[str]:
        for cls in self._classes(file, BaseTool, "second"):
            try:
                name = cls().name
            except BaseException:  # The host passes over it too.
                continue
            yield name
