"""An adapter knows how one framework loads, describes and calls a tool."""

from __future__ import annotations

import importlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..calls import Call
    from ..channel import Message


def for_framework(name: str) -> Adapter:
    """Imports only the adapter that is asked for, and none of the framework itself."""
    return Adapter(importlib.import_module(".plain" if name == "python" else f".{name}.adapter", __package__))


class Adapter:
    """What the worker asks of a framework."""

    def __init__(self, module: Any) -> None:
        self._module = module
        # Whether the host constructs the tool anew for each call, so that the worker must not keep it.
        self.builds_for_each_call = hasattr(module, "BUILDS_FOR_EACH_CALL")

    def warm(self, root: str, order: Message) -> None:
        """Imports the framework before any call, and none of the toolkit's code."""
        if hasattr(self._module, "warm"):
            self._module.warm(root, order)

    def prepare(self, call: Call) -> None:
        """Sets the framework up. It comes before build and register, and may be repeated."""
        if hasattr(self._module, "prepare"):
            self._module.prepare(call)

    def register(self, call: Call) -> list[Message]:
        """Scans the toolkit as its host does at start-up, and returns what would go wrong."""
        return self._module.register(call) if hasattr(self._module, "register") else []

    def build(self, call: Call) -> Any:
        """Imports the tool's file, and returns what describe and invoke take."""
        return self._module.build(call)

    def describe(self, tool: Any) -> Message:
        """Returns the tool's name, description and schema, as JSON values."""
        import json

        name = getattr(tool, "name", None) or getattr(tool, "__name__", "")
        description = getattr(tool, "description", tool.__doc__) or ""
        schema = json.loads(json.dumps(self._module.schema(tool), default=str), parse_constant=str)
        return {"name": str(name), "description": str(description), "schema": schema}

    def invoke(self, tool: Any, call: Call) -> Message:
        """Calls the tool with the order's arguments, and returns the outcome."""
        outcome: Message = self._module.invoke(tool, call)
        return outcome
