"""Calls a tool as the Manus agent does."""

from __future__ import annotations

import json
import sys
from importlib import import_module
from typing import Any, NoReturn

from ...calls import Call, UnableError
from ...channel import Message
from .. import loading
from ..building import Builder
from . import tutorial

_MAX_OBSERVED = 10_000


def warm(root: str, order: Message) -> None:
    if not order["recipe"].get("tutorial"):
        import_module(".modules", __package__)


def prepare(call: Call) -> None:
    loading.extend_path(call.root, call.order["file"], call.order["import_roots"])
    if call.recipe.get("tutorial"):
        if "openmanus" not in sys.modules:
            tutorial.install(call)
    elif "app" not in sys.modules:
        import_module(".modules", __package__).install(call)


def build(call: Call) -> Any:
    builder = Builder(call)
    tool = builder.construct(builder.find())
    if not call.recipe.get("tutorial"):
        _check_sendable(tool)
    return tool


def _check_sendable(tool: Any) -> None:
    name = type(tool).__name__
    if not isinstance(tool.parameters, dict | None):
        kind = type(tool.parameters).__name__
        advice = (
            "Remove the comma after its closing brace." if kind == "tuple" else "Write it as parameters: dict = {...}."
        )
        raise UnableError("exception", f"the parameters of {name} are a {kind}, and must be a dict\n{advice}")

    def refuse(value: Any) -> NoReturn:
        raise UnableError(
            "exception",
            f"the definition of {name} holds {value!r}, which is not JSON, so no model can be sent it\n"
            'Use only dicts, lists, text, numbers and booleans, as in "type": "string".',
        )

    json.dumps(tool.to_param(), default=refuse)


def schema(tool: Any) -> Message:
    if Call.current.recipe.get("tutorial"):
        return tutorial.schema(tool)
    written: Message | None = tool.to_param()["function"].get("parameters")
    return written or {"type": "object", "properties": {}, "additionalProperties": True}


def invoke(tool: Any, call: Call) -> Message:
    if call.recipe.get("tutorial"):
        return tutorial.invoke(tool, call)
    try:
        result = call.watchdog.run_on_lasting_loop(_execute(tool, call.order["arguments"]))
        text = str(result) if result else ""
    except json.JSONDecodeError as error:
        call.note("OpenManus takes any JSONDecodeError for a fault in the model's arguments, so catch it in the tool")
        return call.raised(error, f"Error: Error parsing arguments for {tool.name}: Invalid JSON format")
    except Exception as error:
        model_sees = f"Error: ⚠️ Tool '{tool.name}' encountered a problem: {error}"
        if str(error).startswith("__str__ returned non-string"):
            call.note(
                "OpenManus needs the output of a ToolResult to be text; use self.success_response(...) for a dict"
            )
        return call.raised(error, model_sees[:_MAX_OBSERVED])
    if result:
        model_sees = f"Observed output of cmd `{tool.name}` executed:\n{text}"
    else:
        model_sees = f"Cmd `{tool.name}` completed with no output"
        kept = "; a ToolResult keeps only output, error, base64_image and system" if hasattr(result, "output") else ""
        call.note(f"the model is told that there was no output{kept}")
    if len(model_sees) > _MAX_OBSERVED:
        call.note(f"Manus cuts what the model sees at {_MAX_OBSERVED:,} characters, and this is {len(model_sees):,}")
    return call.returned(result, text, model_sees[:_MAX_OBSERVED], failed=bool(getattr(result, "error", None)))


async def _execute(tool: Any, arguments: dict[str, Any]) -> Any:
    try:
        return await tool(**arguments)
    except import_module("app.exceptions").ToolError as error:
        return import_module("app.tool.base").ToolFailure(error=error.message)
