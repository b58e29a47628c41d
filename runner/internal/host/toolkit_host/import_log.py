"""Notes the libraries that every call of a tool imports, so that a fork server can import them beforehand.

Those are what the toolkit's modules import as they load, and what the framework imports for itself. An import under one
of the toolkit's functions is left out, since the next call may not make it.
"""

from __future__ import annotations

import _thread
import os
import sys
from types import FrameType

from . import surroundings
from .channel import Message


class ImportLog:
    def __init__(self, root: str) -> None:
        self._root = root + os.sep
        self._thread = _thread.get_ident()
        self._environment = dict(os.environ)
        self._environment_changed = False
        self._names: dict[str, None] = {}  # as an ordered set
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object) -> None:
        """Python asks each finder about each new import. This one only takes note."""
        if self._environment_changed or _thread.get_ident() != self._thread:
            return
        outermost = None
        frame: FrameType | None = sys._getframe(1)
        while frame:
            if self._is_own(frame.f_code.co_filename):
                outermost = frame.f_code.co_name
            frame = frame.f_back
        # A toolkit that sets a variable may need that done before the libraries that follow.
        self._environment_changed = dict(os.environ) != self._environment
        if outermost in (None, "<module>") and not self._environment_changed:
            self._names[name] = None

    def report(self) -> Message:
        """Gives the libraries in the order of their import, and the toolkit's files that were imported among them."""
        specs = [getattr(sys.modules.get(name), "__dict__", {}).get("__spec__") for name in list(self._names)]
        origins = {spec.name: spec.origin for spec in specs if spec and spec.origin and spec.name in self._names}
        files = {getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())}
        return {
            "modules": [name for name, origin in origins.items() if self._is_library(name, origin)],
            "files": [file for file in files if isinstance(file, str) and self._is_own(file)],
        }

    def _is_own(self, path: str) -> bool:
        return path.startswith(self._root) and not surroundings.is_installed(path)

    def _is_library(self, name: str, origin: str) -> bool:
        is_standard = name.partition(".")[0] in sys.stdlib_module_names
        return surroundings.is_installed(origin) or is_standard and not self._is_own(origin)
