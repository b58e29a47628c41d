"""Keeps one client open for each server, so that the server's lifespan runs once."""

from __future__ import annotations

import asyncio
import atexit
from contextlib import suppress
from typing import Any

from . import versions

_clients: dict[int, Any] = {}


async def client_of(server: Any, library: str) -> Any:
    if id(server) not in _clients:
        _clients[id(server)] = await _open(versions.connect(server, library))
    return _clients[id(server)]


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
