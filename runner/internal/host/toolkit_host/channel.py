"""JSON-RPC with Go, one message a line, on descriptors that the tool cannot disturb."""

from __future__ import annotations

import _thread
import os
from _queue import Empty, SimpleQueue
from json import dumps, loads  # bound here, since a tool may patch the module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The quotes spare a plain function the import of typing.
Message = dict[str, "Any"]

_PARSE_ERROR = -32700
# Requests that come within so many seconds are a burst.
BURST = 0.02


def _encode(message: Message) -> bytes:
    return dumps({"jsonrpc": "2.0"} | message, ensure_ascii=False).encode(errors="replace") + b"\n"


class Channel:
    def __init__(self) -> None:
        self.input, self._output, self._logs = os.dup(0), os.dup(1), os.dup(2)
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(2, 1)

        self.receive: Callable[[int], bytes] = lambda size: os.read(self.input, size)
        # How many events have been sent.
        self.events = 0
        # Gives the number of the request whose work is running here, if the worker keeps track of that.
        self.owner: Callable[[], int] = int
        self.max_relayed = 0
        # Takes what Go sends to a relayed server, in the listening thread.
        self.on_relayed: Callable[[Message], object] = bool
        self._listener = self._lock_file = 0
        self._unread = self._unsent = b""
        self._sending = _thread.allocate_lock()
        # It is held by whichever thread reads: the listener, or in a burst of requests the main thread.
        self._reading = _thread.allocate_lock()
        # It gets an item when the listener must end its pause.
        self._wake_listener: SimpleQueue[None] = SimpleQueue()
        self._select: Any = None
        self._requests: SimpleQueue[Message] = SimpleQueue()
        self._ids = iter(range(1, 1 << 62))
        self._waiting: dict[int, SimpleQueue[Message]] = {}

    def switch_to(self, new_input: int, new_output: int, new_logs: int) -> None:
        """Gives a fork its own connection to Go, in place of its parent's."""
        for new, old in ((new_input, self.input), (new_output, self._output), (new_logs, self._logs)):
            os.dup2(new, old, inheritable=False)
        os.dup2(new_logs, 1)
        os.dup2(new_logs, 2)

    def read(self) -> Message:
        """Waits for a message without a thread, which a process that will fork must not have."""
        while True:
            parts = [self._unread]
            while b"\n" not in parts[-1]:
                parts.append(self.receive(1 << 16) or self._abandon())
            line, _, self._unread = b"".join(parts).partition(b"\n")
            try:
                message: Message = loads(line)
                return message
            except (ValueError, RecursionError) as error:
                self._send({"id": None, "error": {"code": _PARSE_ERROR, "message": str(error)}})

    def listen(self, lock_file: int) -> None:
        """Starts the thread that sorts Go's requests from its answers to ours.

        Processes that the tool forks send events too. They take turns by a lock on the file, which must be writable.
        """
        self._listener = os.getpid()
        _thread.start_new_thread(self._sort_messages, ())
        if hasattr(os, "register_at_fork"):

            def share_output() -> None:
                self._sending.acquire()
                self._lock_file = lock_file

            release = self._sending.release
            os.register_at_fork(before=share_output, after_in_parent=release, after_in_child=release)
            os.register_at_fork(after_in_child=self._release_input)

    def is_listening(self) -> bool:
        """False in a fork server, and in a process that the tool forked."""
        return os.getpid() == self._listener

    def expect_bursts(self) -> None:
        """Lets the main thread read a request that closely follows another, which saves a switch of threads."""
        if os.name == "posix":  # Windows cannot wait for a pipe with a timeout.
            from select import select

            self._select = select

    def next_request(self) -> Message:
        self._wake_listener.put(None)
        return self._requests.get()

    def request_within(self, seconds: float) -> Message | None:
        if seconds <= 0:
            return None
        if self._select and self._reading.acquire(blocking=False):
            try:
                if self._requests.empty() and (self._unread or self._select([self.input], [], [], seconds)[0]):
                    self._sort(self.read())
            finally:
                self._reading.release()
            return None if self._requests.empty() else self._requests.get()
        self._wake_listener.put(None)
        try:
            return self._requests.get(timeout=seconds)
        except Empty:
            return None

    def respond(self, request: Message, result: Message) -> None:
        self._send({"id": request["id"], "result": result})

    def respond_within(self, limit: int, request: Message, result: Message) -> None:
        """Sends only the size of a result that is past the limit once encoded, since Go holds it several times."""
        line = _encode({"id": request["id"], "result": result})
        if len(line) > limit:
            self.respond(request, {"type": "oversize", "size": len(line), "is_encoded": True})
        else:
            self._write(line)

    def tell(self, event: Message, can_wait: bool = False) -> None:
        """An event that can wait goes with the next message, which spares Go from being woken twice."""
        self.events += 1
        line = _encode({"method": "event", "params": {"owner": self.owner()} | event})
        if can_wait:
            with self._sending:
                self._unsent += line
        else:
            self._write(line)

    def relay(self, about: Message, message: bytes = b"null") -> None:
        """Passes on a relayed server's message, which is JSON on one line already."""
        if len(message) > self.max_relayed:
            about, message = about | {"type": "oversize", "size": len(message)}, b"null"
        self._write(b'{"method":"relayed","params":%s,"message":%s}}\n' % (dumps(about)[:-1].encode(), message))

    def ask(self, method: str, params: Message) -> Message:
        """Calls back to Go, and waits for the result. Any thread may do so."""
        number = next(self._ids)
        answers = self._waiting[number] = SimpleQueue()
        self._send({"id": number, "method": method, "params": {"owner": self.owner()} | params})
        self._wake_listener.put(None)
        return answers.get()

    def end_logs(self, marker: str) -> None:
        """Tells Go that everything printed so far is in the pipe."""
        os.write(self._logs, marker.encode())

    def _send(self, message: Message) -> None:
        self._write(_encode(message))

    def _write(self, data: bytes) -> None:
        with self._sending:
            line, self._unsent = memoryview(self._unsent + data), b""
            if self._lock_file:
                os.lockf(self._lock_file, os.F_LOCK, 0)
            try:
                while line:
                    line = line[os.write(self._output, line) :]
            finally:
                if self._lock_file:
                    os.lockf(self._lock_file, os.F_ULOCK, 0)

    def _sort_messages(self) -> None:
        while True:
            with self._reading:
                message = self.read()
                while not self._wake_listener.empty():
                    self._wake_listener.get()
                is_request = self._sort(message)
            if is_request and self._select and not self._waiting:
                try:
                    self._wake_listener.get(timeout=BURST)
                except Empty:
                    continue

    def _sort(self, message: Message) -> bool:
        """Hands a message to whoever waits for it, and reports whether it is a request."""
        if message.get("method") == "relayed":
            self.on_relayed(message["params"])
        elif "method" in message:
            self._requests.put(message)
            return True
        else:
            self._waiting.pop(message["id"]).put(message["result"])
        return False

    def _release_input(self) -> None:
        # Go sees that a worker has ended when its input closes, so the tool's children must not hold it open.
        if self.input >= 0:
            os.close(self.input)
            self.input = -1

    def _abandon(self) -> bytes:
        # Go says "quit" first, so a closed pipe means that it was killed and cannot clean up.
        if hasattr(os, "killpg"):
            os.killpg(0, 9)
        os._exit(1)
