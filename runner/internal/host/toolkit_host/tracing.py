"""Finds the lines from which a tool prints and returns. It is slow, so it only explains a failed drill."""

from __future__ import annotations

import os
import sys
import threading
from types import FrameType
from typing import Any

from . import surroundings
from .calls import Call
from .channel import Message
from .stacks import current_frames, describe_frame


def install(call: Call) -> None:
    for stream in (sys.stdout, sys.stderr):
        _report_writes(stream, call)
    returns = _Returns(call.root + os.sep)
    call.return_place = returns.place
    threading.setprofile(returns.watch)
    sys.setprofile(returns.watch)


def _report_writes(stream: Any, call: Call) -> None:
    write = stream.write

    def reported(text: str) -> Any:
        call.tell({"type": "printed", "text": str(text), "frames": current_frames()})
        return write(text)

    stream.write = reported


class _Returns:
    def __init__(self, root: str) -> None:
        self._root = root
        self._value: Any = None
        self._place: list[Message] = []

    def place(self) -> list[Message]:
        return self._place

    def watch(self, frame: FrameType, event: str, value: Any) -> None:
        file = frame.f_code.co_filename
        if event != "return" or not file.startswith(self._root) or surroundings.is_installed(file):
            return
        # A function that only passes a value on is not where it comes from.
        if value is None or value is not self._value:
            self._value, self._place = value, [describe_frame(frame.f_code, frame.f_lineno)]
