"""Spies on the call handler of the SDK's low-level Server, which has no object for a tool."""

from __future__ import annotations

import functools
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from ..spy import Spy

# The author's call handler in an attribute that a spy can replace, by the id of its server.
_handlers: dict[int, SimpleNamespace] = {}


def watch(server_class: Any) -> None:
    """Version 1's decorator turns an exception into text, so the spy must get between it and the author's function."""
    make_decorator = getattr(server_class, "call_tool", None)
    if make_decorator is None:
        return

    @functools.wraps(make_decorator)
    def call_tool(server: Any, *args: Any, **options: Any) -> Any:
        decorator = make_decorator(server, *args, **options)

        def register(function: Any) -> Any:
            decorator(_replaceable(server, function))
            return function

        return register

    server_class.call_tool = call_tool


def spy_on(server: Any) -> Spy:
    if id(server) not in _handlers:
        _wrap_request_handler(server)
    return Spy([(_handlers[id(server)], "function")] if id(server) in _handlers else [])


def _wrap_request_handler(server: Any) -> None:
    if hasattr(server, "get_request_handler"):  # version 2
        if entry := server.get_request_handler("tools/call"):
            server.add_request_handler("tools/call", entry.params_type, _replaceable(server, entry.handler))
        return
    request = import_module("mcp.types").CallToolRequest
    if request in server.request_handlers:
        server.request_handlers[request] = _replaceable(server, server.request_handlers[request])


def _replaceable(server: Any, function: Any) -> Any:
    async def awaited(*args: Any) -> Any:
        return await function(*args)

    holder = _handlers[id(server)] = SimpleNamespace(function=awaited)

    async def handler(*args: Any) -> Any:
        return await holder.function(*args)

    return handler
