"""Keeps a drill from deleting what is outside its scratch folders. A changed argument can widen what a tool removes."""

from __future__ import annotations

import os
import sys
from typing import Any

from .calls import Call

_DELETIONS = ("os.remove", "os.rmdir", "shutil.rmtree")


def keep_files_outside(*folders: str) -> None:
    own = [os.path.realpath(folder) for folder in folders]

    def watch(event: str, args: tuple[Any, ...]) -> None:
        creates = event == "os.mkdir" or (event == "open" and args[2] & os.O_CREAT)
        if not (creates or event in _DELETIONS) or isinstance(args[0], int):
            return
        # rmtree goes on by names within folders that it has opened.
        if event in _DELETIONS[:2] and args[1] not in (None, -1):
            return
        folder, name = os.path.split(os.path.abspath(os.fsdecode(args[0])))
        path = os.path.join(os.path.realpath(folder), name)
        if any((path + os.sep).startswith(inside + os.sep) for inside in own):
            return
        if creates and not os.path.lexists(path):
            own.append(path)
        elif not creates and os.path.lexists(path):
            raise Call.current.fail("blocked", f"it would delete {path}, which is outside the copy\n", deletion=True)

    sys.addaudithook(watch)
