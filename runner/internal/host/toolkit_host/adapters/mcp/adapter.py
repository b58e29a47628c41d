"""Calls a tool through its own server and a client in memory, so that validation, Context and the lifespan are real."""

from __future__ import annotations

import asyncio
import atexit
import logging
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...calls import Call
from ...channel import Message
from .. import loading
from ..building import inline_references
from ..observing import Observer
from . import libraries, servers

# Each server's client stays open, so that its lifespan runs once.
_clients: dict[int, Any] = {}


@dataclass
class _Tool:
    name: str
    description: str
    parameters: Message
    server: Any
    observer: Observer


def warm(root: str, order: Message) -> None:
    library = order["recipe"]["library"]
    loading.import_library(root, order, library)
    if library in sys.modules:
        # They import much of themselves only on first use.
        server = libraries.server_class(library)("toolkit")
        libraries.register(server, _practice, library)
        libraries.client_of(server, library)


def _practice(text: str) -> str:
    """Is registered, and never called."""
    return text


def prepare(call: Call) -> None:
    loading.extend_path(call.root, call.order["file"], call.order["import_roots"])
    servers.watch(call.recipe["library"])
    logging.Logger.filter = _is_not_the_librarys  # type: ignore[method-assign, assignment]


def _is_not_the_librarys(logger: logging.Logger, record: logging.LogRecord) -> Any:
    """They log each request and each failure, which the run shows anyway."""
    package = record.pathname.rpartition("-packages" + os.sep)[2].partition(os.sep)[0]
    return package not in ("mcp", "fastmcp", "docket") and logging.Filterer.filter(logger, record)


def build(call: Call) -> _Tool:
    server, tool, name = servers.find(call)
    if call.order["type"] == "describe" and call.setup["lasting"]:
        offered = call.watchdog.run_on_lasting_loop(libraries.names_offered(server))
        if name not in offered:
            raise servers.not_offered(call)
    observer = Observer(tool.fn)
    tool.fn = observer.wrapper
    return _Tool(name, tool.description or "", tool.parameters, server, observer)


def schema(tool: _Tool) -> Message:
    return inline_references(tool.parameters)


def invoke(tool: _Tool, call: Call) -> Message:
    observer = tool.observer
    observer.forget()
    answer = call.watchdog.run_on_lasting_loop(_ask(tool, call))
    blocks = answer.get("content", [])
    text = "\n".join(
        block["text"] if block["type"] == "text" else f"[{block.get('mimeType', block['type'])}]" for block in blocks
    )
    failed = bool(answer.get("isError"))
    if failed and observer.errors:
        error = observer.errors[-1]
        intended = any(cls.__name__ in ("ToolError", "McpError", "MCPError") for cls in type(error).__mro__)
        return call.raised(error, text, intended) | {"private": getattr(tool.server, "_mask_error_details", False)}
    if failed and not observer.results and "validation error" in text:
        return call.rejected(text, text)
    result = observer.results[-1] if observer.results else text
    if failed and observer.results and not any(getattr(result, flag, False) for flag in ("isError", "is_error")):
        call.note(
            f"the tool returned {type(result).__name__}, and the server refused that; check it against the return hint"
        )
        result = text
    outcome = call.returned(result, text, text, failed)
    return outcome if all(block["type"] == "text" for block in blocks) else outcome | {"content": blocks}


async def _ask(tool: _Tool, call: Call) -> Message:
    if id(tool.server) not in _clients:
        _clients[id(tool.server)] = await _open(libraries.client_of(tool.server, call.recipe["library"]))
    try:
        return await libraries.call_tool(_clients[id(tool.server)], tool.name, call.order["arguments"])
    except Exception as error:
        if not tool.observer.errors and "validation error" not in str(error):
            raise
        # It raised a protocol error, which reaches a client in place of a result.
        return {"isError": True, "content": [{"type": "text", "text": str(error)}]}


async def _open(connection: Any) -> Any:
    """A connection must end in the task that began it, so it gets one of its own."""
    loop = asyncio.get_running_loop()
    opened, closing = loop.create_future(), asyncio.Event()

    async def hold() -> None:
        async with connection as client:
            opened.set_result(client)
            await closing.wait()

    def close() -> None:
        closing.set()
        with suppress(Exception):  # The call is over, and has been reported.
            loop.run_until_complete(holder)

    holder = loop.create_task(hold())
    await asyncio.wait([opened, holder], return_when=asyncio.FIRST_COMPLETED)
    if not opened.done():
        holder.result()
    atexit.register(close)
    return opened.result()
