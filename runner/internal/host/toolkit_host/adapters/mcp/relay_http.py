"""Gives a relayed server the HTTP requests that Go has taken for it."""

from __future__ import annotations

import asyncio
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import Any

from ... import owners
from ...calls import Call
from ...channel import Channel, Message

_INVALID_REQUEST = -32600


def _scope(http: Message) -> Message:
    headers = [(name.lower().encode(), value.encode()) for name, value in http["headers"]]
    scope = {"type": "http", "http_version": "1.1", "scheme": "http", "method": "POST", "headers": headers, "state": {}}
    return scope | {"path": http["path"], "query_string": http["query"].encode(), "client": (http["client"], 0)}


def request_of(http: Message) -> Any:
    """Returns Starlette's request, in which tools look for headers."""
    return import_module("starlette.requests").Request(_scope(http))


@contextmanager
def as_transport(http: Message | None) -> Iterator[None]:
    """Tells FastMCP how a client is connected. It checks a tool's auth over HTTP only."""
    if set_transport := getattr(sys.modules.get("fastmcp.server.context"), "set_transport", None):
        set_transport(http["transport"] if http else "stdio")
    set_request = getattr(sys.modules.get("fastmcp.server.http"), "set_http_request", None)
    with set_request(request_of(http)) if http and set_request else nullcontext():
        yield


def refuse(channel: Channel, sent: Message, reason: str) -> None:
    """Answers a request that the server cannot be given. Go fills in its id."""
    answer = {"jsonrpc": "2.0", "id": None, "error": {"code": _INVALID_REQUEST, "message": reason}}
    about = {"type": "message", "session": sent["session"], "owner": sent["number"], "status": 400}
    channel.relay(about, json.dumps(answer).encode())


class Exchange:
    """A request of revision 2026-07-28. The SDK's own handler checks its headers, and chooses the status."""

    def __init__(self, call: Call, sent: Message) -> None:
        self._channel, self._sent = call.channel, sent
        self._about = {"type": "message", "session": sent["session"], "owner": sent["number"], "status": 200}
        self._body: bytes | None = sent["message"].encode()
        self._ended = asyncio.Event()

    async def run(self, manager: Any) -> None:
        if manager is None:
            refuse(self._channel, self._sent, "Unsupported protocol version. Begin with initialize.")
            return
        owners.owner.set(self._sent["number"])
        await manager.handle_request(_scope(self._sent["http"]), self._receive, self._send)

    def end(self) -> None:
        self._ended.set()

    async def _receive(self) -> Message:
        if self._body is None:
            await self._ended.wait()
            return {"type": "http.disconnect"}
        body, self._body = self._body, None
        return {"type": "http.request", "body": body, "more_body": False}

    async def _send(self, event: Message) -> None:
        """Each piece of the body is one message, bare or as an event."""
        body = event.get("body", b"")
        if event["type"] == "http.response.start":
            self._about["status"] = event["status"]
        elif body.startswith(b"{"):
            self._channel.relay(self._about, body)
        elif body.startswith(b"event:"):
            self._channel.relay(self._about, body.partition(b"data:")[2].strip())
