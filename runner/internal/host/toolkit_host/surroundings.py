"""What a tool finds around it: environment, output streams, logging and files."""

from __future__ import annotations

import io
import os
import sys
import time

from . import hooks
from .calls import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
    for name in ("httpx", "httpx2"):
        hooks.on_import(name, _hide_request_logs)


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


def _hide_request_logs(httpx: Any) -> None:
    """Keeps httpx's line for each request from every handler, unless the tool has asked for its logs."""
    import logging

    logger = logging.getLogger(httpx.__name__)

    def is_shown(record: logging.LogRecord) -> bool:
        is_wanted = logger.level or logger.handlers or logger.isEnabledFor(logging.DEBUG)
        if is_wanted or record.levelno != logging.INFO or not str(record.msg).startswith("HTTP Request:"):
            return True
        # Go still looks for a secret in the URL. A fork server has no call.
        if hasattr(Call, "current"):
            Call.current.tell({"type": "printed", "text": f"INFO httpx: {record.getMessage()}\n"})
        return False

    logger.addFilter(is_shown)


def is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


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
