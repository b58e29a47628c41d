"""Says where a tool was when it raised, crashed or got stuck."""

from __future__ import annotations

import faulthandler
import os
import sys
import time

from .channel import BURST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Coroutine
    from types import TracebackType
    from typing import Any

    from .channel import Channel, Message


def describe_exception(error: BaseException, causes: int = 5) -> Message:
    frames = []
    innermost = trace = error.__traceback__
    while trace is not None:
        frames.append(describe_frame(trace.tb_frame.f_code, trace.tb_lineno))
        innermost, trace = trace, trace.tb_next
    try:
        text = str(error)[:20_000]
    except Exception:
        text = "(its message could not be made)"
    if isinstance(error, SyntaxError) and error.filename:
        frames.append({"file": str(error.filename), "line": error.lineno, "function": "<module>"})
    report: Message = {"name": type(error).__name__, "text": text, "frames": frames}
    report["classes"] = [_describe_class(base) for base in type(error).__mro__ if issubclass(base, BaseException)]
    report["from_raise"] = innermost is not None and _is_at_raise(innermost)
    if isinstance(error, ModuleNotFoundError):
        report["missing_module"] = error.name
        package = sys.modules.get((error.name or "").partition(".")[0])
        report["installed"] = getattr(package, "__file__", None) is not None
    if type(error).__name__ == "HostModuleError":
        report["needs_host"] = True
    if type(error) is KeyError and frames and frames[-1]["file"] == os.getenv.__code__.co_filename:
        report["missing_variable"] = str(error.args[0])
    members = error.args[1] if type(error).__name__.endswith("ExceptionGroup") else [None]
    cause = members[0] or error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    if cause is not None and causes:
        report["cause"] = describe_exception(cause, causes - 1)
    return report


def _describe_class(described: type) -> Message:
    """Names a class as a handler would: by its package, if that exports it."""
    module = str(described.__module__)
    file = getattr(sys.modules.get(module), "__file__", None)
    package = module.partition(".")[0]
    if getattr(sys.modules.get(package), "__dict__", {}).get(described.__name__) is described:
        module = package
    return {"name": f"{module}.{described.__qualname__}", "file": str(file or "")}


def _is_at_raise(trace: TracebackType) -> bool:
    # The opcode module would say which instruction that is, but a file of the toolkit may hide it.
    raising = compile("raise error", "", "exec").co_code[-2]
    return trace.tb_frame.f_code.co_code[trace.tb_lasti : trace.tb_lasti + 1] == bytes([raising])


def raised_in(error: BaseException, function: Any) -> bool:
    """Tells an error from inside a function from one that its wrappers raised before it ran."""
    import inspect
    import traceback

    code = getattr(inspect.unwrap(function), "__code__", None)
    return any(frame.f_code is code for frame, _ in traceback.walk_tb(error.__traceback__))


def describe_frame(code: Any, line: int | None) -> Message:
    return {"file": code.co_filename, "line": line, "function": code.co_name}


def current_frames() -> list[Message]:
    frames = []
    frame: Any = sys._getframe(1)
    while frame is not None:
        frames.append(describe_frame(frame.f_code, frame.f_lineno))
        frame = frame.f_back
    return frames[::-1]


class Watchdog:
    """Writes the stacks to a file on a crash or at the deadline, even if the tool holds the GIL."""

    def __init__(self, channel: Channel, path: str, persistent: bool) -> None:
        self._channel, self._persistent = channel, persistent
        self.file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_TRUNC)
        self.deadline = 0.0
        # When the stacks will be written, and until when that suits a new call too.
        self._alarm = self._shared_until = 0.0
        self._loop: Any = None
        faulthandler.enable(self.file)

    def start(self, seconds: float) -> None:
        now = time.monotonic()
        self.deadline = now + seconds
        # Each alarm costs a thread, so the calls of a burst share one.
        slack = BURST if self._persistent else 0.0
        if not self.deadline <= self._alarm <= self.deadline + slack:
            self._alarm, self._shared_until = self.deadline + slack, now + slack
            faulthandler.dump_traceback_later(seconds + slack, file=self.file)

    def time_to_share(self) -> float:
        """Says how long the alarm may stay set for another call, before it must be stopped."""
        return self._shared_until - time.monotonic()

    def stop(self) -> None:
        self._alarm = self._shared_until = 0.0
        faulthandler.cancel_dump_traceback_later()

    def run_async(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        import asyncio

        # A client that one call opened belongs to its loop, and a later call may use it.
        return self.run_on_persistent_loop(coroutine) if self._persistent else asyncio.run(self.watch(coroutine))

    def run_on_persistent_loop(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        """An agent's loop outlives a call, so what the tool leaves running is neither waited for nor cancelled."""
        import asyncio

        self._loop = self._loop or asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)
        return self._loop.run_until_complete(self.watch(coroutine))

    async def watch(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        """A coroutine that waits is on no thread's stack, so its place is sent just before the deadline."""
        import asyncio

        def report_waiting() -> None:
            for task in asyncio.all_tasks():
                frames = []
                link: Any = task.get_coro()
                while frame := getattr(link, "cr_frame", None):
                    frames.append(describe_frame(frame.f_code, frame.f_lineno))
                    link = link.cr_await
                self._channel.tell({"type": "waiting", "frames": frames})

        alarm = asyncio.get_running_loop().call_later((self.deadline - time.monotonic()) * 0.9, report_waiting)
        try:
            return await coroutine
        finally:
            alarm.cancel()
