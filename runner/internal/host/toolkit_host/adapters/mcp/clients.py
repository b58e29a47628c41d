"""Keeps one client open for each server, so that the server's lifespan runs once."""

from __future__ import annotations

import asyncio
import atexit
from contextlib import suppress
from typing import Any

from . import versions

# By loop and server, since a client works only on the loop that opened it.
_clients: dict[tuple[Any, int], Any] = {}
# The task that holds each connection open, and the event that ends it.
_holders: list[tuple[asyncio.Task[None], asyncio.Event]] = []


async def client_of(server: Any, library: str) -> Any:
    key = asyncio.get_running_loop(), id(server)
    if key not in _clients:
        _clients[key] = await _open(versions.connect(server, library))
    return _clients[key]


async def close_all() -> None:
    """Ends the connections of the running loop, and so the lifespans of their servers."""
    for holder, closing in _holders:
        if holder.get_loop() is asyncio.get_running_loop() and not holder.done():
            closing.set()
            with suppress(Exception):  # The call is over, and has been reported.
                await holder


async def _open(connection: Any) -> Any:
    """A connection must end in the task that began it, so it gets one of its own."""
    loop = asyncio.get_running_loop()
    opened, closing = loop.create_future(), asyncio.Event()

    async def hold() -> None:
        async with connection as client:
            opened.set_result(client)
            await closing.wait()

    def close() -> None:
        if not holder.done() and not loop.is_running():
            loop.run_until_complete(close_all())

    holder = loop.create_task(hold())
    await asyncio.wait([opened, holder], return_when=asyncio.FIRST_COMPLETED)
    if not opened.done():
        holder.result()
    _holders.append((holder, closing))
    atexit.register(close)
    return opened.result()
