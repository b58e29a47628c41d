"""Lists a server's tools as a client is offered them, each with the place of its function in the toolkit."""

from __future__ import annotations

import inspect
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ... import surroundings
from ...calls import Call, UnableError
from ...channel import Message
from . import clients, made, versions

# A server whose cursor never ends would be listed for ever.
_MAX_PAGES = 1000


async def offered(server: Any, library: str) -> dict[str, Message]:
    """Returns MCP's definition of each tool as JSON, by name."""
    client = await clients.client_of(server, library)
    tools: list[Message] = []
    options: Message = {}
    for _ in range(_MAX_PAGES):
        page = await getattr(client, "list_tools_mcp", client.list_tools)(**options)
        answer = page.model_dump(by_alias=True, mode="json")
        tools += answer["tools"]
        if not answer.get("nextCursor"):
            return {tool["name"]: tool for tool in tools}
        options = {"cursor": answer["nextCursor"]}
    raise UnableError("exception", f"the server lists more than {_MAX_PAGES} pages of tools\nCheck its nextCursor.")


async def definitions(server: Any, library: str, root: str) -> list[Message]:
    offers = await offered(server, library)
    behind = await made.tools_behind(server, library)
    return [_definition(offer) | _place(behind.get(name), root) for name, offer in offers.items()]


async def places(server: Any, call: Call) -> list[Message]:
    """Asks for no list, which the server's middleware would take for a client's."""
    behind = await made.tools_behind(server, call.recipe["library"])
    return [{"name": name} | _place(tool, call.root) for name, tool in behind.items()]


def _definition(offer: Message) -> Message:
    annotations = {key: value for key, value in (offer.get("annotations") or {}).items() if value is not None}
    if offer.get("title"):
        annotations.setdefault("title", offer["title"])
    return {
        "name": offer["name"],
        "description": offer.get("description") or "",
        "schema": offer["inputSchema"],
        "annotations": annotations,
        # A library from before output schemas has no such key, and so says nothing of the result.
        "output": (offer["outputSchema"] or {}) if "outputSchema" in offer else None,
    }


def _place(tool: Any, root: str) -> Message:
    function = getattr(versions.untransformed(tool), "fn", None)
    for candidate in reversed(list(wrapped_by(function))):
        path = candidate.__code__.co_filename
        if path.startswith(root + os.sep) and not surroundings.is_installed(path[len(root) :]):
            # A loop may rename the function that it registers, but not its code.
            name = getattr(candidate.__code__, "co_qualname", candidate.__qualname__)
            file = os.path.relpath(path, root).replace(os.sep, "/")
            return {"file": file, "line": _def_line(candidate.__code__), "symbol": name.replace(".<locals>", "")}
    return {"file": "", "line": 0, "symbol": ""}


def wrapped_by(function: Any) -> Iterator[Any]:
    """Yields a function and those that it wraps, from the outside in."""
    seen = set()
    while function is not None and id(function) not in seen:
        seen.add(id(function))
        if inspect.isfunction(function) or inspect.ismethod(function) and hasattr(function, "__code__"):
            yield function
        function = getattr(function, "__wrapped__", None) or getattr(function, "func", None)


def _def_line(code: Any) -> int:
    """A function's own first line is that of its first decorator."""
    with suppress(OSError, StopIteration):
        lines, first = inspect.getsourcelines(code)
        return first + next(i for i, line in enumerate(lines) if line.lstrip().startswith(("def ", "async def ")))
    return int(code.co_firstlineno)
