"""Decides whether a fork is as good as new after a call, so that it can take the next one too.

That is so only if the toolkit imported nothing but libraries that keep no hidden state, and changed none of them.
"""

from __future__ import annotations

import _thread
import builtins
import gc
import os
import sys
import time
import warnings
from types import FunctionType, ModuleType
from typing import Any

from . import surroundings

_STATELESS = frozenset(
    """__future__ base64 bisect collections contextlib copy dataclasses datetime difflib enum fractions functools hashlib
    heapq hmac html http io itertools json math operator os pathlib re requests statistics string textwrap time typing
    unicodedata urllib""".split()  # noqa: SIM905
)
# What libraries cache about the toolkit's classes is not state, but it does take memory.
_MAX_CALLS = 200
_DEPTH = 3
# The one that listens to Go.
_OWN_THREADS = 1
_THREAD_WAIT = 0.005


class Traces:
    def __init__(self, root: str) -> None:
        self._root = root + os.sep
        self._calls, self._spoilt = 0, False
        self._modules, self._umask = len(sys.modules), _umask()
        self._path, self._finders = list(sys.path), list(sys.meta_path)
        self._seen: set[int] = set()
        self._originals: list[Any] = []
        self._copies: list[Any] = []
        self._import, builtins.__import__ = builtins.__import__, self._watch_import
        for shared in (vars(builtins), vars(sys), warnings.filters):
            self._remember(shared, depth=0)

    def _watch_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        module = self._import(name, globals, locals, fromlist, level)
        if not self._spoilt and self._is_own(sys._getframe(1).f_code.co_filename) and not self._is_own_module(module):
            self._spoilt = name.partition(".")[0] not in _STATELESS
            # typing fills itself in as it is used.
            if not self._spoilt and name != "typing":
                self._remember(module, _DEPTH)
        return module

    def _is_own(self, path: str) -> bool:
        return path.startswith(self._root) and not surroundings.is_installed(path)

    def _is_own_module(self, module: Any) -> bool:
        names = getattr(module, "__dict__", {})
        return self._is_own(names.get("__file__") or next(iter(names.get("__path__") or [""]), ""))

    def _remember(self, value: Any, depth: int) -> None:
        """Keeps a shallow copy of each container that a few attribute lookups lead to."""
        if id(value) in self._seen or isinstance(value, str | int | bytes | tuple | FunctionType):
            return
        self._seen.add(id(value))
        contents = value if type(value) in (dict, list, set) else getattr(value, "__dict__", None)
        if contents is None:
            return
        self._originals.append(contents)
        self._copies.append(contents.copy())
        if contents is value or not depth or isinstance(value, type):
            return
        package = value.__name__.partition(".")[0] if isinstance(value, ModuleType) else ""
        for name, inner in list(contents.items()):
            if not isinstance(inner, ModuleType) and not name.endswith(("__", "_cache")):
                self._remember(inner, depth - 1)
            elif isinstance(inner, ModuleType) and (name == "path" or inner.__name__.partition(".")[0] == package):
                self._remember(inner, depth)

    def wipe(self) -> bool:
        """Unloads the toolkit, if that leaves nothing of the call behind."""
        self._calls += 1
        added = surroundings.newest_modules(self._modules)
        if (
            self._spoilt
            or self._calls >= _MAX_CALLS
            or not all(self._is_own_module(sys.modules[name]) for name in added)
        ):
            return False
        # The thread that served the last request may still be on its way out.
        deadline = time.monotonic() + _THREAD_WAIT
        while _thread._count() > _OWN_THREADS and time.monotonic() < deadline:
            time.sleep(0)
        if _thread._count() > _OWN_THREADS or _umask() != self._umask or self._originals != self._copies:
            return False
        for name in added:
            del sys.modules[name]
        sys.path[:], sys.meta_path[:] = self._path, self._finders
        gc.collect()  # This closes the files that it left open.
        return True


def _umask() -> int:
    mask = os.umask(0)
    os.umask(mask)
    return mask
