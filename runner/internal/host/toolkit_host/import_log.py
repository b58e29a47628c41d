"""Notes the libraries that a fork server can import ahead of a tool's calls, with the same effect.

Those are what the framework imports for itself, and what the toolkit's modules import as they load, up to their first
statement with a side effect. An import under one of the toolkit's functions is left out, as not every call makes it.
"""

from __future__ import annotations

import _thread
import ast
import functools
import os
import sys
from types import FrameType

from . import hooks, surroundings
from .channel import Message


class ImportLog:
    def __init__(self, root: str) -> None:
        self._root = root + os.sep
        self._thread = _thread.get_ident()
        self._environment = dict(os.environ)
        self._environment_changed = False
        # For each import, in order, the line that each of the toolkit's files under way had reached.
        self._imports: dict[str, dict[str, int]] = {}
        self._by_libraries: set[str] = set()
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object) -> None:
        """Python asks each finder about each new import. This one only takes note."""
        self._environment_changed = self._environment_changed or dict(os.environ) != self._environment
        if self._environment_changed or _thread.get_ident() not in (self._thread, *hooks.entry_threads):
            return
        own: list[FrameType] = []
        frame: FrameType | None = sys._getframe(1)
        while frame:
            if self._is_own(frame.f_code.co_filename):
                own.append(frame)
            elif not own and surroundings.is_installed(frame.f_code.co_filename):
                self._by_libraries.add(name)
            frame = frame.f_back
        if not own or own[-1].f_code.co_name == "<module>":
            self._imports.setdefault(name, {frame.f_code.co_filename: frame.f_lineno for frame in own})

    def report(self) -> Message:
        """Gives the libraries in the order of their import, and the toolkit's files that have been imported."""
        modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
        files = [file for module in modules if isinstance(file := module.get("__file__"), str) and self._is_own(file)]
        libraries, reached = self._libraries()
        return {"modules": libraries, "files": dict.fromkeys(files, 0) | reached}

    def _libraries(self) -> tuple[list[str], dict[str, int]]:
        """Also gives the line that each of the toolkit's files had reached when the last of them was imported."""
        libraries: list[str] = []
        last_reached: dict[str, int] = {}
        loaded: list[str] = []
        for name, lines in list(self._imports.items()):
            spec = getattr(sys.modules.get(name), "__dict__", {}).get("__spec__")
            if not spec or not spec.origin or spec.name != name:
                continue
            if self._is_own(spec.origin):
                if name in self._by_libraries:  # Imported ahead, that library would get another module of this name.
                    return [], {}
                loaded.append(spec.origin)
            elif surroundings.is_installed(spec.origin) or name.partition(".")[0] in sys.stdlib_module_names:
                reached = dict.fromkeys(loaded, sys.maxsize) | lines
                if not lines or all(line <= _last_plain_line(file) for file, line in reached.items()):
                    libraries.append(name)
                    last_reached = reached if lines else last_reached
        return libraries, last_reached

    def _is_own(self, path: str) -> bool:
        return path.startswith(self._root) and not surroundings.is_installed(path)


@functools.cache
def _last_plain_line(path: str) -> int:
    """Returns the line before the first statement that, on import, is a bare call or sets an attribute or item."""
    try:
        with open(path, "rb") as source:
            pending: list[ast.AST] = [ast.parse(source.read())]
    except (OSError, SyntaxError, ValueError):  # It is compiled, or has been edited since.
        return 0
    last = sys.maxsize
    while pending:
        node = pending.pop()
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        is_change = isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
        if is_call or is_change:
            last = min(last, getattr(node, "lineno", 0) - 1)
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            pending += node.orelse
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            pending += ast.iter_child_nodes(node)
    return last
