"""Says where compiled code is cached. It imports little, since a sandbox loads it before the rest of the worker."""

from __future__ import annotations

import io
import marshal
import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Set in a process that the kernel would end for writing a file.
read_only = False

_LIBRARY_FOLDERS = tuple(os.path.dirname(file) + os.sep for file in (os.__file__, __file__))


def _is_library(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path or path.startswith(_LIBRARY_FOLDERS)


def keep_out_of_projects() -> None:
    """Only Python's own modules, ours and installed packages get a cache, without which they are slow at every run."""
    write = SourceFileLoader.set_data

    def set_data(self: SourceFileLoader, path: str, data: Any, **options: Any) -> None:
        if _is_library(path):
            write(self, path, data, **options)

    SourceFileLoader.set_data = set_data  # type: ignore[method-assign]


def cache_libraries_in(folder: str) -> None:
    """Serves those that have no cache of their own, where none may be written beside them."""
    SourceFileLoader.set_data = lambda *_, **__: None  # type: ignore[method-assign]
    _cache_in(folder, _is_library)


def cache_own_code_in(folder: str) -> None:
    """Spares each fork the compiling of the toolkit."""
    _cache_in(folder, lambda path: not _is_library(path))


def _cache_in(folder: str, applies: Callable[[str], bool]) -> None:
    """The cache goes by content, so an edit always counts."""
    # importlib.util has this too, but is slow to import.
    source_hash = sys.modules["_imp"].source_hash
    compile_source = SourceFileLoader.source_to_code
    version = f"{sys.version} {sys.flags.optimize} ".encode()

    def source_to_code(self: SourceFileLoader, data: Any, path: Any, *args: Any, **options: Any) -> Any:
        if not isinstance(data, bytes) or not applies(str(path)):
            return compile_source(self, data, path, *args, **options)
        cached = os.path.join(folder, source_hash(0, version + os.fsencode(path) + data).hex())
        try:
            with io.FileIO(cached) as file:
                return marshal.loads(file.readall())
        except (OSError, EOFError, ValueError):  # It is not there yet, or half written.
            code = compile_source(self, data, path, *args, **options)
        if not read_only:
            _save(cached, marshal.dumps(code))
        return code

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]


def _save(path: str, data: bytes) -> None:
    try:
        with io.FileIO(path, "w") as file:
            file.write(data)
    except OSError:  # The disk may be full, and it was only to save time.
        return
