"""Moves the clock for a replay, so that whatever a request takes from the date or the time shows as varying."""

from __future__ import annotations

import datetime
import gc
import time
from typing import Any

# This changes the year, month, day, weekday, half of the day, hour, minute and second.
_SHIFT = ((403 * 24 + 13) * 60 + 7) * 60 + 23


def shift() -> None:
    real_time, real_ns, real_format = time.time, time.time_ns, time.strftime
    time.time = lambda: real_time() + _SHIFT
    time.time_ns = lambda: real_ns() + _SHIFT * 10**9
    for name in ("localtime", "gmtime", "ctime"):
        setattr(time, name, _now_by_default(getattr(time, name)))
    time.strftime = lambda form, moment=None: real_format(form, moment or time.localtime())

    def now(cls: Any, tz: Any = None) -> Any:
        return cls.fromtimestamp(time.time(), tz)

    _replace_method(datetime.datetime, "now", now)
    _replace_method(datetime.datetime, "utcnow", lambda cls: now(cls, datetime.timezone.utc).replace(tzinfo=None))
    _replace_method(datetime.date, "today", lambda cls: cls.fromtimestamp(time.time()))


def _now_by_default(real: Any) -> Any:
    return lambda seconds=None: real(time.time() if seconds is None else seconds)


def _replace_method(cls: type, name: str, function: Any) -> None:
    """Changes a built-in class in place. A subclass would not reach the libraries that have already imported it."""
    import ctypes

    gc.get_referents(vars(cls))[0][name] = classmethod(function)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(cls))
