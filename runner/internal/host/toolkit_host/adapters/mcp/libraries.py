"""What differs between FastMCP and the two versions of the SDK."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Any


def server_class(library: str) -> Any:
    module = import_module(library)
    return getattr(module, "MCPServer", None) or module.FastMCP


async def tools_of(server: Any, library: str) -> list[Any]:
    """Those that it holds itself, without any that it mounts."""
    if library != "fastmcp":
        return list(server._tool_manager.list_tools())
    if hasattr(server, "local_provider"):
        return list(await server.local_provider.list_tools())
    return list((await server._tool_manager.get_tools()).values())  # before FastMCP 3


async def names_offered(server: Any) -> list[str]:
    """With those that it mounts, and without those that are disabled."""
    if hasattr(server, "get_tools"):  # before FastMCP 3
        return [name for name, tool in (await server.get_tools()).items() if tool.enabled]
    options = {"run_middleware": False} if hasattr(server, "local_provider") else {}
    return [tool.name for tool in await server.list_tools(**options)]


def register(server: Any, function: Any, library: str) -> None:
    if library == "fastmcp" and (hasattr(function, "__fastmcp__") or not callable(function)):
        server.add_tool(function)
    else:
        server.tool()(function)


def client_of(server: Any, library: str) -> Any:
    """An async context manager that runs the server's lifespan, and talks to it in memory."""
    if library == "fastmcp":
        return import_module("fastmcp").Client(server, log_handler=_print_message)
    if library == "mcp.server.mcpserver":
        return import_module("mcp").Client(server, logging_callback=_print_message)
    connect = import_module("mcp.shared.memory").create_connected_server_and_client_session
    return connect(server._mcp_server, logging_callback=_print_message)


async def call_tool(client: Any, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    result = await getattr(client, "call_tool_mcp", client.call_tool)(name, arguments)
    answer: dict[str, Any] = result.model_dump(
        by_alias=True, mode="json", exclude_none=True, exclude={"structured_content", "structuredContent"}
    )
    return answer


async def _print_message(message: Any) -> None:
    """What a tool sends with ctx.info and the like belongs in its logs."""
    data = message.data
    print(f"{message.level.upper()}: {data.get('msg', data) if isinstance(data, dict) else data}", file=sys.stderr)
