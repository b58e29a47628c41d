"""Calls a tool as the Manus agent does."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Any

from .. import loading
from ..building import Builder
from ..calls import Call
from ..channel import Message
from . import tutorial

_MAX_OBSERVED = 10_000


def prepare(call: Call) -> None:
    loading.extend_path(call.root, call.order["file"], call.order["import_roots"])
    if call.recipe.get("tutorial"):
        if "openmanus" not in sys.modules:
            tutorial.install(call)
    elif "app" not in sys.modules:
        import_module(".modules", __package__).install(call)


def build(call: Call) -> Any:
    builder = Builder(call)
    return builder.construct(builder.find())


def schema(tool: Any) -> Message:
    if Call.current.recipe.get("tutorial"):
        return tutorial.schema(tool)
    written: Message = tool.parameters or {"type": "object", "properties": {}, "additionalProperties": True}
    return written


def invoke(tool: Any, call: Call) -> Message:
    if call.recipe.get("tutorial"):
        return tutorial.invoke(tool, call)
    try:
        result = call.watchdog.run_async(_execute(tool, call.order["arguments"]))
        text = str(result) if result else ""
    except Exception as error:
        model_sees = f"Error: ⚠️ Tool '{tool.name}' encountered a problem: {error}"
        if str(error).startswith("__str__ returned non-string"):
            call.note("OpenManus needs the output of a ToolResult to be text; use self.success_response(...) for a dict")
        return call.raised(error, model_sees[:_MAX_OBSERVED])
    if result:
        model_sees = f"Observed output of cmd `{tool.name}` executed:\n{text}"
    else:
        model_sees = f"Cmd `{tool.name}` completed with no output"
        call.note(
            "the model is told that there was no output; a ToolResult keeps only output, error, base64_image and system"
        )
    if len(model_sees) > _MAX_OBSERVED:
        call.note(f"Manus cuts what the model sees at {_MAX_OBSERVED:,} characters, and this is {len(model_sees):,}")
    return call.returned(result, text, model_sees[:_MAX_OBSERVED], failed=bool(getattr(result, "error", None)))


async def _execute(tool: Any, arguments: dict[str, Any]) -> Any:
    try:
        return await tool(**arguments)
    except import_module("app.exceptions").ToolError as error:
        return import_module("app.tool.base").ToolFailure(error=error.message)
