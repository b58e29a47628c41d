"""Gives the toolkit's code the settings that a user saved in SuperAGI, which never puts them in the environment."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

# The environment belongs to the process, so calls take turns.
_turn = threading.RLock()
# The toolkit's modules, as they were imported under each set of values.
_loaded: dict[str, dict[str, Any]] = {}


@contextlib.contextmanager
def applied(values: Mapping[str, Any], folders: Sequence[str], modules: Sequence[str]) -> Iterator[None]:
    """Within it, the values are environment variables, and the modules come from the folders.

    A module may keep a value that it read on import, so each set of values gets a copy of its own. Other toolkits share
    the process, and may have modules of the same names.
    """

    def swap_modules(replacements: dict[str, Any]) -> dict[str, Any]:
        removed = {name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] in modules}
        sys.modules.update(replacements)
        return removed

    given = {name: str(value) for name, value in values.items() if value not in (None, "")}
    key = repr(given)
    with _turn:
        # pydantic 1 refuses to see a validator twice.
        seen: set[str] = getattr(sys.modules.get("pydantic.class_validators"), "_FUNCS", set())
        seen -= {name for name in seen if name.split(".")[0] in modules}
        before, path = {name: os.environ.get(name) for name in given}, sys.path[:]
        others = swap_modules(_loaded.get(key, {}))
        try:
            os.environ.update(given)
            sys.path[:0] = folders
            yield
        finally:
            _loaded[key] = swap_modules(others)
            sys.path[:] = path
            for name, value in before.items():
                os.environ.pop(name, None)
                os.environ.update({} if value is None else {name: value})
