"""Frameworks keep only the text of a result or an exception, and an author needs the value or the traceback."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any


class Observer:
    """Holds what a function last did. Give the framework `wrapper` in its place."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.results: list[Any] = []
        self.errors: list[Exception] = []

        def direct(*args: Any, **options: Any) -> Any:
            try:
                self.results.append(function(*args, **options))
            except Exception as error:
                self.errors.append(error)
                raise
            return self.results[-1]

        async def awaited(*args: Any, **options: Any) -> Any:
            try:
                self.results.append(await function(*args, **options))
            except Exception as error:
                self.errors.append(error)
                raise
            return self.results[-1]

        self.wrapper = functools.wraps(function)(awaited if inspect.iscoroutinefunction(function) else direct)

    def forget(self) -> None:
        self.results.clear()
        self.errors.clear()
