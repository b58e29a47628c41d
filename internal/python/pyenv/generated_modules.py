"""Finds the modules that a project's build wrote, such as _version.py, which are kept outside its repository."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# For each project's folder, the folder in which it was built.
FOLDERS: dict[str, str] = {}


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        places = [
            generated + entry[len(project) :]
            for entry in map(os.path.realpath, path or sys.path)
            for project, generated in FOLDERS.items()
            if (entry + os.sep).startswith(project + os.sep)
        ]
        return PathFinder.find_spec(name, places)


def install(folders: dict[str, str]) -> None:
    FOLDERS.update(folders)
    sys.meta_path.append(_Finder())
