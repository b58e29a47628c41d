"""Keeps a drill from deleting what is outside its scratch folders. A changed argument can widen what a tool removes.

Where the kernel holds that too, this still comes first, since it knows the line that would have done it.
"""

from __future__ import annotations

import os
import sys
from typing import Any

from .calls import Call

_DELETIONS = ("os.remove", "os.rmdir", "shutil.rmtree")


def keep_files_outside(*folders: str) -> None:
    # Shared memory is made in C, so its creation is not seen here.
    own = [os.path.realpath(folder) for folder in (*folders, "/dev/shm")]

    def check(named: Any, deletes: bool) -> None:
        folder, name = os.path.split(os.path.abspath(os.fsdecode(named)))
        path = os.path.join(os.path.realpath(folder), name)
        if any((path + os.sep).startswith(inside.rstrip(os.sep) + os.sep) for inside in own):
            return
        if not os.path.lexists(path):
            own.append(path)
        elif deletes:
            raise Call.current.fail("blocked", f"it would delete {path}, which is outside the copy\n", deletion=path)

    def watch(event: str, args: tuple[Any, ...]) -> None:
        if event == "os.rename":  # A file that is moved into the copy is deleted with that.
            for named, folder in zip(args[:2], args[2:], strict=True):
                if folder in (None, -1):
                    check(named, deletes=True)
            return
        creates = event == "os.mkdir" or (event == "open" and args[2] & os.O_CREAT)
        # rmtree goes on by names within folders that it has opened.
        is_by_name = event in _DELETIONS[:2] and args[1] not in (None, -1)
        if (creates or event in _DELETIONS) and not isinstance(args[0], int) and not is_by_name:
            check(args[0], deletes=not creates)

    sys.addaudithook(watch)
