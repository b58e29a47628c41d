"""Calls a tool as the Manus agent does, against a stand-in for the OpenManus application."""

from __future__ import annotations

import json
import sys
from importlib import import_module
from typing import Any, NoReturn

from ...calls import Call, UnableError
from ...channel import Message
from .. import Adapter, loading
from ..tool_module import ToolModule
from . import tutorial

# Manus cuts what the model sees at this many characters.
_MAX_OBSERVED = 10_000


class OpenManus(Adapter):
    def warm(self, root: str, order: Message) -> None:
        if not order["recipe"].get("tutorial"):
            import_module(".modules", __package__)

    def prepare(self, call: Call) -> None:
        loading.extend_path(call.root, call.order["file"], call.order["import_roots"])
        if call.recipe.get("tutorial"):
            if "openmanus" not in sys.modules:
                tutorial.install(call)
        elif "app" not in sys.modules:
            import_module(".modules", __package__).install(call)

    def build(self, call: Call) -> Any:
        module = ToolModule(call)
        tool = module.construct(module.find())
        if not call.recipe.get("tutorial"):
            _check_sendable(tool)
        return tool

    def schema(self, tool: Any) -> Message:
        if Call.current.recipe.get("tutorial"):
            return tutorial.schema(tool)
        written: Message | None = tool.to_param()["function"].get("parameters")
        return written or {"type": "object", "properties": {}, "additionalProperties": True}

    def invoke(self, tool: Any, call: Call) -> Message:
        if call.recipe.get("tutorial"):
            return tutorial.invoke(tool, call)
        result = None
        try:
            result = call.watchdog.run_on_persistent_loop(_execute(tool, call.order["arguments"]))
            text = str(result) if result else ""
        except json.JSONDecodeError as error:
            problem = "OpenManus takes any JSONDecodeError for a fault in the model's arguments"
            call.note(f"{problem}, so catch it in the tool")
            return call.raised(error, f"Error: Error parsing arguments for {tool.name}: Invalid JSON format")
        except Exception as error:
            model_sees = f"Error: ⚠️ Tool '{tool.name}' encountered a problem: {error}"
            if isinstance(error, TypeError) and hasattr(result, "output"):  # It was str(result) that failed.
                advice = "use self.success_response(...) for a dict"
                call.note(f"OpenManus needs the output of a ToolResult to be text; {advice}")
            return call.raised(error, model_sees[:_MAX_OBSERVED])
        if result:
            model_sees = f"Observed output of cmd `{tool.name}` executed:\n{text}"
        else:
            model_sees = f"Cmd `{tool.name}` completed with no output"
            why = "; a ToolResult keeps only output, error, base64_image and system"
            call.note("the model is told that there was no output" + (why if hasattr(result, "output") else ""))
        if len(model_sees) > _MAX_OBSERVED:
            size = len(model_sees)
            call.note(f"Manus cuts what the model sees at {_MAX_OBSERVED:,} characters, and this is {size:,}")
        return call.returned(result, text, model_sees[:_MAX_OBSERVED], failed=bool(getattr(result, "error", None)))


def _check_sendable(tool: Any) -> None:
    name = type(tool).__name__
    if not isinstance(tool.parameters, dict | None):
        kind = type(tool.parameters).__name__
        advice = "Write it as parameters: dict = {...}."
        if kind == "tuple":
            advice = "Remove the comma after its closing brace."
        raise UnableError("exception", f"the parameters of {name} are a {kind}, and must be a dict\n{advice}")

    def refuse(value: Any) -> NoReturn:
        raise UnableError(
            "exception",
            f"the definition of {name} holds {value!r}, which is not JSON, so no model can be sent it\n"
            'Use only dicts, lists, text, numbers and booleans, as in "type": "string".',
        )

    json.dumps(tool.to_param(), default=refuse)


async def _execute(tool: Any, arguments: dict[str, Any]) -> Any:
    try:
        return await tool(**arguments)
    except import_module("app.exceptions").ToolError as error:
        return import_module("app.tool.base").ToolFailure(error=error.message)


ADAPTER = OpenManus()
