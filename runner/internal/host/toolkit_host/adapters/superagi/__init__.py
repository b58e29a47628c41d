"""Loads and calls a tool as SuperAGI's worker does, against a stand-in for the host."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from ...calls import Call
from ...channel import Message
from ...stacks import raised_in
from .. import Adapter, loading
from ..schemas import inline_references
from ..standins import StandIn, find_above
from ..tool_module import ToolModule

_TOOLKIT_PACKAGES = ("superagi.tools.external_tools", "superagi.tools.marketplace_tools")
_CHECKOUT_MARKER = "superagi/tools/base_tool.py"
_NEEDS_DATABASE = "needs SuperAGI's database, which a local run does not have"
_ADVICE = "Test this tool in SuperAGI itself, or use get_tool_config and the injected fields in place of that import."


class SuperAGI(Adapter):
    builds_for_each_call = True

    def warm(self, root: str, order: Message) -> None:
        _use_pydantic_1()
        importlib.import_module(".modules", __package__)

    def register(self, call: Call) -> list[Message]:
        from .registration import Registration

        return Registration(Path(call.root, call.order["file"]).parent).run()

    def prepare(self, call: Call) -> None:
        for finder in sys.meta_path:
            if isinstance(finder, _ToolkitFinder):
                finder.add_folders(call)
                return
        _use_pydantic_1()
        from .modules import MODULES

        absent = {"superagi.models": _NEEDS_DATABASE, "superagi.helper.s3_helper": "needs SuperAGI's S3 storage"}
        packages: dict[str, dict[str, Any]] = {name: {} for name in ("superagi", "superagi.tools", *_TOOLKIT_PACKAGES)}
        StandIn("superagi", find_above(call, _CHECKOUT_MARKER), MODULES | packages, absent, _ADVICE).install()
        sys.meta_path.insert(0, _ToolkitFinder(call))

    def build(self, call: Call) -> Any:
        from . import services

        if call.order["init"]:
            call.note("SuperAGI constructs every tool with no arguments, so init: in toolkit.yaml is not used")
        module = importlib.import_module(_module_name(call))
        tool_class = ToolModule(call, namespace=vars(module)).find()
        tool = tool_class()
        services.inject(tool, call)
        return tool

    def schema(self, tool: Any) -> Message:
        if tool.args_schema is None:
            return {"type": "object", "properties": {}, "additionalProperties": True}
        return inline_references(tool.args_schema.schema())

    def invoke(self, tool: Any, call: Call) -> Message:
        from pydantic import ValidationError

        given = call.order["arguments"]
        opening = f"Tool {tool.name} returned: "
        # The host takes {"value": x} for x.
        unwrapped = {
            key: value.get("value", value) if isinstance(value, dict) else value for key, value in given.items()
        }
        try:
            result = tool.execute(unwrapped)
        except ValidationError as error:
            model_sees = f"{opening}Validation Error in args: {error}, args: {given}"
            is_own = raised_in(error, tool._execute)
            return call.raised(error, model_sees) if is_own else call.rejected(str(error), model_sees)
        except Exception as error:
            return call.raised(error, f"{opening}Error1: {error}, {type(error).__name__}, args: {given}")
        text = f"{result}"
        return call.returned(result, text, opening + text)


def _use_pydantic_1() -> None:
    """An environment of the user's may have pydantic 2, which carries version 1 inside it."""
    if importlib.import_module("pydantic").VERSION.startswith("1."):
        return
    old = importlib.import_module("pydantic.v1")
    vars(old)["v1"] = old
    for name in [name for name in sys.modules if name.startswith("pydantic.") and not name.startswith("pydantic.v1")]:
        del sys.modules[name]
    for name, module in list(sys.modules.items()):
        if name.startswith("pydantic.v1"):
            sys.modules["pydantic" + name.removeprefix("pydantic.v1")] = module


class _ToolkitFinder:
    """Makes the toolkit importable under the packages into which the host downloads toolkits."""

    def __init__(self, call: Call) -> None:
        self._root = call.root
        self._folders: dict[str, str] = {}
        self.add_folders(call)

    def add_folders(self, call: Call) -> None:
        inner = Path(call.order["file"]).parents
        self._folders |= {Path(call.root, folder).name: os.path.normpath(Path(call.root, folder)) for folder in inner}
        # The host appends, so the standard library wins over a toolkit's file of the same name.
        sys.path += [folder for folder in self._folders.values() if folder not in sys.path]

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, folder = name.rpartition(".")
        if package in _TOOLKIT_PACKAGES:
            # A clone need not have its repository's name.
            return loading.package_at(name, self._folders.get(folder, self._root))
        if name.startswith(_TOOLKIT_PACKAGES) and name not in _TOOLKIT_PACKAGES:
            if found := PathFinder.find_spec(name, path):
                return found
            raise ImportError(f"the toolkit has no module {name.split('.', 4)[-1]}")
        if name in self._folders and name != "superagi" and name not in sys.stdlib_module_names:
            installed = PathFinder.find_spec(name)
            return installed or loading.package_at(name, self._folders[name])
        return None


def _module_name(call: Call) -> str:
    file = Path(call.root, call.order["file"]).with_suffix("")
    checkout = find_above(call, _CHECKOUT_MARKER)
    if checkout and file.is_relative_to(Path(checkout, "superagi")):
        return ".".join(file.relative_to(checkout).parts)
    return ".".join([_TOOLKIT_PACKAGES[0], Path(call.root).name.replace(".", "_"), *file.relative_to(call.root).parts])


ADAPTER = SuperAGI()
