"""JSON lines to and from Go, on descriptors that the tool cannot disturb."""

from __future__ import annotations

import _thread
import json
import os
from _queue import SimpleQueue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The quotes spare a plain function the import of typing.
Message = dict[str, "Any"]


class Channel:
    def __init__(self) -> None:
        self._input, self._output, self._logs = os.dup(0), os.dup(1), os.dup(2)
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(2, 1)

        self._listener = 0
        self._unread = b""
        self._sending, self._asking = _thread.allocate_lock(), _thread.allocate_lock()
        self._orders: SimpleQueue[Message] = SimpleQueue()
        self._answers: SimpleQueue[Message] = SimpleQueue()

    def read(self) -> Message:
        """Waits for a message. A process that will fork reads this way, since a fork keeps no threads."""
        while True:
            parts = [self._unread]
            while b"\n" not in parts[-1]:
                parts.append(os.read(self._input, 1 << 16) or self._abandon())
            line, _, self._unread = b"".join(parts).partition(b"\n")
            try:
                message: Message = json.loads(line)
            except ValueError:  # the rest of a message to a fork that was ended
                continue
            if isinstance(message, dict):
                return message

    def forget_unread(self) -> None:
        self._unread = b""

    def listen(self) -> None:
        """From now on, orders and answers are taken as they come."""
        self._listener = os.getpid()
        _thread.start_new_thread(self._sort_messages, ())

    def is_listening(self) -> bool:
        """It is not in a process that the tool forked."""
        return os.getpid() == self._listener

    def next_order(self) -> Message:
        return self._orders.get()

    def send(self, message: Message) -> None:
        # The first line break ends whatever a process that was killed had half written.
        line = memoryview(b"\n" + json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n")
        with self._sending:
            while line:
                line = line[os.write(self._output, line) :]

    def ask(self, question: Message) -> Message:
        with self._asking:
            self.send(question)
            return self._answers.get()

    def end_logs(self, marker: str) -> None:
        """Tells Go that everything printed during the call is now in the pipe."""
        os.write(self._logs, marker.encode())

    def _sort_messages(self) -> None:
        while True:
            message = self.read()
            (self._answers if message["type"] == "answer" else self._orders).put(message)

    def _abandon(self) -> bytes:
        # Go says "quit" first, so a closed pipe means that it was killed and cannot clean up.
        if hasattr(os, "killpg"):
            os.killpg(0, 9)
        os._exit(1)
