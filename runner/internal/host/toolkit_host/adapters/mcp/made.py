"""Records each server as it is made, with where that happened and what it mounts."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass, field
from typing import Any

from ...calls import Call
from ...stacks import current_frames
from . import entry_point, lowlevel, middleware, transports, versions


@dataclass(eq=False)
class Made:
    server: Any
    # The file and line of each call that was under way.
    places: set[tuple[str, int]]
    # The servers that it mounts or imports, each with the prefix of its tools' names.
    mounts: list[tuple[Made, str]] = field(default_factory=list)


_made: dict[str, list[Made]] = {}


def watch(library: str) -> None:
    """Patches the library so that each new server is recorded, and none can start."""
    if library in _made:
        return
    cls = versions.server_class(library)
    _made[library] = []
    initialise = cls.__init__

    @functools.wraps(initialise)
    def initialise_and_record(server: Any, *args: Any, **options: Any) -> None:
        initialise(server, *args, **options)
        places = {(os.path.normpath(frame["file"]), frame["line"]) for frame in current_frames()}
        _made[library].append(Made(server, places))

    cls.__init__ = initialise_and_record
    transports.intercept()
    if library == versions.LOW_LEVEL:
        lowlevel.watch(cls)
        return
    middleware.watch(cls)
    for name in ("mount", "import_server"):
        if hasattr(cls, name):
            setattr(cls, name, _recording_mount(getattr(cls, name), library))


def _recording_mount(method: Any, library: str) -> Any:
    @functools.wraps(method)
    def mount(server: Any, /, *args: Any, **options: Any) -> Any:
        given = [*args, *(options.get(name) for name in ("server", "namespace", "prefix"))]
        prefix = next((value + "_" for value in given if value and isinstance(value, str)), "")
        children = [child for value in given if (child := record_of(value, library))]
        if parent := record_of(server, library):
            parent.mounts += [(child, prefix) for child in children]
        return method(server, *args, **options)

    return mount


def servers(library: str) -> list[Any]:
    return [made.server for made in _made[library]]


def record_of(server: Any, library: str) -> Made | None:
    return next((made for made in _made[library] if made.server is server), None)


def outermost(server: Any, library: str) -> Any:
    """Returns the server that mounts this one, however indirectly, or else this one."""
    chain = [record_of(server, library)]
    for link in chain:
        parents = (made for made in reversed(_made[library]) if any(child is link for child, _ in made.mounts))
        chain += [parent for parent in parents if parent not in chain][:1]
    return chain[-1].server if chain[-1] else server


def served_by(entry: entry_point.EntryPoint | None, library: str) -> list[Any]:
    """Returns the library's servers that an entry point is known to serve."""
    return [server for server in entry.servers if record_of(server, library)] if entry else []


def on_route(call: Call, entry: entry_point.EntryPoint | None) -> Any:
    """Returns the server that clients talk to, or None if none has been made."""
    library = call.recipe["library"]
    served = served_by(entry, library)
    steps = [(os.path.normpath(os.path.join(call.root, step["file"])), step) for step in call.recipe["steps"]]
    latest_first = _made[library][::-1]
    at_steps = [
        made
        for path, step in reversed(steps)
        for made in latest_first
        if any((path, line) in made.places for line in range(step["first"], step["last"] + 1))
    ]
    # A step may only register with a server that is made elsewhere.
    in_files = [made for path, _ in steps for made in latest_first if any(path == file for file, _ in made.places)]
    candidates = [outermost(made.server, library) for made in at_steps or in_files or latest_first]
    # The same line may have made another server, which is not served.
    return next(iter([server for server in candidates if server in served] or served or candidates), None)


async def tools_behind(server: Any, library: str, above: tuple[Any, ...] = ()) -> dict[str, Any]:
    """Returns the library's objects for a server's tools and those that it mounts, by their names on this server."""
    made = record_of(server, library)
    if made is None or made in above or library == versions.LOW_LEVEL:
        return {}
    tools: dict[str, Any] = {}
    for child, prefix in made.mounts:
        mounted = await tools_behind(child.server, library, (*above, made))
        tools |= {prefix + name: tool for name, tool in mounted.items()}
    return tools | {tool.name: tool for tool in await versions.own_tools(server, library)}


async def was_imported(tool: Any, server: Any, library: str) -> bool:
    """Reports whether a server's own tool is a copy that import_server has made."""
    made = record_of(server, library)
    children = [child.server for child, _ in made.mounts] if made else []
    originals = [original for child in children for original in await versions.own_tools(child, library)]
    return hasattr(tool, "fn") and any(getattr(original, "fn", None) is tool.fn for original in originals)
