"""Gives each call a fork of one warm process. That holds libraries and none of the author's code, so no state is carried."""

from __future__ import annotations

import atexit
import gc
import importlib
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from . import practice, surroundings
from .channel import Channel, Message
from .network import Network


class Parent:
    def __init__(self, channel: Channel, setup: Message, network: Network) -> None:
        self._channel, self._setup, self._network = channel, setup, network
        # The variables that libraries read while they were imported, and may have kept.
        self._baked_in: set[str] = set()
        self._module_count = 0
        self._environment: dict[str, str] = {}

    def serve(self, warm: Callable[[Message], None]) -> Message | None:
        """Returns the call's setup in each fork, and None in this process when it is told to quit."""
        while (order := self._channel.read()).get("type") != "quit":
            if order.get("type") == "warm":
                warm(order)
                self._channel.send({"type": "ready"})
            elif order.get("type") == "fork":
                self._preload(order["preload"] or [])
                if obstacle := self._obstacle(order["setup"]["environment"]):
                    self._channel.send({"type": obstacle})
                elif self._fork():
                    return self._enter(order["setup"])
        return None

    def _preload(self, names: list[str]) -> None:
        with self._noting_variables():
            for name in names:
                with suppress(Exception, SystemExit):  # The call that needs it will show why.
                    importlib.import_module(name)
        # On macOS a request asks the system for its proxies, which is not safe to do before a fork.
        if names and not self._setup["live"] and not self._setup["allow"] and sys.platform != "darwin":
            practice.practise(self._network)
        # A collection in a fork would copy every page that holds an object.
        gc.freeze()

    @contextmanager
    def _noting_variables(self) -> Iterator[None]:
        variables = type(os.environ)
        read = variables.__getitem__

        def noted(environment: os._Environ[str], name: str) -> str:
            self._baked_in.add(name)
            return read(environment, name)

        variables.__getitem__ = noted  # type: ignore[method-assign]
        try:
            yield
        finally:
            variables.__getitem__ = read  # type: ignore[method-assign]

    def _obstacle(self, environment: dict[str, str]) -> str | None:
        threading = sys.modules.get("threading")
        if threading and threading.active_count() > 1:
            return "threaded"
        own = self._setup["environment"]
        return "stale" if any(own.get(name) != environment.get(name) for name in self._baked_in - _HOMES) else None

    def _fork(self) -> bool:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about threads that C libraries restart by themselves
            child = os.fork()
        if not child:
            os.setpgid(0, 0)
            return True
        self._channel.forget_unread()
        _, status = os.waitpid(child, 0)
        with suppress(OSError):
            os.killpg(child, 9)
        self._channel.end_logs(self._setup["log_marker"])
        self._channel.send({"type": "ended", "status": os.waitstatus_to_exitcode(status)})
        return False

    def _enter(self, setup: Message) -> Message:
        self._channel.send({"type": "forked", "process": os.getpid()})
        # Only the differences, so that what libraries have set stays.
        before, after = self._setup["environment"], setup["environment"]
        for name in before.keys() - after.keys():
            os.environ.pop(name, None)
        os.environ.update(after.items() - before.items())
        atexit._clear()
        if "tempfile" in sys.modules:
            vars(sys.modules["tempfile"])["tempdir"] = None
        self._module_count, self._environment, self._setup = len(sys.modules), dict(os.environ), setup
        return setup

    def leave(self) -> NoReturn:
        """Ends a fork, and names the libraries that the next need not import."""
        try:
            # A tool that sets a variable may need that done before a library loads.
            steady = dict(os.environ) == self._environment
            new = [name for name in surroundings.newest_modules(self._module_count) if self._is_library(name, steady)]
            self._channel.send({"type": "imported", "modules": new})
            atexit._run_exitfuncs()
            surroundings.flush_output()
        finally:
            os._exit(0)

    def _is_library(self, name: str, installed_too: bool) -> bool:
        spec = getattr(sys.modules[name], "__dict__", {}).get("__spec__")
        origin = getattr(spec, "origin", None)
        if not origin or getattr(spec, "name", None) != name:
            return False
        if surroundings.is_installed(origin):
            return installed_too
        return name.partition(".")[0] in sys.stdlib_module_names and not origin.startswith(self._setup["root"] + os.sep)


# Each call has these folders to itself, and a library does no harm with the first one's.
_HOMES = {"HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"}
