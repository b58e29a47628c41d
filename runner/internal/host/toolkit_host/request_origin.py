"""Says which thread or task sent a request, so that Go can tell concurrent requests from those in a fixed order."""

from __future__ import annotations

import _thread
import sys
import time

from .calls import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .channel import Message


def current() -> Message:
    lane = str(_thread.get_native_id())
    if (asyncio := sys.modules.get("asyncio")) and asyncio._get_running_loop() and (task := asyncio.current_task()):
        lane += f" {task.get_name()} {id(task)}"
    owner = Call.current.channel.owner() if hasattr(Call, "current") else 0
    return {"lane": lane, "in_tool": _is_in_tool(), "started": time.monotonic_ns(), "owner": owner}


def _is_in_tool() -> bool:
    """True if the tool's own function waits for the request in this very thread and task."""
    order = Call.current.order if hasattr(Call, "current") else {"file": "", "symbol": ""}
    # A tool that is a class is entered by one of these methods.
    names = (order["symbol"].rpartition(".")[2], "_run", "_arun", "_execute", "execute", "forward", "run_async")
    file_name = order["file"].rpartition("/")[2]
    frame: Any = sys._getframe(1)
    while frame is not None:
        code = frame.f_code
        if code.co_name == "_run" and code.co_filename.endswith("events.py"):
            return False  # Beyond asyncio's loop is whatever started it.
        if code.co_name in names and code.co_filename.endswith(file_name):
            return True
        frame = frame.f_back
    return False
