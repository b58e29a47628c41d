"""Keeps servers from starting. An entry point is held where it would serve, and any other start is skipped."""

from __future__ import annotations

import functools
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

from ... import hooks
from ...calls import Call
from . import entry_point


@functools.cache
def intercept() -> None:
    """Patches every library, since a project may start one library's server inside another's."""
    for module in ("fastmcp", "mcp.server.fastmcp", "mcp.server.mcpserver"):
        hooks.on_import(module, _patch_high_level)
    server_class = import_module("mcp.server.lowlevel").Server
    server_class.run = _unless_in_memory(server_class.run)
    for module in ("mcp.server.stdio", "mcp"):
        hooks.on_import(module, lambda loaded: setattr(loaded, "stdio_server", _idle_stdio))
    hooks.on_import("mcp.server.streamable_http_manager", _patch_session_manager)
    hooks.on_import("uvicorn", _patch_uvicorn)


def _patch_high_level(module: Any) -> None:
    server_class = getattr(module, "MCPServer", None) or getattr(module, "FastMCP", None)
    if server_class is None or server_class.run_stdio_async is _serve:
        return
    server_class.run = _unless_skipped(server_class.run)
    for name in dir(server_class):
        # run_async only chooses among the others.
        if name.startswith("run_") and name.endswith("async") and name != "run_async":
            setattr(server_class, name, _serve)


def _is_skipped(entry: entry_point.EntryPoint | None) -> bool:
    """A start on import is skipped, so that the rest of the file runs, unless only the entry point has that file."""
    if entry is not None and (not entry.is_importing or entry.place["on_import"]):
        return False
    note = "the server starts when its file is imported, and that was skipped; put it under a __main__ guard"
    Call.current.note(note)
    return True


def _unless_skipped(run: Any) -> Any:
    @functools.wraps(run)
    def start(*args: Any, **options: Any) -> Any:
        return None if _is_skipped(entry_point.starting()) else run(*args, **options)

    return start


async def _serve(server: Any, *args: Any, **options: Any) -> None:
    entry = entry_point.current()
    if not _is_skipped(entry) and entry is not None:
        await entry.serve(server)


def _unless_in_memory(run: Any) -> Any:
    """The libraries call the low-level run for a client in memory, which is to work. A project calls it to serve."""

    @functools.wraps(run)
    def start(server: Any, *args: Any, **options: Any) -> Any:
        caller = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
        entry = entry_point.starting()
        if entry is None or caller in ("mcp", "fastmcp"):
            return run(server, *args, **options)
        entry.options[id(server)] = args[2] if len(args) > 2 else options.get("initialization_options")
        return entry.serve(server)

    return start


@asynccontextmanager
async def _idle_stdio(*args: Any, **options: Any) -> AsyncIterator[tuple[Any, Any]]:
    """Gives streams with nothing in them. The real ones would take over the worker's standard output."""
    anyio = import_module("anyio")
    (incoming, read), (write, outgoing) = (anyio.create_memory_object_stream(0) for _ in range(2))
    incoming.close()
    with read, write, outgoing:
        yield read, write


def _patch_session_manager(module: Any) -> None:
    """Our client runs the server's lifespan, which the manager of HTTP sessions must then not do as well."""
    run = module.StreamableHTTPSessionManager.run

    @asynccontextmanager
    async def idle() -> AsyncIterator[None]:
        yield

    module.StreamableHTTPSessionManager.run = functools.wraps(run)(
        lambda manager: idle() if entry_point.current() else run(manager)
    )


def run_session_manager(manager: Any) -> Any:
    """Runs a manager that is ours, and so is not to idle."""
    return type(manager).run.__wrapped__(manager)


def _patch_uvicorn(uvicorn: Any) -> None:
    run = uvicorn.run

    def run_in_this_process(*args: Any, **options: Any) -> None:
        run(*args, **options | {"reload": False, "workers": 1})

    async def serve_application(web_server: Any, *args: Any, **options: Any) -> None:
        entry, config = entry_point.current(), web_server.config
        if _is_skipped(entry) or entry is None:
            return
        if not config.loaded:
            config.load()
        # The application's own lifespan may open what the tools use.
        lifespan = config.lifespan_class(config)
        await lifespan.startup()
        if lifespan.should_exit:
            raise SystemExit("the web application's lifespan failed")
        try:
            await entry.serve(None)
        finally:
            await lifespan.shutdown()

    uvicorn.run, uvicorn.Server.serve = _unless_skipped(run_in_this_process), serve_application
