"""What differs between FastMCP 2 to 4 and the two versions of the official SDK. A library is a module's name."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Any

from ..introspection import is_older, private


def server_class(library: str) -> Any:
    module = import_module(library)
    return getattr(module, "MCPServer", None) or module.FastMCP


def untransformed(tool: Any) -> Any:
    """Returns the tool that holds the author's function. FastMCP's transforms wrap that one."""
    while hasattr(tool, "parent_tool"):
        tool = tool.parent_tool
    return tool


async def own_tools(server: Any, library: str) -> list[Any]:
    """Returns the tools that a server holds itself, without any that it mounts."""
    if library != "fastmcp":  # The SDK's public list has no functions in it.
        return list(private(server, "_tool_manager", "mcp").list_tools())
    if hasattr(server, "local_provider"):
        return list(await server.local_provider.list_tools())
    # FastMCP 2 lists a mounted server's tools too, as new copies each time or under other names.
    first, second = await server.get_tools(), await server.get_tools()
    return [
        tool for name, tool in first.items() if name == tool.name and untransformed(tool) is untransformed(second[name])
    ]


async def offered_tools(server: Any) -> dict[str, Any]:
    """Returns a server's tools by name: with those that it mounts, and without those that are disabled."""
    if hasattr(server, "get_tools"):  # FastMCP 2
        return {name: tool for name, tool in (await server.get_tools()).items() if tool.enabled}
    options = {"run_middleware": False} if hasattr(server, "local_provider") else {}
    return {tool.name: tool for tool in await server.list_tools(**options)}


def register(server: Any, function: Any, library: str) -> None:
    if library == "fastmcp" and (hasattr(function, "__fastmcp__") or not callable(function)):
        server.add_tool(function)
    else:
        server.tool()(function)


def connect(server: Any, library: str) -> Any:
    """Returns an async context manager that runs the server's lifespan, and gives a client in memory."""
    if library == "fastmcp":
        return import_module("fastmcp").Client(server, log_handler=_print_log_message)
    if library == "mcp.server.mcpserver":
        return import_module("mcp").Client(server, logging_callback=_print_log_message)
    if is_older("mcp", 1, 17):  # Only the low-level server could be connected to.
        server = private(server, "_mcp_server", "mcp")
    memory = import_module("mcp.shared.memory")
    return memory.create_connected_server_and_client_session(server, logging_callback=_print_log_message)


async def call_tool(client: Any, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Returns MCP's result as JSON."""
    result = await getattr(client, "call_tool_mcp", client.call_tool)(name, arguments)
    answer: dict[str, Any] = result.model_dump(
        by_alias=True, mode="json", exclude_none=True, exclude={"structured_content", "structuredContent"}
    )
    return answer


async def _print_log_message(message: Any) -> None:
    """What a tool sends with ctx.info and the like belongs in its logs."""
    data = message.data
    print(f"{message.level.upper()}: {data.get('msg', data) if isinstance(data, dict) else data}", file=sys.stderr)
