"""Lets a drill fail a tool's requests, and skips the pauses that the tool then makes."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any

from . import hooks
from .channel import Channel
from .stacks import Watchdog, current_frames

# What a failed request is taken to last, so that a loop of retries without pauses also runs out of time.
_ROUND_TRIP = 0.05


class Drill:
    def __init__(self, channel: Channel, watchdog: Watchdog) -> None:
        self._channel, self._watchdog = channel, watchdog
        # Threads pause side by side, so the clock goes by the one that has skipped most.
        self._skipped = 0.0
        self._skipped_by_thread: dict[int, float] = {}
        # Only the pause after a failed request is skipped. Others may be waiting for something real.
        self._skips_due = 0
        self._real_sleep, time.sleep = time.sleep, self._sleep  # type: ignore[assignment]
        for clock in ("time", "monotonic", "perf_counter"):
            setattr(time, clock, self._shifted(getattr(time, clock)))
        hooks.on_import("asyncio", self._patch_asyncio)

    def fault(self) -> str:
        """Says whether the connection that is being opened is "refused", to be answered by a "mock", or left alone."""
        fault: str = self._channel.ask("connect", {})["fault"]
        if fault:
            self.count_failure()
        return fault

    def count_failure(self) -> None:
        self._skips_due += 1
        self._advance_clock(_ROUND_TRIP)

    def _shifted(self, clock: Callable[[], float]) -> Callable[[], float]:
        return lambda: clock() + self._skipped

    def _pause_end(self, seconds: Any) -> float | None:
        """Returns None for a pause that is to be real."""
        if not self._skips_due or not isinstance(seconds, int | float) or seconds <= 0:
            return None
        self._skips_due -= 1
        return time.monotonic() + seconds

    def _sleep(self, seconds: float) -> None:
        if self._pause_end(seconds) is None:
            self._real_sleep(seconds)
        else:
            self._advance_clock(seconds)

    def _advance_clock(self, seconds: float) -> None:
        thread = threading.get_native_id()
        self._skipped_by_thread[thread] = self._skipped_by_thread.get(thread, 0) + max(seconds, 0)
        self._skipped = max(self._skipped, self._skipped_by_thread[thread])
        if time.monotonic() > self._watchdog.deadline:
            self._channel.ask("overdue", {"frames": current_frames()})  # Go answers by ending the process.

    def _patch_asyncio(self, asyncio: Any) -> None:
        real = asyncio.sleep

        async def sleep(delay: float, result: Any = None) -> Any:
            end = self._pause_end(delay)
            if end is None:
                return await real(delay, result)
            # Tasks that pause together all note their end before the clock moves.
            await real(0)
            self._advance_clock(end - time.monotonic())
            return await real(0, result)

        asyncio.sleep = sleep
