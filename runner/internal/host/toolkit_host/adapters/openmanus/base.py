"""What a tool imports from app.tool.base, app.tool and app.exceptions."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ConfigDict


class ToolError(Exception):
    def __init__(self, message: str) -> None:
        self.message = message


class OpenManusError(Exception):
    pass


class TokenLimitExceeded(OpenManusError):
    pass


class ToolResult(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    output: Any = None
    error: str | None = None
    base64_image: str | None = None
    system: str | None = None

    def __bool__(self) -> bool:
        return any(value for _, value in self)

    def __str__(self) -> Any:
        # An output that is not text makes str() raise, as it does upstream.
        return f"Error: {self.error}" if self.error else self.output

    def __add__(self, other: "ToolResult") -> "ToolResult":
        if self.base64_image and other.base64_image:
            raise ValueError("Cannot combine tool results")
        pairs = {name: (getattr(self, name), getattr(other, name)) for name in ToolResult.model_fields}
        return ToolResult(
            **{name: ours + theirs if ours and theirs else ours or theirs for name, (ours, theirs) in pairs.items()}
        )

    def replace(self, **changes: Any) -> "ToolResult":
        return type(self)(**self.model_dump() | changes)


class CLIResult(ToolResult):
    pass


class ToolFailure(ToolResult):
    pass


class BaseTool(ABC, BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    name: str
    description: str
    parameters: dict[Any, Any] | None = None

    @abstractmethod
    async def execute(self, **kwargs: Any) -> Any: ...

    async def __call__(self, **kwargs: Any) -> Any:
        return await self.execute(**kwargs)

    def to_param(self) -> dict[str, Any]:
        return {
            "type": "function",
            "function": {key: getattr(self, key) for key in ("name", "description", "parameters")},
        }

    def success_response(self, data: Any) -> ToolResult:
        return ToolResult(output=data if isinstance(data, str) else json.dumps(data, indent=2))

    def fail_response(self, msg: str) -> ToolResult:
        return ToolResult(error=msg)


class ToolCollection:
    """Enough for a file that gathers its tools beside their definitions."""

    def __init__(self, *tools: Any) -> None:
        self.tools, self.tool_map = tools, {tool.name: tool for tool in tools}

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tools)

    def to_params(self) -> list[dict[str, Any]]:
        return [tool.to_param() for tool in self]

    def get_tool(self, name: str) -> Any:
        return self.tool_map.get(name)

    def add_tools(self, *tools: Any) -> "ToolCollection":
        for tool in tools:
            if tool.name not in self.tool_map:
                self.tools, self.tool_map[tool.name] = (*self.tools, tool), tool
        return self

    add_tool = add_tools

    async def execute(self, *, name: str, tool_input: dict[str, Any]) -> Any:
        if name not in self.tool_map:
            return ToolFailure(error=f"Tool {name} is invalid")
        try:
            return await self.tool_map[name](**tool_input)
        except ToolError as error:
            return ToolFailure(error=error.message)
