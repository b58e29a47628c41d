"""Runs a toolkit's own server for "toolkit serve", and passes its messages to and from Go as they are."""

from __future__ import annotations

import asyncio
import json
import sys
import traceback
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from contextvars import Context, copy_context
from functools import partial
from importlib import import_module
from typing import Any

from ... import owners
from ...calls import Call
from ...channel import Message
from ..introspection import is_older
from . import hidden_tools, relay_http, transports, versions
from .relay_session import Session, current_request
from .servers import Found

# A busy loop is never idle. One that has turned this often is not blocked either.
_ENOUGH_TURNS = 50


class Relay:
    def __init__(self, call: Call, found: Found) -> None:
        self.entry, self._call, self._server = found.entry, call, found.server
        self._low_level = versions.low_level_of(found.server)
        self._options = self.entry.options.get(id(self._low_level)) if self.entry else None
        self._is_version_1 = is_older("mcp", 2, 0)
        self._manager: Any = None
        self._sessions: dict[int, Session | relay_http.Exchange] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._stopping = asyncio.Event()
        self._exit: BaseException | None = None

    async def open(self) -> None:
        """Returns once the server's lifespan has begun. That must end in the task that began it."""
        opened = asyncio.get_running_loop().create_future()
        self._holder = asyncio.create_task(self._hold(opened))
        await asyncio.wait([opened, self._holder], return_when=asyncio.FIRST_COMPLETED)
        if not opened.done():
            self._holder.result()

    async def wait(self) -> None:
        await self._holder
        if self._exit:
            raise self._exit

    async def _hold(self, opened: asyncio.Future[None]) -> None:
        async with AsyncExitStack() as stack:
            if hasattr(self._server, "_lifespan_manager"):  # FastMCP, from 2.13
                await stack.enter_async_context(self._server._lifespan_manager())
            if self._is_version_1:  # Its lifespan runs for each session.
                self._call.channel.owner = lambda: current_request() or owners.owner.get()
            else:
                await self._share_lifespan(stack)
            self._call.channel.on_relayed = partial(self._hand_over, asyncio.get_running_loop(), copy_context())
            opened.set_result(None)
            await self._stopping.wait()
            for session in self._sessions.values():
                session.end()
            await asyncio.gather(*self._tasks)

    async def _share_lifespan(self, stack: AsyncExitStack) -> None:
        """Version 2 runs the lifespan once for all its clients over HTTP."""
        state = await stack.enter_async_context(self._low_level.lifespan(self._low_level))

        @asynccontextmanager
        async def begun(_: Any) -> AsyncIterator[Any]:
            yield state

        self._low_level.lifespan = begun
        self._manager = import_module("mcp.server.streamable_http_manager").StreamableHTTPSessionManager(
            self._low_level
        )
        await stack.enter_async_context(transports.run_session_manager(self._manager))

    def _hand_over(self, loop: asyncio.AbstractEventLoop, context: Context, sent: Message) -> None:
        with suppress(RuntimeError):  # The loop has closed, and Go is about to hear that the server has ended.
            loop.call_soon_threadsafe(self._take, sent, context=context)

    def _take(self, sent: Message) -> None:
        kind, number = sent["kind"], sent["session"]
        if kind == "stop":
            self._stopping.set()
        elif kind == "hide":
            hidden_tools.hide(self._server, frozenset(json.loads(sent["message"])))
        elif kind == "probe":
            self._answer_probe(sent["number"], _ENOUGH_TURNS)
        elif kind == "end":
            if number in self._sessions:
                self._sessions.pop(number).end()
        elif kind == "exchange":
            exchange = self._sessions[number] = relay_http.Exchange(self._call, sent)
            self._start(exchange, sent, exchange.run(self._manager))
        else:
            session = self._sessions.get(number)
            if not isinstance(session, Session):
                session = self._sessions[number] = Session(self._call, number, self._is_version_1)
                options = self._options or (None if sent["http"] else versions.stdio_options(self._server))
                self._start(session, sent, session.run(self._low_level, options))
            session.put(sent)

    def _answer_probe(self, number: int, turns: int) -> None:
        """Go asks whether the calls that it has sent leave the loop free. They must first get as far as they can."""
        loop = asyncio.get_running_loop()
        if turns and getattr(loop, "_ready", True):
            loop.call_soon(self._answer_probe, number, turns - 1)
        else:
            self._call.channel.relay({"type": "free", "owner": number})

    def _start(self, session: Session | relay_http.Exchange, first: Message, work: Coroutine[Any, Any, None]) -> None:
        async def run() -> None:
            try:
                with relay_http.as_transport(first["http"]):
                    await work
            except (asyncio.CancelledError, GeneratorExit, SystemExit):
                raise
            except Exception as error:
                # An old SDK ends a session at a request that it does not know, as a lifespan that raises does.
                traceback.print_exception(error, file=sys.stderr)
            except BaseException as error:  # A tool's sys.exit, inside a group of exceptions, ends the whole server.
                self._exit = error
                self._stopping.set()
                return
            if self._sessions.get(first["session"]) is session:
                del self._sessions[first["session"]]
                self._call.channel.relay({"type": "ended", "session": first["session"]})

        if first["http"] and versions.has_own_auth(self._server):
            self._call.note("the server's own auth does not apply behind toolkit serve; demand a token with --token")
        task = asyncio.create_task(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
