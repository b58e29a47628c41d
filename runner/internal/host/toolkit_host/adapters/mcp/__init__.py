"""Calls a tool of FastMCP or of the MCP SDK through its own server and a client in memory.

So validation, middleware, transforms, Context and the lifespan are all real.
"""

from __future__ import annotations

import json
import logging
import os
import sys
from dataclasses import dataclass
from typing import Any

from ... import owners
from ...calls import Call
from ...channel import Message
from .. import loading
from ..function_tools import FunctionToolAdapter, Reply, SpiedTool
from ..introspection import loaded_classes
from ..spy import Spy
from . import clients, fallback, listing, lowlevel, made, middleware, servers, versions

# These reach a client in place of a result.
_PROTOCOL_ERRORS = ("mcp.shared.exceptions.McpError", "mcp.shared.exceptions.MCPError")


@dataclass
class _ServedTool:
    found: servers.Found
    name: str
    description: str
    parameters: Message
    # A client gets only the text of an error. This spy, on the library's Tool.run, gets the exception.
    run_spy: Spy
    # Whether its description and parameters are from a client's list.
    is_listed: bool = False


class Mcp(FunctionToolAdapter):
    intended_errors = (
        "fastmcp.exceptions.ToolError",
        "mcp.server.fastmcp.exceptions.ToolError",
        "mcp.server.mcpserver.exceptions.ToolError",
        *_PROTOCOL_ERRORS,
    )

    def adjust(self, root: str, order: Message) -> None:
        for each in (order, *order.get("tools", ())):
            each["recipe"]["library"] = fallback.library_of(root, each)

    def warm(self, root: str, order: Message) -> None:
        library = order["recipe"]["library"]
        loading.import_library(root, order, library)
        if library in sys.modules:
            # FastMCP imports these two, which are most of it, only when they are asked for.
            versions.server_class(library)
            getattr(sys.modules[library], "Client", None)

    def exercise(self, order: Message) -> None:
        library = order["recipe"]["library"]
        if library not in sys.modules:
            return
        handlers, level = logging.root.handlers[:], logging.root.level
        try:
            server = versions.server_class(library)("toolkit")
            if library != versions.LOW_LEVEL:
                versions.register(server, _warm_up_tool, library)
            versions.connect(server, library)
        finally:  # The SDK's server sets logging up, after which the toolkit's own basicConfig would do nothing.
            logging.root.handlers[:] = handlers
            logging.root.setLevel(level)

    def prepare(self, call: Call) -> None:
        super().prepare(call)
        made.watch(call.recipe["library"])
        logging.Logger.filter = _filter_out_library_logs  # type: ignore[method-assign, assignment]

    def list_tools(self, call: Call) -> list[Message]:
        found = servers.whole_server(call)
        definitions = listing.definitions(found.server, call.recipe["library"], call.root)
        listed: list[Message] = servers.run(call, found.entry, definitions)
        return listed

    def load_server(self, call: Call) -> None:
        """Makes the server that all the order's tools are on."""
        # Nothing else shows the author a served tool's traceback.
        logging.Logger.filter = _filter_out_library_chatter  # type: ignore[method-assign, assignment]
        owners.owner.set(owners.SERVER)
        self._found = servers.only_server(call)

    def open_server(self, call: Call) -> list[Message]:
        """Begins its lifespan, and says which function is behind each of its names."""
        from .relay import Relay

        owners.owner.set(owners.SERVER)
        found = self._found
        self._relay = Relay(call, found)
        servers.run(call, found.entry, self._relay.open())
        places: list[Message] = servers.run(call, found.entry, listing.places(found.server, call))
        return places

    def serve(self, call: Call) -> None:
        call.watchdog.stop()
        servers.run(call, self._relay.entry, self._relay.wait())

    def build(self, call: Call) -> SpiedTool:
        library = call.recipe["library"]
        if library == versions.LOW_LEVEL or call.recipe.get("by_name"):
            built = self._build_by_name(call)
        else:
            found, tool, name = servers.find(call)
            spy, run_spy = _spies_on(versions.as_imported(tool, found.server, name))
            built = SpiedTool(_ServedTool(found, name, tool.description or "", tool.parameters, run_spy), spy)
        if library == "fastmcp":
            middleware.note_skipped(call)
        return built

    def _build_by_name(self, call: Call) -> SpiedTool:
        library, name = call.recipe["library"], call.order["model_name"]
        found = servers.whole_server(call)
        offer = servers.run(call, found.entry, listing.offered(found.server, library)).get(name)
        if offer is None and (call.setup["persistent"] or library != versions.LOW_LEVEL):
            raise servers.not_offered(call)
        if offer is None:  # Its handler may still take the call.
            call.note(servers.NOT_REGISTERED)
            offer = {"inputSchema": {"type": "object"}}
        if library == versions.LOW_LEVEL:
            spy, run_spy = lowlevel.spy_on(found.server), Spy([])
        else:
            spy, run_spy = _spies_on(servers.run(call, found.entry, made.tools_behind(found.server, library)).get(name))
        served = _ServedTool(found, name, offer.get("description") or "", offer["inputSchema"], run_spy, is_listed=True)
        return SpiedTool(served, spy)

    def describe(self, built: SpiedTool) -> Message:
        call, tool = Call.current, built.tool
        if tool.is_listed:
            return super().describe(built)
        self._restart_if_stopped(built, call)
        found = built.tool.found
        offered = servers.run(call, found.entry, versions.offered_tools(found.server)).get(tool.name)
        if offered is None and call.setup["persistent"]:
            raise servers.not_offered(call)
        if offered is not None and call.recipe["library"] == "fastmcp":  # A transform may have changed it.
            built.tool.description, built.tool.parameters = offered.description or "", offered.parameters
        return super().describe(built)

    def schema(self, tool: _ServedTool) -> Message:
        return tool.parameters

    def invoke(self, built: SpiedTool, call: Call) -> Message:
        self._restart_if_stopped(built, call)
        return super().invoke(built, call)

    def _restart_if_stopped(self, built: SpiedTool, call: Call) -> None:
        """An earlier call may have ended the entry point, as with sys.exit."""
        entry = built.tool.found.entry
        if entry is not None and entry.has_stopped():
            rebuilt = self.build(call)
            built.tool, built.spy = rebuilt.tool, rebuilt.spy

    def run(self, tool: _ServedTool, call: Call, spy: Spy) -> Any:
        return servers.run(call, tool.found.entry, self._call(tool, call, spy))

    async def _call(self, tool: _ServedTool, call: Call, spy: Spy) -> Reply:
        client = await clients.client_of(tool.found.server, call.recipe["library"])
        if call.order["test"] or call.order["capture"]:
            call.tell({"type": "connected"})  # The requests so far were the lifespan's.
        try:
            with tool.run_spy.watching():
                answer = await versions.call_tool(client, tool.name, call.order["arguments"])
        except Exception as error:
            if spy.error is None and not isinstance(error, loaded_classes(*_PROTOCOL_ERRORS)):
                raise
            answer = {"isError": True, "content": [{"type": "text", "text": str(error)}]}
        blocks = answer.get("content", [])
        texts = [block.get("text", f"[{block.get('mimeType', block['type'])}]") for block in blocks]
        reply = Reply("\n".join(texts), failed=bool(answer.get("isError")))
        if reply.failed:
            self._explain_failure(reply, tool, call, spy)
        if any(block["type"] != "text" for block in blocks):
            reply.details["content"] = blocks
        # Middleware may have changed or removed a part of the result, which must then not get out.
        spy.returned = spy.returned and _was_sent(spy.result, texts)
        return reply

    def is_from_argument_check(self, error: BaseException, tool: _ServedTool, spy: Spy) -> bool:
        """The server's lifespan also comes before the function, and may fail to validate its own settings."""
        return error is tool.run_spy.error and not spy.called

    def _explain_failure(self, reply: Reply, tool: _ServedTool, call: Call, spy: Spy) -> None:
        if spy.error is not None:
            reply.error = spy.error
            # By a setting, by middleware or by default, a server may keep an exception's text from its clients.
            is_passed_on = reply.text == str(spy.error) or reply.text.endswith(f": {spy.error}")
            reply.details["private"] = not is_passed_on
        elif spy.returned:
            result = getattr(spy.result, "root", spy.result)
            if not any(getattr(result, flag, False) for flag in ("isError", "is_error")):
                kind = type(result).__name__
                is_handler = call.recipe["library"] == versions.LOW_LEVEL
                contract = "what a handler may return" if is_handler else "the return hint"
                call.note(f"the tool returned {kind}, and the server refused that; check it against {contract}")
        elif self.validation_error(tool.run_spy.error, tool, spy) is not None:
            reply.reason = reply.text
        elif not tool.run_spy.called and reply.text.startswith("Input validation error: "):
            # The low-level server of SDK 1 checks the JSON Schema first, and has no exception for a failure.
            reply.reason = reply.text


