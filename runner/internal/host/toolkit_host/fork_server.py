"""Imports libraries once, and forks for each call. It never runs the toolkit's code, so a fork starts with no state."""

from __future__ import annotations

import _socket
import array
import atexit
import gc
import importlib
import io
import os
import sys
import warnings
from contextlib import suppress
from typing import Any, NoReturn

from . import adapters, bytecode, surroundings, warm_up
from .channel import Channel, Message
from .network import Network

_BUFFERED_FILES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


class ForkServer:
    def __init__(self, channel: Channel, setup: Message, network: Network) -> None:
        self._channel, self._setup, self._network = channel, setup, network
        # The descriptors that came with the last message: the next fork's input, output and logs, or a ruleset.
        self._descriptors = array.array("i")
        self._socket = _socket.socket(fileno=channel.input)
        channel.receive = self._receive
        # It stays 1 if the worker's own code fails.
        self.exit_status = 1
        self._module_count = 0
        atexit.register(self._exit_fork)  # The first handler to be registered is the last to run.
        # A resident worker's server only imports. Whatever else it did would have to leave no trace in a run.
        self._exercises = not setup["resident"]
        if self._exercises:
            bytecode.cache_own_code_in(setup["scratch"])
        importlib.import_module(".import_log", __package__)
        self._confinement: Any = None
        with suppress(ImportError):  # Python may lack ctypes.
            self._confinement = importlib.import_module(".confinement", __package__)
        self._sought: set[str] = set()
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object) -> None:
        """Python asks each finder about each new import. This one only takes note."""
        self._sought.add(name)

    def serve(self) -> Message:
        """Answers requests until this process is told to start taking calls, and returns how it is to take them."""
        methods = {"warm": self._warm, "preload": self._preload, "fork": self._fork, "reap": self._reap}
        while (request := self._channel.read())["method"] in methods:
            result = methods[request["method"]](request["params"])
            if result is not None:
                self._channel.respond(request, result)
        if request["method"] == "quit":
            os._exit(0)
        sys.meta_path.remove(self)
        for ruleset in self._descriptors:
            self._confinement.limit_writes(ruleset)
        self._module_count = len(sys.modules)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed()  # Python does this for its own random in a fork.
        start: Message = request["params"]
        return start

    def _receive(self, size: int) -> bytes:
        self._socket.setblocking(True)  # whatever default timeout a library has set
        data, attachments, _, _ = self._socket.recvmsg(size, _socket.CMSG_SPACE(3 * self._descriptors.itemsize))
        for _, _, numbers in attachments:
            self._descriptors.frombytes(numbers)
        return data

    def _warm(self, order: Message) -> Message:
        before = self._traces()
        with suppress(Exception, SystemExit):  # The call meets it again, and reports it.
            adapter = adapters.for_framework(order["framework"])
            adapter.adjust(self._setup["original_root"], order)
            adapter.warm(self._setup["original_root"], order)
            if self._exercises:
                adapter.exercise(order)
        return self._finish_importing(fit=self._traces() == before)

    def _preload(self, params: Message) -> Message:
        os.chdir(params["root"])
        before = self._traces()
        try:
            for name in params["modules"]:
                importlib.import_module(name)
        except BaseException:  # It may need the toolkit around it, so each call will import it.
            return self._finish_importing(fit=False)
        fit = self._traces() == before
        # On macOS a request asks the system for its proxies, which is not safe to do before a fork.
        if self._exercises and not self._setup["live"] and not self._setup["allow"] and sys.platform != "darwin":
            warm_up.make_requests(self._network)
        return self._finish_importing(fit)

    def _traces(self) -> tuple[int, int]:
        """Counts requests and open files. If an import adds one, each call must have its own."""
        return self._channel.events, len(os.listdir("/dev/fd"))

    def _finish_importing(self, fit: bool) -> Message:
        """Says whether a fork would be as good as a new process. It would lack any thread that a library started."""
        threading = sys.modules.get("threading")
        gc.freeze()  # A collection in a fork would copy every page that holds an object.
        surroundings.flush_output()
        self._channel.end_logs(self._setup["log_marker"])
        fit = fit and not (threading and threading.active_count() > 1)
        return {
            "fit": fit and bool(self._confinement or not self._setup["guarded"]),
            "names": [name for name in sys.modules if "." not in name and name not in self._setup["first_modules"]],
            "missed": [name for name in self._sought if "." not in name and name not in sys.modules],
        }

    def _fork(self, params: Message) -> Message | None:
        """Returns None in the fork, which goes on to serve its own connection."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about threads that C libraries restart by themselves
            child = os.fork()
        if child:
            with suppress(OSError):  # Go may signal the group before the fork has had time to make it.
                os.setpgid(child, child)
        else:
            os.setpgid(0, 0)
            self._channel.switch_to(*self._descriptors)
        while self._descriptors:
            os.close(self._descriptors.pop())
        return {"process": child} if child else None

    def _reap(self, params: Message) -> Message:
        return {"status": os.waitstatus_to_exitcode(os.waitpid(params["process"], 0)[1])}

    def _exit_fork(self) -> NoReturn:
        """Finalises what the call made, as Python's exit would, but skips the slow teardown of every library."""
        try:
            _flush_files()
            for name in list(sys.modules)[self._module_count :]:
                del sys.modules[name]
            gc.collect()
            _finalize_survivors()
            _flush_files()
            surroundings.flush_output()
            if self._confinement:
                self._confinement.libc.fflush(None)
        finally:
            os._exit(self.exit_status)


# In these two, gc.get_objects() gives only what the call made, since all the rest is frozen.


def _flush_files() -> None:
    for value in gc.get_objects():
        if type(value) in _BUFFERED_FILES:
            with suppress(OSError, ValueError):  # It is closed.
                value.flush()


def _finalize_survivors() -> None:
    """Finishes what a library still holds, such as a compressed file. Plain files stay open, as it may write to one."""
    for value in gc.get_objects():
        kind = type(value)
        if kind not in _BUFFERED_FILES and kind is not io.FileIO and hasattr(kind, "__del__"):
            with suppress(Exception):
                kind.__del__(value)
