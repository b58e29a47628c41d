"""One client's connection to a relayed server. It is both of the streams that the SDK's Server.run takes."""

from __future__ import annotations

import asyncio
import contextvars
import sys
from importlib import import_module
from typing import Any

from ... import owners
from ...calls import Call
from ...channel import Message
from ..introspection import is_older
from . import relay_http

_session: contextvars.ContextVar[Session] = contextvars.ContextVar("session")


def current_request() -> int:
    """Version 1 of the SDK does not hand a message's context variables to its handler, but has one of its own."""
    request = sys.modules["mcp.server.lowlevel.server"].request_ctx.get(None)
    session = _session.get(None)
    return session.numbers.get(request.request_id, 0) if request and session else 0


class Session:
    def __init__(self, call: Call, number: int, is_version_1: bool) -> None:
        self._channel, self._number, self._is_version_1 = call.channel, number, is_version_1
        self._types = import_module("mcp.types")
        # Before 1.8 the streams held bare messages.
        self._envelopes = None if is_version_1 and is_older("mcp", 1, 8) else import_module("mcp.shared.message")
        self._incoming: asyncio.Queue[tuple[Any, int] | None] = asyncio.Queue()
        # Go's number for each request that is under way, by its id.
        self.numbers: dict[Any, int] = {}
        # Version 2 runs a message's handler in this.
        self.last_context: contextvars.Context | None = None

    async def run(self, server: Any, options: Any) -> None:
        _session.set(self)
        await server.run(self, self, options or server.create_initialization_options())

    def put(self, sent: Message) -> None:
        try:
            if self._is_version_1:
                message = self._types.JSONRPCMessage.model_validate_json(sent["message"])
            else:
                message = self._types.jsonrpc_message_adapter.validate_json(sent["message"], by_name=False)
        except ValueError as error:
            relay_http.refuse(self._channel, sent, f"Invalid request: {error}")
            return
        content = getattr(message, "root", message)
        if sent["number"]:
            self.numbers[content.id] = sent["number"]
        elif getattr(content, "method", "") == "notifications/cancelled":
            self.numbers.pop(content.params["requestId"], None)  # Go passes on only those that name a request.
        if self._envelopes:
            message = self._envelopes.SessionMessage(message, self._metadata(sent))
        self._incoming.put_nowait((message, sent["number"]))

    def end(self) -> None:
        self._incoming.put_nowait(None)

    def _metadata(self, sent: Message) -> Any:
        if not sent["http"] or self._envelopes is None:
            return None

        async def close_stream() -> None:
            self._channel.relay({"type": "pause", "session": self._number, "owner": sent["number"]})

        metadata = self._envelopes.ServerMessageMetadata()
        metadata.request_context, metadata.close_sse_stream = relay_http.request_of(sent["http"]), close_stream
        return metadata

    async def send(self, outgoing: Any) -> None:
        message = outgoing.message if self._envelopes else outgoing
        content = getattr(message, "root", message)
        related = getattr(getattr(outgoing, "metadata", None), "related_request_id", None)
        if not hasattr(content, "method"):
            owner = self.numbers.pop(content.id, 0)
        else:
            owner = self.numbers.get(related) or self._channel.owner()
        text = message.model_dump_json(
            by_alias=True, exclude_none=self._is_version_1, exclude_unset=not self._is_version_1
        )
        self._channel.relay({"type": "message", "session": self._number, "owner": owner}, text.encode())
        await asyncio.sleep(0)  # A tool that sends in a loop must let others run, and hear that it is cancelled.

    async def __anext__(self) -> Any:
        taken = await self._incoming.get()
        if taken is None:
            raise StopAsyncIteration
        if not self._is_version_1:
            self.last_context = contextvars.copy_context()
            self.last_context.run(owners.owner.set, taken[1] or owners.SERVER)
        return taken[0]

    def __aiter__(self) -> Session:
        return self

    async def __aenter__(self) -> Session:
        return self

    async def __aexit__(self, *_: object) -> None:
        pass

    async def aclose(self) -> None:
        pass
