"""A worker's life: it is set up, may serve as a fork server, and then answers requests about tools until it quits."""

from __future__ import annotations

import importlib
import os
import sys

from . import adapters, bytecode, dotenv_files, hooks, http_clients, lookups, surroundings
from .calls import Call, UnableError
from .channel import Channel
from .network import Network
from .stacks import Watchdog, describe_exception

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .channel import Message


def serve() -> None:
    channel = Channel()
    setup = channel.read()["params"]
    network = _set_up(channel, setup)
    if not setup["fork_server"]:
        _Worker(channel, network, setup | channel.read()["params"]).serve()
        return
    setup["first_modules"] = set(sys.modules)
    from . import fork_server

    # Only a fork that is to run the toolkit's code comes back from here.
    server = fork_server.ForkServer(channel, setup, network)
    _Worker(channel, network, setup | server.serve()).serve()
    server.exit_status = 0


def _set_up(channel: Channel, setup: Message) -> Network:
    surroundings.set_environment(setup["environment"])
    surroundings.capture_output()
    bytecode.keep_out_of_projects()
    network = Network(channel, setup)
    http_clients.install(network)
    if setup["live"]:
        dotenv_files.watch(channel)
    else:
        dotenv_files.hide()
        lookups.watch()
        hooks.on_import("socket", network.guard_sockets)
    if not setup["live"] and not setup["allow"]:
        hooks.on_import("ssl", http_clients.skip_certificates)
    return network


def _module(name: str) -> Any:
    """Imports a part of the worker that an ordinary call does without."""
    return importlib.import_module(f".{name}", __package__)


class _Worker:
    def __init__(self, channel: Channel, network: Network, setup: Message) -> None:
        self._channel, self._setup = channel, setup
        self._tools: dict[tuple[str, str, str], Any] = {}
        self._watchdog = Watchdog(channel, setup["stack_file"], setup["persistent"])
        if setup["root"] != setup["original_root"]:
            surroundings.import_from_copy(setup["original_root"], setup["root"])
        if setup["shift_clock"]:
            _module("clock").shift()
        if setup["drill"]:
            network.drill = _module("drills").Drill(channel, self._watchdog)
            _module("protect_files").keep_files_outside(setup["root"], setup["scratch"], *setup["allow_write"] or [])
        if setup["read_only_filter"]:
            _module("confinement").make_read_only(setup["read_only_filter"])
        self._owners = _module("owners") if setup["tracks_owners"] else None
        if self._owners:
            self._owners.watch(channel, setup["guarded"])
            channel.expect_bursts()
        channel.max_relayed = setup["max_response"]
        self._import_log = _module("import_log").ImportLog(setup["root"]) if setup["log_imports"] else None

    def serve(self) -> None:
        self._channel.listen(self._watchdog.file)
        while (request := self._next_request())["method"] != "quit":
            order = request["params"]
            if self._owners:
                self._owners.owner.set(request["id"])
            os.chdir(self._setup["root"])
            dotenv_files.report_inherited(self._channel)
            self._watchdog.start(order["timeout"])
            outcome = self._outcome(request["method"], Call(self._setup, order, self._channel, self._watchdog))
            if not self._channel.is_listening():  # The tool forked, and its child has come back here too.
                os._exit(0)
            if self._watchdog.time_to_share() <= 0:
                self._watchdog.stop()
            surroundings.flush_output()
            self._channel.end_logs(self._setup["log_marker"])
            if self._import_log:
                outcome["imports"] = self._import_log.report()
            self._channel.respond_within(self._setup["max_response"], request, outcome | {"unset": lookups.report()})
        self._watchdog.stop()
        for finish in hooks.on_quit:
            finish()

    def _next_request(self) -> Message:
        request = self._channel.request_within(self._watchdog.time_to_share())
        if request is None:
            self._watchdog.stop()
        return request or self._channel.next_request()

    def _outcome(self, method: str, call: Call) -> Message:
        methods = {
            "prepare": self._prepare,
            "register": self._register,
            "list": self._list,
            "describe": self._describe,
            "call": self._call,
            "load": self._load,
            "open": self._open,
            "serve": self._serve,
        }
        try:
            adapter = adapters.for_framework(call.order["framework"])
            adapter.adjust(call.root, call.order)
            return methods[method](call, adapter)
        except UnableError as error:
            return {"type": "unable", "kind": error.kind, "text": str(error), "remedy": error.remedy}
        except BaseException as error:
            return {"type": "raised", "exception": describe_exception(error)}

    def _prepare(self, call: Call, adapter: adapters.Adapter) -> Message:
        adapter.prepare(call)
        return {"type": "ready"}

    def _register(self, call: Call, adapter: adapters.Adapter) -> Message:
        return {"type": "registered", "findings": adapter.register(call)}

    def _list(self, call: Call, adapter: adapters.Adapter) -> Message:
        return {"type": "listed", "definitions": adapter.list_tools(call)}

    def _describe(self, call: Call, adapter: adapters.Adapter) -> Message:
        return {"type": "described", "definition": adapter.describe(self._build(call, adapter, keep=True))}

    def _call(self, call: Call, adapter: adapters.Adapter) -> Message:
        if self._setup["trace"]:
            _module("tracing").install(call)
        tool = self._build(call, adapter, keep=not adapter.builds_for_each_call)
        self._channel.tell({"type": "built"}, can_wait=self._setup["tracks_owners"])
        is_export = "bridge" in call.recipe
        outcome: Message = _module("exported").invoke(adapter, tool, call) if is_export else adapter.invoke(tool, call)
        text = outcome.get("text", "")
        size = len(text) if text.isascii() else len(text.encode(errors="replace"))
        if size > self._setup["max_output"]:
            return {"type": "oversize", "size": size}
        return outcome | {"frames": call.return_place()}

    def _load(self, call: Call, adapter: Any) -> Message:
        adapter.load_server(call)
        return {"type": "ready"}

    def _open(self, call: Call, adapter: Any) -> Message:
        return {"type": "listed", "definitions": adapter.open_server(call)}

    def _serve(self, call: Call, adapter: Any) -> Message:
        adapter.serve(call)
        return {"type": "ready"}

    def _build(self, call: Call, adapter: adapters.Adapter, keep: bool) -> Any:
        """A tool that is kept serves the next request too, so that its constructor runs once."""
        key = call.order["file"], call.order["symbol"], call.order["model_name"]
        tool = self._tools.pop(key) if key in self._tools else adapter.build(call)
        if keep:
            self._tools[key] = tool
        return tool
