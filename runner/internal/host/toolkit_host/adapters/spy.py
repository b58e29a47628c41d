"""Records what a tool's function returned or raised.

Frameworks keep only the text of a result or an exception, and an author needs the value or the traceback.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from .. import owners

# An object or class, and the name of one of its attributes.
Attribute = tuple[Any, str]


@contextmanager
def replacing(replacements: Iterable[tuple[Any, str, Any]]) -> Iterator[None]:
    """Sets attributes for a while. Each is given by its owner, its name and its new value."""
    originals = []
    for owner, name, value in replacements:
        # A class's own dictionary keeps a staticmethod as it is, and lacks what is inherited.
        originals.append((owner, name, vars(owner).get(name) if isinstance(owner, type) else getattr(owner, name)))
        setattr(owner, name, value)
    try:
        yield
    finally:
        for owner, name, original in reversed(originals):
            if original is None:
                delattr(owner, name)
            else:
                setattr(owner, name, original)


class Spy:
    """Wraps the functions in some attributes, and keeps the last thing that any of them did."""

    def __init__(self, attributes: Iterable[Attribute]) -> None:
        self._reset()
        self._owner = 0
        # Each call gets the same wrappers, since frameworks cache what they learn about a function.
        self._wrappers = []
        for owner, name in attributes:
            wrapper: Any = self._wrap(getattr(owner, name))
            if isinstance(owner, type) and isinstance(inspect.getattr_static(owner, name), staticmethod | classmethod):
                wrapper = staticmethod(wrapper)
            self._wrappers.append((owner, name, wrapper))

    def _reset(self) -> None:
        self.called = self.returned = False
        self.result: Any = None
        self.error: Exception | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        self._reset()
        self._owner = owners.owner.get()
        with replacing(self._wrappers):
            yield

    def _enter(self) -> None:
        self.called = True
        # A framework may run the function in a thread or task that an earlier call started.
        owners.owner.set(self._owner)

    def _wrap(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def direct(*args: Any, **options: Any) -> Any:
            self._enter()
            try:
                return self.keep(function(*args, **options))
            except Exception as error:
                self.returned, self.error = False, error
                raise

        async def awaited(*args: Any, **options: Any) -> Any:
            self._enter()
            try:
                return self.keep(await function(*args, **options))
            except Exception as error:
                self.returned, self.error = False, error
                raise

        async def streamed(*args: Any, **options: Any) -> Any:
            self._enter()
            try:
                async for item in function(*args, **options):
                    yield self.keep(item)
            except Exception as error:
                self.returned, self.error = False, error
                raise

        if inspect.isasyncgenfunction(function):
            return functools.wraps(function)(streamed)
        return functools.wraps(function)(awaited if inspect.iscoroutinefunction(function) else direct)

    def keep(self, result: Any) -> Any:
        """Records a result, and returns it."""
        self.returned, self.result, self.error = True, result, None
        return result
