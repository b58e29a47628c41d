import json
from typing import Generic, TypeVar

from app.exceptions import ToolError
from app.tool import BaseTool
from app.tool.base import CLIResult, ToolResult
from pydantic import Field

_DESCRIPTION = """\
Ends in one of {count} ways.
"""
WAYS = ["text", "empty"]


class Outcomes(BaseTool):
    name: str = "结果 Outcomes"
    description: str = _DESCRIPTION.format(count=12)
    parameters: dict = {
        "type": "object",
        "properties": {
            "way": {"type": "string", "enum": [*WAYS, "error"], "description": "Which way."},
            "size": {"type": ["integer", "null"], "default": 5},
        },
        "required": ["way"],
        "dependencies": {"text": ["size"]},
    }

    async def execute(self, *, way, size=1):
        if way == "tool error":
            raise ToolError("refused")
        return {
            "text": lambda: repr(size),
            "empty": list,
            "dict": lambda: {"a": True},
            "long": lambda: "x" * 12_000,
            "error": lambda: ToolResult(output="hidden", error="broken"),
            "tutorial": lambda: ToolResult(success=False, content="lost"),
            "not text": lambda: ToolResult(output={"a": 1}),
            "image": lambda: ToolResult(base64_image="AA=="),
            "json": lambda: self.success_response({"城": 1}),
            "bad json": lambda: json.loads("<html>"),
            "failed": lambda: self.fail_response("no"),
            "sum": lambda: (CLIResult(output="a") + ToolResult(output="b", system="c")).replace(system=None),
        }[way]()


class Inherited(Outcomes, Generic[TypeVar("T")]):
    name: str = "inherited"
    description: str = Field(default="Keeps the schema of its parent.")


class NoParameters(BaseTool):
    name: str = "no_parameters"
    description: str = "Is not async, and sends no schema."

    def execute(self, town: str):
        return town


class Computed(Outcomes):
    name: str = "computed"

    def __init__(self):
        super().__init__()
        self.parameters = {"type": "object", "properties": {name: {"type": "string"} for name in ["way"]}}


UPDATED = {"type": "object", "properties": {}, "required": []}
UPDATED["required"].append("way")
ALIASED = {"type": "object", "properties": {}}
properties = ALIASED["properties"]
properties["way"] = {"type": "string"}
HELPED = {"type": "object", "properties": {}}


def add_way(schema):
    schema["properties"].update(way={"type": "string"})


add_way(HELPED)


class ComputedInPlace(Outcomes):
    parameters: dict = UPDATED


class ComputedByAlias(Outcomes):
    parameters: dict = ALIASED


class ComputedByHelper(Outcomes):
    parameters: dict = HELPED


class ComputedOnTheWayOut(Outcomes):
    def to_param(self):
        return {"type": "function", "function": {"name": "other", "description": "Other.", "parameters": None}}
