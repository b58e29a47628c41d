"""Runs as much of a toolkit as it takes for a tool to be on a server, without letting the server start."""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Iterator
from typing import Any

from ... import hooks
from ...calls import Call, UnableError
from .. import loading
from ..building import Builder
from . import libraries

_made: dict[str, list[Any]] = {}
_entered: set[tuple[str, str]] = set()


def watch(library: str) -> None:
    """From now on each server that is made is known, and none can start."""
    if library in _made:
        return
    cls = libraries.server_class(library)
    made = _made[library] = []
    initialise = cls.__init__

    @functools.wraps(initialise)
    def remember(server: Any, *args: Any, **options: Any) -> None:
        initialise(server, *args, **options)
        made.append(server)

    cls.__init__ = remember
    for name in dir(cls):
        if name == "run" or name.startswith("run_") and name.endswith("async"):
            setattr(cls, name, _skip_start if name == "run" else _skip_async_start)
    hooks.on_import("uvicorn", lambda uvicorn: setattr(uvicorn, "run", _skip_start))


def _skip_start(*args: Any, **options: Any) -> None:
    Call.current.note(
        "the server starts when its file is imported, and that was skipped; put it under a __main__ guard"
    )


async def _skip_async_start(*args: Any, **options: Any) -> None:
    _skip_start()


def find(call: Call) -> tuple[Any, Any, str]:
    """Returns the server that clients talk to, the tool, and its name there."""
    library, run = call.recipe["library"], call.watchdog.run_on_lasting_loop
    found = None
    for _ in _attempts(call, library):
        if not (found := run(_own_server(call, library))):
            continue
        server, tool = found
        if not call.recipe["mounted"]:
            return server, tool, tool.name
        if outer := run(_outer_server(call, server, tool.name)):
            return outer[0], tool, outer[1]
    # A tool that its author has switched off, or put behind another server's middleware, must not be served all the same.
    if call.setup["lasting"] and (found or call.recipe["conditional"]):
        raise not_offered(call)
    if found:
        call.note("its server was not mounted on import, so the tool runs without the outer server's middleware")
    elif call.recipe["conditional"]:
        call.note("with this config the tool is not registered, so no client would be offered it")
    if not found:
        libraries.register(_new_server(library), _function(call), library)
        found = run(_own_server(call, library))
    if not found:
        raise _builder(call, call.order).out_of_reach()
    return found[0], found[1], found[1].name


def not_offered(call: Call) -> UnableError:
    return UnableError("config", f"with this config, its own server does not offer {call.order['model_name']}")


async def _own_server(call: Call, library: str) -> tuple[Any, Any] | None:
    for server in _made[library]:
        for tool in await libraries.tools_of(server, library):
            if _is_wanted(tool, call):
                return server, tool
    return None


async def _outer_server(call: Call, own: Any, own_name: str) -> tuple[Any, str] | None:
    """Of those that offer the tool, the outermost has the most."""
    offers = [
        (server, await libraries.names_offered(server)) for server in _made[call.recipe["library"]] if server is not own
    ]
    for server, names in sorted(offers, key=lambda offer: -len(offer[1])):
        fitting = [name for name in names if name == call.order["model_name"]] or [
            name for name in names if name.endswith("_" + own_name)
        ]
        if len(fitting) == 1:
            return server, fitting[0]
    return None


def _is_wanted(tool: Any, call: Call) -> bool:
    """Looks through the wrappers around its function, any of which may be the one."""
    name, path = call.order["symbol"].rpartition(".")[2], os.path.join(call.root, call.order["file"])

    def is_the_one(function: Any) -> bool:
        code = getattr(function, "__code__", None)
        if code is None or code.co_name != name or not os.path.exists(code.co_filename):
            return False
        return os.path.samefile(code.co_filename, path)

    return is_the_one(inspect.unwrap(getattr(tool, "fn", object), stop=is_the_one)) or (
        tool.name == call.order["model_name"] and getattr(getattr(tool, "fn", None), "__name__", "") == name
    )


def _attempts(call: Call, library: str) -> Iterator[None]:
    """Does what the server's own start would, a step at a time."""
    # The outermost file comes first, since files that import each other often load only from there.
    steps: list[dict[str, Any]] = [*reversed(call.recipe["steps"]), call.order | {"within": ""}]
    for step in steps:
        _builder(call, step)
        yield
    for step in steps:
        if step["within"] and (entry := (step["file"], step["within"])) not in _entered:
            _entered.add(entry)
            yield from _enter(call, _builder(call, step), step["within"], library)


def _builder(call: Call, step: dict[str, Any]) -> Builder:
    return Builder(call, namespace=vars(loading.load_module(call.root, step["file"], step["import_roots"])))


def _function(call: Call) -> Any:
    builder = _builder(call, call.order)
    owner, _, method = call.order["symbol"].rpartition(".")
    holder = builder.find(owner) if owner else None
    return getattr(builder.construct(holder), method) if isinstance(holder, type) else builder.find()


def _new_server(library: str) -> Any:
    return libraries.server_class(library)("toolkit")


def _enter(call: Call, builder: Builder, within: str, library: str) -> Iterator[None]:
    """Calls a function that makes a server or registers with one, or constructs the class of such a method."""
    outer, *inner = within.split(".")
    target = builder.find(outer)
    if isinstance(target, type):
        given = _server_arguments(target, library)
        instance = target(**given, **call.order["init"]) if given else builder.construct(target)
        yield
        if not inner or inner[0] == "__init__":
            return
        target = getattr(instance, inner[0])
    given = _server_arguments(target, library)
    try:
        inspect.signature(target).bind(**given)
    except TypeError:  # It needs more than a server.
        return
    call.note(f"{within}() was called to register the tool")
    if inspect.isawaitable(result := target(**given)):
        call.watchdog.run_on_lasting_loop(_finish(result))
    yield


async def _finish(pending: Any) -> None:
    await pending


def _server_arguments(function: Any, library: str) -> dict[str, Any]:
    for name, parameter in inspect.signature(function).parameters.items():
        words = f"{name} {parameter.annotation}".lower()
        if parameter.default is parameter.empty and ("mcp" in words or name in ("server", "app")):
            return {name: (_made[library] or [_new_server(library)])[0]}
    return {}
