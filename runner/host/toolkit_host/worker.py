"""The worker's life: one setup, any number of calls, then quit."""

from __future__ import annotations

import importlib
import json
import os
import sys

from . import hooks, http_clients, plain, surroundings
from .arguments import InvalidArgumentError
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
    setup = channel.next_order()
    _prepare(channel, setup)
    watchdog = Watchdog(channel, setup["stack_file"])
    described: list[Any] = []
    while (order := channel.next_order())["type"] != "quit":
        os.chdir(setup["root"])
        watchdog.start(order["timeout"])
        outcome = _obey(Call(setup, order, channel, watchdog), described)
        if channel.in_forked_child():
            os._exit(0)
        watchdog.stop()
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except (AttributeError, OSError, ValueError):  # the tool closed or replaced it
                continue
        if outcome["type"] not in ("ready", "described"):
            channel.end_logs(setup["log_marker"])
        channel.send(outcome)


def _prepare(channel: Channel, setup: Message) -> None:
    surroundings.set_environment(setup["environment"])
    surroundings.capture_output()
    surroundings.keep_bytecode_out_of(setup["root"])
    network = Network(channel, setup["live"], setup["allow"])
    http_clients.install(network)
    if not setup["live"]:
        surroundings.hide_dotenv_files()
        hooks.on_import("socket", network.guard_sockets)


def _adapter(framework: str) -> Any:
    """An adapter has build(call) and invoke(tool, call). One for a framework adds prepare(call) and schema(tool)."""
    if framework == "python":
        return plain
    return importlib.import_module(f".{framework}.adapter", __package__)


def _obey(call: Call, described: list[Any]) -> Message:
    """A tool that was built to be described also serves the next call, so that its constructor runs once."""
    try:
        adapter = _adapter(call.order["framework"])
        if call.order["type"] == "prepare":
            adapter.prepare(call)
            return {"type": "ready"}
        tool = described.pop() if described else adapter.build(call)
        if call.order["type"] == "describe":
            described.append(tool)
            schema = json.loads(json.dumps(adapter.schema(tool), default=str), parse_constant=str)
            return {"type": "described", "output": schema}
        outcome: Message = adapter.invoke(tool, call)
    except InvalidArgumentError as error:
        return {"type": "invalid", "text": str(error)}
    except UnableError as error:
        return {"type": "unable", "kind": error.kind, "text": str(error)}
    except BaseException as error:
        return {"type": "raised", "exception": describe_exception(error)}
    text = outcome.get("text", "")
    size = len(text) if text.isascii() else len(text.encode(errors="replace"))
    return {"type": "oversize", "size": size} if size > call.setup["max_output"] else outcome
