"""Supplies the app package: a stand-in, or a real checkout without its config and loggers."""

from __future__ import annotations

import ast
import importlib
import os
import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ...calls import Call
from ..standins import Logger, Modules, StandIn, find_above
from . import base

_ADVICE = "Put the tool in a checkout of OpenManus and run it there, where the application's own modules are loaded."
_APPLICATION_PACKAGES = ("agent", "daytona", "flow", "llm", "mcp", "prompt", "sandbox", "schema", "tool", "utils")


def install(call: Call) -> None:
    logger = {"logger": Logger("app")}
    supplied: Modules = {"app.logger": logger, "app.utils.logger": logger, "app.config": _config(call)}
    if checkout := find_above(call, "app/tool/base.py"):
        # Upstream's own config needs keys and its loggers write files; app.tool imports every tool there is.
        if call.setup["live"] and os.path.isfile(os.path.join(checkout, "config", "config.toml")):
            del supplied["app.config"]
        supplied |= {"app": {}, "app.tool": {"__getattr__": _LazyExports(Path(checkout, "app", "tool", "__init__.py"))}}
        StandIn("app", checkout, supplied, {}, "", is_complete=True).install()
        # Upstream's base classes provoke these, and an author can do nothing about them.
        warnings.filterwarnings("ignore", "Valid config keys have changed|The `__fields__` attribute")
        return

    def members(*names: str) -> dict[str, Any]:
        return {name: getattr(base, name) for name in names}

    supplied |= {
        "app.tool": members("BaseTool", "ToolCollection"),
        "app.tool.base": members("BaseTool", "ToolResult", "CLIResult", "ToolFailure") | logger,
        "app.tool.tool_collection": members("ToolCollection"),
        "app.exceptions": members("ToolError", "OpenManusError", "TokenLimitExceeded"),
    }
    absent = {f"app.{name}": "needs the OpenManus application, which is not here" for name in _APPLICATION_PACKAGES}
    StandIn("app", find_above(call, "app"), supplied, absent, _ADVICE, prefer_files=True, is_complete=True).install()


class _Settings(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        advice = "In a checkout of OpenManus, --live uses its config/config.toml."
        raise Call.current.fail("environment", f"the stand-in for app.config has no setting {name}\n{advice}")


def _config(call: Call) -> dict[str, Any]:
    workspace = Path(call.order["files_folder"])
    workspace.mkdir(exist_ok=True)
    model = _Settings(
        model="mock-model", base_url="https://mock-placeholder.test/v1", api_key="mock-placeholder-llm-key"
    )
    vars(model).update(max_tokens=4096, temperature=1.0, api_type="openai", api_version="")
    settings = _Settings(
        llm={"default": model},
        workspace_root=workspace,
        root_path=Path(call.root),
        sandbox=_Settings(use_sandbox=False),
        search_config=None,
        browser_config=None,
    )
    others = dict.fromkeys(("LLMSettings", "SandboxSettings"), SimpleNamespace)
    return {"config": settings, "WORKSPACE_ROOT": workspace, "PROJECT_ROOT": settings.root_path, **others}


class _LazyExports:
    """Imports a name that the real app/tool/__init__.py exports, when it is asked for."""

    def __init__(self, path: Path) -> None:
        statements = ast.parse(path.read_bytes()).body if path.exists() else []
        self._sources = {
            alias.asname or alias.name: ("." * statement.level + (statement.module or ""), alias.name)
            for statement in statements
            if isinstance(statement, ast.ImportFrom)
            for alias in statement.names
        }

    def __call__(self, name: str) -> Any:
        if name not in self._sources:
            raise AttributeError(name)
        module, original = self._sources[name]
        return getattr(importlib.import_module(module, "app.tool"), original)
