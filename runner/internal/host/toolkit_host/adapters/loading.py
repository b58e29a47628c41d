"""Imports a tool's file the way its author's own program would."""

from __future__ import annotations

import importlib
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    from ..channel import Message


def load_module(root: str, file: str, import_roots: list[str]) -> ModuleType:
    path = os.path.normpath(os.path.join(root, file))
    parts, name_is_taken = extend_path(root, file, import_roots)
    is_in_package = os.path.isfile(os.path.join(root, import_roots[0], "__init__.py"))
    if name_is_taken or is_in_package or len(parts) == 1 and _imports_relatively(path):
        return _load_in_package(root, path)
    return importlib.import_module(".".join(parts))


def extend_path(root: str, file: str, import_roots: list[str]) -> tuple[list[str], bool]:
    """Adds import_roots, of which the first holds the file's outermost package, to sys.path.

    Returns the parts of the file's module name, and whether that name cannot be used.
    """
    path = os.path.normpath(os.path.join(root, file))
    folders = [os.path.normpath(os.path.join(root, folder)) for folder in import_roots]
    parts = os.path.relpath(path, folders[0]).removesuffix(".py").split(os.sep)
    if parts[-1] == "__init__":
        parts.pop()
    # A tool file called calendar.py must not replace the calendar that urllib needs.
    name_is_taken = not parts or parts[0] in sys.stdlib_module_names or (len(parts) == 1 and "." in parts[0])
    name_is_taken = name_is_taken or parts == ["__main__"]  # That is the worker.
    new = [folder for folder in folders if folder not in sys.path]
    preferred = [root, os.path.join(root, "src"), folders[0]]
    last = [folder for folder in new if folder not in preferred or folder == folders[0] and name_is_taken]
    sys.path[:] = [folder for folder in new if folder not in last] + sys.path + last
    if _FolderNameFinder not in sys.meta_path:
        _FolderNameFinder.folders[os.path.basename(root)] = root
        sys.meta_path.append(_FolderNameFinder)
    return parts, name_is_taken


def import_library(root: str, order: Message, name: str) -> None:
    """Imports a framework ahead of any call, unless the toolkit has its own code under that name."""
    if not has_own(root, order, name):
        importlib.import_module(name)


def has_own(root: str, order: Message, name: str) -> bool:
    """Reports whether the toolkit has a module or a package with a library's name."""
    folders = [os.path.join(root, folder, name.partition(".")[0]) for folder in order["import_roots"]]
    return any(os.path.isfile(folder + ending) for folder in folders for ending in (".py", os.sep + "__init__.py"))


class _FolderNameFinder:
    """Lets a toolkit import itself by its folder's name, when nothing else has that name."""

    folders: dict[str, str] = {}

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        folder = cls.folders.get(name)
        return package_at(name, folder) if folder and os.path.isfile(os.path.join(folder, "__init__.py")) else None


def package_at(name: str, folder: str) -> ModuleSpec | None:
    """Returns the spec of a folder as a package of the given name."""
    from importlib import machinery, util

    init = os.path.join(folder, "__init__.py")
    if os.path.isfile(init):
        return util.spec_from_file_location(name, init, submodule_search_locations=[folder])
    package = machinery.ModuleSpec(name, None, is_package=True)
    package.submodule_search_locations = [folder]
    return package


def _imports_relatively(path: str) -> bool:
    with open(path, "rb") as file:
        source = file.read()
    # Few files get past this, so few pay for importing ast.
    if not any(line.replace(b" ", b"").lstrip().startswith(b"from.") for line in source.splitlines()):
        return False
    import ast

    return any(isinstance(node, ast.ImportFrom) and node.level for node in ast.walk(ast.parse(source, path)))


def _load_in_package(root: str, path: str) -> ModuleType:
    """Imports the file under a package that stands for the toolkit's folder."""
    from importlib import machinery, util

    name = "toolkit_root"
    if name not in sys.modules:
        package = machinery.ModuleSpec(name, None, is_package=True)
        package.submodule_search_locations = [root]
        sys.modules[name] = util.module_from_spec(package)
    parts = os.path.relpath(path, root).removesuffix(".py").split(os.sep)
    name = ".".join([name, *(part.replace(".", "_") for part in parts)])
    if name not in sys.modules:
        spec = util.spec_from_file_location(name, path, submodule_search_locations=None)
        assert spec is not None and spec.loader is not None
        module = sys.modules[name] = util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
