"""What differs between FastMCP 2 to 4 and the two versions of the official SDK. A library is a module's name."""

from __future__ import annotations

import asyncio
import functools
import os
import sys
import traceback
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any, ParamSpec, TypeVar

from ...calls import UnableError
from ..introspection import installed_version, is_older, private

LOW_LEVEL = "mcp.server.lowlevel"
# The oldest release of each package that tools can be called through.
_OLDEST = {"fastmcp": (2, 3), "mcp": (1, 2)}

_P = ParamSpec("_P")
_T = TypeVar("_T")


def package_of(library: str) -> str:
    return library.partition(".")[0]


def check_supported(library: str) -> None:
    """Call this before importing the library, since a release that is too old may not import at all."""
    package = package_of(library)
    major, minor = _OLDEST[package]
    if is_older(package, major, minor):
        raise UnableError(
            "environment",
            f"{package} {installed_version(package)} is installed, and toolkit runs tools on {major}.{minor} or newer\n"
            f'Require "{package}>={major}.{minor},<{major + 1}" and update any lock file, '
            "or give the server's own command to --mcp.",
        )


def server_class(library: str) -> Any:
    check_supported(library)
    module = _import(library)
    return module.Server if library == LOW_LEVEL else getattr(module, "MCPServer", None) or module.FastMCP


def _import(library: str) -> Any:
    """An old release often fails with the newest of its dependencies, which is no fault of the tool."""
    try:
        return import_module(library)
    except ModuleNotFoundError:
        raise
    except Exception as error:
        if "-packages" + os.sep not in _last_file(error):
            raise  # A file of the toolkit has taken a library's name.
        package = package_of(library)
        raise UnableError(
            "environment",
            f"{package} {installed_version(package)} cannot be imported: {type(error).__name__}: {error}\n"
            f"It has pydantic {installed_version('pydantic')}, which may be too new for it. "
            f"Require a newer {package}, or lock its dependencies to versions of its own time.",
        ) from None


def _last_file(error: BaseException) -> str:
    return traceback.extract_tb(error.__traceback__)[-1].filename


def _names_version(function: Callable[_P, Coroutine[Any, Any, _T]]) -> Callable[_P, Coroutine[Any, Any, _T]]:
    """Blames the library's version, and not the tool, when it lacks a call that this file makes."""

    @functools.wraps(function)
    async def explained(*args: _P.args, **options: _P.kwargs) -> _T:
        try:
            return await function(*args, **options)
        except (AttributeError, TypeError) as error:
            if _last_file(error) != __file__:
                raise
            package = "fastmcp" if "fastmcp" in sys.modules else "mcp"
            version = installed_version(package)
            raise UnableError(
                "environment",
                f"toolkit cannot call tools through {package} {version}: {error}\n"
                f'Update toolkit, or install another version of the package, as with "{package}!={version}".',
            ) from None

    return explained


def untransformed(tool: Any) -> Any:
    """Returns the tool that holds the author's function. FastMCP's transforms wrap that one."""
    while hasattr(tool, "parent_tool"):
        tool = tool.parent_tool
    return tool


@_names_version
async def own_tools(server: Any, library: str) -> list[Any]:
    """Returns the tools that a server holds itself, without any that it mounts."""
    if library != "fastmcp":  # The SDK's public list has no functions in it.
        return list(private(server, "_tool_manager", "mcp").list_tools())
    if hasattr(server, "local_provider"):
        return list(await server.local_provider.list_tools())
    # FastMCP 2's public list has a mounted server's tools too, and an imported server's under other names.
    held = private(private(server, "_tool_manager", "fastmcp"), "_tools", "fastmcp")
    own = {id(untransformed(tool)) for name, tool in held.items() if name == tool.name}
    return [tool for tool in (await server.get_tools()).values() if id(untransformed(tool)) in own]


def as_imported(tool: Any, server: Any, name: str) -> Any:
    """Returns the object that a server runs for another's tool. From 2.9, FastMCP's import_server makes a copy."""
    copy: Any = getattr(getattr(server, "_tool_manager", None), "_tools", {}).get(name)
    return copy if hasattr(copy, "fn") and copy.fn is getattr(tool, "fn", None) else tool


@_names_version
async def offered_tools(server: Any) -> dict[str, Any]:
    """Returns a server's tools by name: with those that it mounts, and without those that are disabled."""
    if hasattr(server, "get_tools"):  # FastMCP 2, which can disable a tool from 2.8
        return {name: tool for name, tool in (await server.get_tools()).items() if getattr(tool, "enabled", True)}
    options = {"run_middleware": False} if hasattr(server, "local_provider") else {}
    return {tool.name: tool for tool in await server.list_tools(**options)}


def register(server: Any, function: Any, library: str) -> None:
    if library == "fastmcp" and (hasattr(function, "__fastmcp__") or not callable(function)):
        server.add_tool(function)
    else:
        server.tool()(function)


def low_level_of(server: Any) -> Any:
    """Returns the SDK's Server that speaks the protocol for a server of any library."""
    if hasattr(server, "create_initialization_options"):
        return server
    package = "fastmcp" if "fastmcp" in sys.modules else "mcp"
    return getattr(server, "_lowlevel_server", None) or private(server, "_mcp_server", package)


def stdio_options(server: Any) -> Any:
    """Returns what a server tells a client on stdio about itself, or None if that is what it tells any."""
    if not hasattr(server, "mount") or is_older("fastmcp", 2, 4) or not is_older("fastmcp", 4, 0):
        return None
    changes = import_module(LOW_LEVEL).NotificationOptions(tools_changed=True)
    return low_level_of(server).create_initialization_options(notification_options=changes)


def has_own_auth(server: Any) -> bool:
    return bool(server.auth if hasattr(server, "auth") else getattr(getattr(server, "settings", None), "auth", None))


def connect(server: Any, library: str) -> Any:
    """Returns an async context manager that runs the server's lifespan, and gives a client in memory."""
    if library == "fastmcp":
        return import_module("fastmcp").Client(server, log_handler=_print_log_message)
    if library == "mcp.server.mcpserver" or library == LOW_LEVEL and not is_older("mcp", 2, 0):
        return import_module("mcp").Client(server, logging_callback=_print_log_message, log_level="debug")
    if is_older("mcp", 1, 17) and library != LOW_LEVEL:  # Only the low-level server could be connected to.
        server = private(server, "_mcp_server", "mcp")
    if is_older("mcp", 1, 6):
        return _connect_and_drain(server)
    memory = import_module("mcp.shared.memory")
    return memory.create_connected_server_and_client_session(server, logging_callback=_print_log_message)


@asynccontextmanager
async def _connect_and_drain(server: Any) -> AsyncIterator[Any]:
    """Before 1.6 the SDK's client stalls until each notification is taken from it."""

    async def drain(session: Any) -> None:
        async for message in session.incoming_messages:
            notification = getattr(message, "root", None)
            if getattr(notification, "method", "") == "notifications/message":
                await _print_log_message(message.root.params)

    async with import_module("mcp.shared.memory").create_connected_server_and_client_session(server) as session:
        draining = asyncio.create_task(drain(session))
        try:
            yield session
        finally:
            draining.cancel()


@_names_version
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
