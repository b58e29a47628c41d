"""The worker's life: one setup, any number of calls, then quit."""

from __future__ import annotations

import os
import sys

from . import hooks, http_clients, loading, plain, surroundings
from .arguments import InvalidArgumentError
from .channel import Channel
from .network import Network
from .stacks import Watchdog, describe_exception

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .channel import Message

_ADAPTERS = {"python": plain.call}


def serve() -> None:
    channel = Channel()
    setup = channel.next_order()
    _prepare(channel, setup)
    watchdog = Watchdog(channel, setup["stack_file"])
    while (order := channel.next_order())["type"] == "call":
        os.chdir(setup["root"])
        watchdog.start(order["timeout"])
        outcome = _call(setup, order, watchdog)
        if channel.in_forked_child():
            os._exit(0)
        watchdog.stop()
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except (AttributeError, OSError, ValueError):  # the tool closed or replaced it
                continue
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


def _call(setup: Message, order: Message, watchdog: Watchdog) -> Message:
    try:
        module = loading.load_module(setup["root"], order["file"], order["import_roots"])
        output, text = _ADAPTERS[order["framework"]](module, order, watchdog)
    except InvalidArgumentError as error:
        return {"type": "invalid", "text": str(error)}
    except BaseException as error:
        return {"type": "raised", "exception": describe_exception(error)}
    size = len(text) if text.isascii() else len(text.encode(errors="replace"))
    if size > setup["max_output"]:
        return {"type": "oversize", "size": size}
    return {"type": "returned", "output": output, "text": text}
