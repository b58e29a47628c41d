"""The API that a tutorial teaches as openmanus.tools.base."""

from __future__ import annotations

import inspect
from typing import Any

from ...calls import Call
from ...channel import Message
from .. import plain
from ..standins import StandIn, find_above


class BaseTool:
    name = description = ""

    def __init__(self, *args: Any, **options: Any) -> None:
        vars(self).update(options)


class ToolResult:
    def __init__(self, success: bool = True, content: Any = "", **others: Any) -> None:
        vars(self).update(others)
        self.success, self.content = success, content


def install(call: Call) -> None:
    members = {"BaseTool": BaseTool, "ToolResult": ToolResult}
    advice = "The tutorial's API is known only as openmanus.tools.base, and upstream has no such package."
    supplied = {"openmanus.tools": members, "openmanus.tools.base": members}
    StandIn("openmanus", find_above(call, "openmanus/tools"), supplied, {}, advice, prefer_files=True).install()


def schema(tool: Any) -> Message:
    parameters = inspect.signature(tool.run).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    types = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}
    return {
        "type": "object",
        "properties": {p.name: {"type": types[p.annotation]} if p.annotation in types else {} for p in named},
        "required": [p.name for p in named if p.default is p.empty],
    }


def invoke(tool: Any, call: Call) -> Message:
    try:
        args, keywords = plain.bind(tool.run, call.order["arguments"])
    except plain.InvalidArgumentError as error:
        return call.rejected(str(error), "")
    result = tool.run(*args, **keywords)
    if inspect.iscoroutine(result):
        result = call.watchdog.run_async(result)
    content = getattr(result, "content", result)
    text = str(content or getattr(result, "error", content))
    return call.returned(content, text, str(content), failed=not getattr(result, "success", True))
