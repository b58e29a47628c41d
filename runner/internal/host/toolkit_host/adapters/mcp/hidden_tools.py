"""Keeps tools that a filter has left out from a tool that searches for others or calls them, as FastMCP's own do."""

from __future__ import annotations

from typing import Any


def hide(server: Any, names: frozenset[str]) -> None:
    if hasattr(server, "create_initialization_options") or not hasattr(server, "call_tool"):
        return  # The low-level Server has decorators by these names, and FastMCP 2 has no such calls.
    call_tool, list_tools = server.call_tool, server.list_tools

    async def call_unless_hidden(name: str, *args: Any, **options: Any) -> Any:
        if name in names:
            raise LookupError(f"Unknown tool: {name!r}")
        return await call_tool(name, *args, **options)

    async def list_unless_hidden(*args: Any, **options: Any) -> list[Any]:
        return [tool for tool in await list_tools(*args, **options) if tool.name not in names]

    server.call_tool, server.list_tools = call_unless_hidden, list_unless_hidden