def _spies_on(tool: Any) -> tuple[Spy, Spy]:
    """Returns one on the author's code, and one on the library's around it. A tool may have no function, or be None."""
    original = versions.untransformed(tool)
    on_run = Spy([(type(original), "run")] if original is not None else [])
    return (Spy([(original, "fn")]), on_run) if hasattr(original, "fn") else (on_run, Spy([]))


def _was_sent(result: Any, texts: list[str]) -> bool:
    """Reports whether a server's texts spell a result: as a whole, or item by item as the SDK sends a list."""

    def spells(value: Any, text: str) -> bool:
        try:
            return bool(value == text if isinstance(value, str) else json.loads(json.dumps(value)) == json.loads(text))
        except (TypeError, ValueError):
            return False

    def flatten(value: Any) -> list[Any]:
        if isinstance(value, list | tuple):
            return [leaf for item in value for leaf in flatten(item)]
        return [] if value is None else [value]

    if len(texts) == 1 and spells(result, texts[0]):
        return True
    items = flatten(result)
    return len(items) == len(texts) and all(map(spells, items, texts))


def _warm_up_tool(text: str) -> str:
    """Is registered, and never called."""
    return text


def _filter_out_library_logs(logger: logging.Logger, record: logging.LogRecord) -> Any:
    """The libraries log each request and each failure, which the run shows anyway."""
    package = record.pathname.rpartition("-packages" + os.sep)[2].partition(os.sep)[0]
    return package not in ("mcp", "fastmcp", "docket") and logging.Filterer.filter(logger, record)


def _filter_out_library_chatter(logger: logging.Logger, record: logging.LogRecord) -> Any:
    if record.levelno < logging.WARNING:
        return _filter_out_library_logs(logger, record)
    return logging.Filterer.filter(logger, record)


ADAPTER = Mcp()
