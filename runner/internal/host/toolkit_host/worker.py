"""The worker's life: one setup, then orders until it quits. A warm worker forks, and each fork takes one call's orders."""

from __future__ import annotations

import importlib
import os

from . import adapters, hooks, http_clients, surroundings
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
    setup = channel.read()
    network = _prepare(channel, setup)
    if not setup["forks"]:
        _take_orders(channel, setup, network)
        return
    from . import forking

    importlib.import_module(".reuse", __package__)
    parent = forking.Parent(channel, setup, network)
    surroundings.cache_own_code_in(setup["scratch"])
    if own := parent.serve(lambda order: _warm(setup, order)):
        try:
            surroundings.keep_bytecode_out_of(own["root"])
            _take_orders(channel, own, network)
        finally:
            parent.leave()


def _prepare(channel: Channel, setup: Message) -> Network:
    surroundings.set_environment(setup["environment"])
    surroundings.capture_output()
    surroundings.keep_bytecode_out_of(setup["root"])
    network = Network(channel, setup)
    http_clients.install(network)
    if not setup["live"]:
        surroundings.hide_dotenv_files()
        hooks.on_import("socket", network.guard_sockets)
    if not setup["live"] and not setup["allow"]:
        hooks.on_import("ssl", http_clients.skip_certificates)
    return network


def _warm(setup: Message, order: Message) -> None:
    try:
        adapters.for_framework(order["framework"]).warm(setup["root"], order)
    except Exception:  # The call meets it again, and reports it.
        return


def _take_orders(channel: Channel, setup: Message, network: Network) -> None:
    channel.listen()
    watchdog = Watchdog(channel, setup["stack_file"], setup["lasting"])
    if setup["rehearsal"]:
        network.rehearsal = importlib.import_module(".rehearsal", __package__).Rehearsal(channel, watchdog)
        importlib.import_module(".keeping", __package__).keep_files_outside(setup["root"], setup["scratch"])
    built: dict[tuple[str, str], Any] = {}
    traces = importlib.import_module(".reuse", __package__).Traces(setup["root"]) if setup["reusable"] else None
    while (order := channel.next_order())["type"] not in ("quit", "leave"):
        if order["type"] == "wipe":
            built.clear()
            if not traces or not traces.wipe():
                return
            channel.end_logs(setup["log_marker"])
            channel.send({"type": "wiped"})
            continue
        os.chdir(setup["root"])
        watchdog.start(order["timeout"])
        outcome = _obey(Call(setup, order, channel, watchdog), built)
        if not channel.is_listening():
            os._exit(0)
        watchdog.stop()
        surroundings.flush_output()
        if not setup["forks"] and outcome["type"] != "ready" and (outcome["type"] != "described" or order["last"]):
            channel.end_logs(setup["log_marker"])
        channel.send(outcome)


def _obey(call: Call, built: dict[tuple[str, str], Any]) -> Message:
    """A tool that was built to be described also serves the next call, so that its constructor runs once.

    A lasting worker keeps it for every call, unless its host would construct it anew.
    """
    try:
        adapter = adapters.for_framework(call.order["framework"])
        if call.order["type"] == "prepare":
            adapter.prepare(call)
            return {"type": "ready"}
        if call.order["type"] == "register":
            return {"type": "registered", "findings": adapter.register(call)}
        if call.setup["trace"]:
            importlib.import_module(".tracing", __package__).install(call)
        key = call.order["file"], call.order["symbol"]
        tool = built.pop(key) if key in built else adapter.build(call)
        if call.order["type"] == "describe" or call.setup["lasting"] and not adapter.builds_for_each_call:
            built[key] = tool
        if call.order["type"] == "describe":
            return _describe(tool, adapter)
        if not call.setup["served"]:
            call.tell({"type": "built"})
        outcome: Message = adapter.invoke(tool, call)
    except UnableError as error:
        return {"type": "unable", "kind": error.kind, "text": str(error)}
    except BaseException as error:
        return {"type": "raised", "exception": describe_exception(error)}
    text = outcome.get("text", "")
    size = len(text) if text.isascii() else len(text.encode(errors="replace"))
    if size > call.setup["max_output"]:
        return {"type": "oversize", "size": size}
    return outcome | {"frames": call.return_place()}


def _describe(tool: Any, adapter: adapters.Adapter) -> Message:
    described = adapter.describe(tool)
    return {
        "type": "described",
        "output": described["schema"],
        "name": described["name"],
        "text": described["description"],
    }
