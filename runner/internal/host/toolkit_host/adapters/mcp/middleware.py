"""Tells the author of middleware that the source adds, but that the server's start-up did not."""

from __future__ import annotations

import functools
import os
import sys
from typing import Any

from ...calls import Call

# The file and line of each call that has added middleware or a transform.
_added: set[tuple[str, int]] = set()


def watch(server_class: type) -> None:
    for name in ("add_middleware", "add_transform"):
        if hasattr(server_class, name):
            setattr(server_class, name, _recording_caller(getattr(server_class, name)))


def _recording_caller(method: Any) -> Any:
    @functools.wraps(method)
    def add(*args: Any, **options: Any) -> Any:
        caller = sys._getframe(1)
        _added.add((os.path.normpath(caller.f_code.co_filename), caller.f_lineno))
        return method(*args, **options)

    return add


def note_skipped(call: Call) -> None:
    for place in call.recipe["middleware"]:
        path = os.path.normpath(os.path.join(call.root, place["file"]))
        if not any((path, line) in _added for line in range(place["first"], place["last"] + 1)):
            call.note(
                f"the middleware at {place['file']}:{place['first']} does not apply, since the server's start-up did "
                "not run that line"
            )
