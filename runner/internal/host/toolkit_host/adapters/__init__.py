"""An adapter knows how one framework loads, describes and calls a tool.

Each framework has a module or package here, named after it, that holds its ADAPTER.
"""

from __future__ import annotations

import importlib
import json

from ..calls import UnableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..calls import Call
    from ..channel import Message


def for_framework(name: str) -> Adapter:
    """Imports only the adapter that is asked for, and none of the framework itself."""
    module = "plain" if name == "python" else name.replace("-", "_")
    adapter: Adapter = importlib.import_module(f".{module}", __package__).ADAPTER
    return adapter


class Adapter:
    """What the worker asks of a framework. A subclass supplies at least build, schema and invoke."""

    # Whether the host constructs the tool anew for each call, so that the worker must not keep it.
    builds_for_each_call = False

    def adjust(self, root: str, order: Message) -> None:
        """Fits an order, which comes from reading the source, to what is installed. It comes before all else."""

    def warm(self, root: str, order: Message) -> None:
        """Imports the framework before any call, and none of the toolkit's code."""

    def exercise(self, order: Message) -> None:
        """Uses the framework once after warm, if it loads much of itself only then. It must leave no state behind."""

    def prepare(self, call: Call) -> None:
        """Sets the framework up. It comes before build and register, and may be repeated."""

    def register(self, call: Call) -> list[Message]:
        """Scans the toolkit as its host does at start-up, and returns what would go wrong."""
        return []

    def build(self, call: Call) -> Any:
        """Imports the tool's file, and returns what describe and invoke take."""
        raise NotImplementedError

    def schema(self, tool: Any) -> Message:
        """Returns the JSON Schema of the tool's arguments."""
        raise NotImplementedError

    def describe(self, tool: Any) -> Message:
        """Returns the tool's name, description and schema, as JSON values."""
        name = getattr(tool, "name", None) or getattr(tool, "__name__", "")
        description = getattr(tool, "description", tool.__doc__) or ""
        schema = json.loads(json.dumps(self.schema(tool), default=str), parse_constant=str)
        return {"name": str(name), "description": str(description), "schema": schema}

    def list_tools(self, call: Call) -> list[Message]:
        """Runs the code in the order's recipe, and describes each tool that it makes, with its file and symbol."""
        problem = f"the framework {call.order['framework']} cannot be asked for the tools that are made at run time"
        raise UnableError("config", f"{problem}\nName each as FILE.py:SYMBOL under tools: in toolkit.yaml.")

    def invoke(self, tool: Any, call: Call) -> Message:
        """Calls the tool with the order's arguments, and returns the outcome."""
        raise NotImplementedError
