"""Finds the library of a server that tries to import one, and falls back on another."""

from __future__ import annotations

import functools
import os
from importlib.util import find_spec

from ...channel import Message
from .. import loading
from ..introspection import is_older
from . import versions

_FASTMCP, _SDK_1, _SDK_2 = "fastmcp", "mcp.server.fastmcp", "mcp.server.mcpserver"


def library_of(root: str, order: Message) -> str:
    """Returns the one that reading saw, unless that is missing and the server's files import another."""
    library: str = order["recipe"]["library"]
    installed = _installed()
    if library in installed or library == versions.LOW_LEVEL or loading.has_own(root, order, library):
        return library
    steps = order["recipe"].get("steps", ())  # A resident worker is told only the library.
    files = frozenset(os.path.join(root, step["file"]) for step in steps)
    # A module of the toolkit's may do the importing. If there is no fallback, its import fails as it should.
    return next((other for other in installed if _is_imported(other, files)), installed[0] if installed else library)


@functools.cache
def _installed() -> list[str]:
    sdk = [_SDK_1 if is_older("mcp", 2, 0) else _SDK_2] if find_spec("mcp") else []
    return [*sdk, _FASTMCP] if find_spec(_FASTMCP) else sdk


@functools.cache
def _is_imported(library: str, files: frozenset[str]) -> bool:
    for path in filter(os.path.isfile, files):
        with open(path, "rb") as file:
            if f"from {library} import".encode() in file.read():
                return True
    return False
