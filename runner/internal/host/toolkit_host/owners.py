"""Says which request some work belongs to, in a worker that takes many.

A thread, a task or a child process may outlive the call that started it, and what it does must not fail another.
"""

from __future__ import annotations

import _thread
import functools
from contextvars import ContextVar

from . import hooks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .channel import Channel

# A task inherits this by itself. It is the request's number, or 0 where that is not known.
owner: ContextVar[int] = ContextVar("owner", default=0)
# The owner of what a relayed server does for no request.
SERVER = -1


def watch(channel: Channel, is_guarded: bool) -> None:
    """Has threads inherit their owner. The kernel's guard knows only ids, so Go is told whose each is."""
    channel.owner = owner.get

    def announce(native_id: int) -> None:
        if is_guarded:
            channel.tell({"type": "spawned", "native_id": native_id})

    def inheriting(work: Callable[..., Any]) -> Callable[..., Any]:
        number = channel.owner()

        def run(*args: Any, **options: Any) -> Any:
            owner.set(number)
            announce(_thread.get_native_id())
            return work(*args, **options)

        return run

    def patch_threads(threading: Any) -> None:
        start = threading.Thread.start

        @functools.wraps(start)
        def start_inheriting(thread: Any) -> None:
            # anyio keeps its threads for later calls, and gives each job its caller's variables.
            if not type(thread).__module__.startswith("anyio."):
                thread.run = inheriting(thread.run)
            start(thread)

        threading.Thread.start = start_inheriting

    def patch_pools(module: Any) -> None:
        submit = module.ThreadPoolExecutor.submit

        @functools.wraps(submit)
        def submit_inheriting(pool: Any, work: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
            return submit(pool, inheriting(work), *args, **options)

        module.ThreadPoolExecutor.submit = submit_inheriting

    def patch_processes(subprocess: Any) -> None:
        initialise = subprocess.Popen.__init__

        @functools.wraps(initialise)
        def initialise_and_announce(process: Any, *args: Any, **options: Any) -> None:
            initialise(process, *args, **options)
            announce(process.pid)

        subprocess.Popen.__init__ = initialise_and_announce

    hooks.on_import("threading", patch_threads)
    hooks.on_import("concurrent.futures.thread", patch_pools)
    hooks.on_import("subprocess", patch_processes)
