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

        self._owner = os.getpid()
        self._sending, self._asking = _thread.allocate_lock(), _thread.allocate_lock()
        self._orders: SimpleQueue[Message] = SimpleQueue()
        self._answers: SimpleQueue[Message] = SimpleQueue()
        _thread.start_new_thread(self._listen, ())

    def in_forked_child(self) -> bool:
        return os.getpid() != self._owner

    def next_order(self) -> Message:
        return self._orders.get()

    def send(self, message: Message) -> None:
        line = memoryview(json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n")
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

    def _listen(self) -> None:
        parts: list[bytes] = []
        while chunk := os.read(self._input, 1 << 16):
            *complete, rest = chunk.split(b"\n")
            for end in complete:
                message = json.loads(b"".join([*parts, end]))
                (self._answers if message["type"] == "answer" else self._orders).put(message)
                parts.clear()
            parts.append(rest)
        # Go says "quit" first, so a closed pipe means that it was killed and cannot clean up.
        if hasattr(os, "killpg"):
            os.killpg(0, 9)
        os._exit(1)
