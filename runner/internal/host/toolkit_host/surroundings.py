"""What a tool finds around it: environment, output streams, logging and files."""

from __future__ import annotations

import io
import os
import sys
import time
from importlib.machinery import SourceFileLoader

from . import hooks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Set in a process that the kernel would end for writing a file.
read_only = False


def set_environment(variables: dict[str, str]) -> None:
    """Replaces the launch environment, which kept the real home for the interpreter's sake."""
    user_packages = getattr(sys.modules.get("site"), "USER_BASE", None)
    os.environ.clear()
    os.environ.update(variables)
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    if "TZ" in variables and hasattr(time, "tzset"):
        time.tzset()
    if user_packages:
        os.environ.setdefault("PYTHONUSERBASE", user_packages)


def capture_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n", write_through=True)
    hooks.on_import("logging", _show_info_logs)


def flush_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):  # the tool closed or replaced it
            continue


def _show_info_logs(logging: Any) -> None:
    # A handler on the root would turn the tool's own basicConfig into a no-op.
    logging.root.setLevel(logging.INFO)
    logging.lastResort.setLevel(logging.INFO)
    logging.lastResort.setFormatter(logging.Formatter("%(levelname)s %(name)s: %(message)s"))


def is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


def keep_bytecode_out_of_projects() -> None:
    """Only Python's own modules, ours and installed packages get a cache, without which they are slow at every run."""
    write = SourceFileLoader.set_data
    cached = tuple(os.path.dirname(file) + os.sep for file in (os.__file__, __file__))

    def set_data(self: SourceFileLoader, path: str, data: Any, **options: Any) -> None:
        if is_installed(path) or path.startswith(cached):
            write(self, path, data, **options)

    SourceFileLoader.set_data = set_data  # type: ignore[method-assign]


def import_from_copy(original: str, copy: str) -> None:
    """Leads editable installs from the toolkit's folder to the copy in which a drill runs."""
    original = os.path.realpath(original)

    def moved(path: str) -> str:
        if not (path + os.sep).startswith(original + os.sep):
            return path
        in_copy = copy + path[len(original) :]
        # The copy has no environments. setuptools names a lone module without its ending.
        return in_copy if os.path.exists(in_copy) or os.path.exists(in_copy + ".py") else path

    sys.path[:] = map(moved, sys.path)
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # setuptools' table of packages
            table = getattr(module, "MAPPING", {})
            table.update({package: moved(path) for package, path in table.items()})
    if generated := sys.modules.get("_toolkit_generated"):
        for project, built in list(generated.FOLDERS.items()):
            generated.FOLDERS[os.path.realpath(moved(project))] = built
            if original.startswith(project + os.sep):
                generated.FOLDERS[os.path.realpath(copy)] = built + original[len(project) :]


def cache_own_code_in(folder: str) -> None:
    """Spares each fork the compiling of the toolkit. The cache goes by content, so an edit always counts."""
    import marshal
    from contextlib import suppress
    from importlib.util import source_hash

    compile_source = SourceFileLoader.source_to_code

    def source_to_code(self: SourceFileLoader, data: Any, path: Any, *args: Any, **options: Any) -> Any:
        if not isinstance(data, bytes) or is_installed(str(path)):
            return compile_source(self, data, path, *args, **options)
        cached = os.path.join(folder, source_hash(os.fsencode(path) + data).hex())
        with suppress(OSError, EOFError, ValueError), io.FileIO(cached) as file:  # not there yet, or half written
            return marshal.loads(file.readall())
        code = compile_source(self, data, path, *args, **options)
        if not read_only:
            with io.FileIO(cached, "w") as file:
                file.write(marshal.dumps(code))
        return code

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]
