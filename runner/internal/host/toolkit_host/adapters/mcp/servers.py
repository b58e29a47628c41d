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
from ..introspection import parameter_types, refers_to
from ..plain import finish
from ..tool_module import ToolModule
from . import middleware, versions

# Every server that has been constructed, by library.
_servers: dict[str, list[Any]] = {}
# The file and name of each function that has been called to register tools.
_called_functions: set[tuple[str, str]] = set()


def watch(library: str) -> None:
    """Patches the library so that each new server is recorded, and none can start."""
    if library in _servers:
        return
    _servers[library] = []
    cls = versions.server_class(library)
    initialise = cls.__init__

    @functools.wraps(initialise)
    def initialise_and_record(server: Any, *args: Any, **options: Any) -> None:
        initialise(server, *args, **options)
        _servers[library].append(server)

    cls.__init__ = initialise_and_record
    middleware.watch(cls)
    cls.run = _skip_start
    for name in dir(cls):
        if name.startswith("run_") and name.endswith("async"):
            setattr(cls, name, _skip_async_start)
    hooks.on_import("uvicorn", lambda uvicorn: setattr(uvicorn, "run", _skip_start))


def _skip_start(*args: Any, **options: Any) -> None:
    note = "the server starts when its file is imported, and that was skipped; put it under a __main__ guard"
    Call.current.note(note)


async def _skip_async_start(*args: Any, **options: Any) -> None:
    _skip_start()


def find(call: Call) -> tuple[Any, Any, str]:
    """Returns the server that clients talk to, the tool, and its name there."""
    library, run = call.recipe["library"], call.watchdog.run_on_persistent_loop
    found = None
    for _ in _start_up_steps(call, library):
        found = run(_own_server(call, library))
        if not found:
            continue
        server, tool = found
        if not call.recipe["mounted"]:
            return server, tool, tool.name
        if outer := run(_outer_server(call, server, tool.name)):
            return outer[0], tool, outer[1]
    # A tool that is switched off, or belongs behind another server's middleware, must not be served without them.
    if call.setup["persistent"] and (found or call.recipe["conditional"]):
        raise not_offered(call)
    if found:
        call.note("its server was not mounted on import, so the tool runs without the outer server's middleware")
        return found[0], found[1], found[1].name
    if call.recipe["conditional"]:
        call.note("with this config the tool is not registered, so no client would be offered it")
    module = _import(call, call.order)
    versions.register(_new_server(library), module.find_tool(), library)
    found = run(_own_server(call, library))
    if not found:
        raise module.not_defined()
    return found[0], found[1], found[1].name


def not_offered(call: Call) -> UnableError:
    return UnableError("config", f"with this config, its own server does not offer {call.order['model_name']}")


async def _own_server(call: Call, library: str) -> tuple[Any, Any] | None:
    """Returns the server that holds the tool, and the tool. One that a transform wraps is the second choice."""
    held = [(server, tool) for server in _servers[library] for tool in await versions.own_tools(server, library)]
    held.sort(key=lambda pair: versions.untransformed(pair[1]) is not pair[1])
    return next((pair for pair in held if _is_wanted(versions.untransformed(pair[1]), call)), None)


async def _outer_server(call: Call, own: Any, own_name: str) -> tuple[Any, str] | None:
    """Returns the outermost server that offers the tool, which is the one with the most tools, and its name there."""
    others = [server for server in _servers[call.recipe["library"]] if server is not own]
    offers = [(server, await versions.offered_tools(server)) for server in others]
    for server, names in sorted(offers, key=lambda offer: -len(offer[1])):
        if call.order["model_name"] in names:
            return server, call.order["model_name"]
        prefixed = [name for name in names if name.endswith("_" + own_name)]
        if len(prefixed) == 1:
            return server, prefixed[0]
    return None


def _is_wanted(tool: Any, call: Call) -> bool:
    """Reports whether the tool's function, or any that it wraps, is the order's symbol."""
    name = call.order["symbol"].rpartition(".")[2]
    path = os.path.join(call.root, call.order["file"])

    def is_symbol(function: Any) -> bool:
        code = getattr(function, "__code__", None)
        if code is None or code.co_name != name or not os.path.exists(code.co_filename):
            return False
        return os.path.samefile(code.co_filename, path)

    function: Any = getattr(tool, "fn", None)
    has_both_names = tool.name == call.order["model_name"] and getattr(function, "__name__", "") == name
    return has_both_names or is_symbol(inspect.unwrap(function, stop=is_symbol))


def _start_up_steps(call: Call, library: str) -> Iterator[None]:
    """Does what the server's own start would, and yields after each step."""
    # The outermost file comes first, since files that import each other often load only from there.
    steps: list[dict[str, Any]] = [*reversed(call.recipe["steps"]), call.order | {"within": ""}]
    for step in steps:
        _import(call, step)
        yield
    for step in steps:
        function = step["file"], step["within"]
        if step["within"] and function not in _called_functions:
            _called_functions.add(function)
            yield from _call_registering_function(call, _import(call, step), step["within"], library)


def _import(call: Call, step: dict[str, Any]) -> ToolModule:
    return ToolModule(call, namespace=vars(loading.load_module(call.root, step["file"], step["import_roots"])))


def _new_server(library: str) -> Any:
    return versions.server_class(library)("toolkit")


def _call_registering_function(call: Call, module: ToolModule, symbol: str, library: str) -> Iterator[None]:
    """Calls a function that makes a server or registers with one. For a method, it constructs the class first."""
    outer, *inner = symbol.split(".")
    target = module.find(outer)
    if isinstance(target, type):
        given = _server_argument(target, library)
        instance = target(**given, **call.order["init"]) if given else module.construct(target)
        yield
        if not inner or inner[0] == "__init__":
            return
        target = getattr(instance, inner[0])
    given = _server_argument(target, library)
    try:
        inspect.signature(target).bind(**given)
    except TypeError:  # It needs more than a server.
        return
    call.note(f"{symbol}() was called to register the tool")
    result = target(**given)
    if inspect.isawaitable(result):
        call.watchdog.run_on_persistent_loop(finish(result))
    yield


def _server_argument(function: Any, library: str) -> dict[str, Any]:
    """Returns a server for the required parameter that takes one. Its type decides, or failing that its name."""
    cls = versions.server_class(library)
    types = parameter_types(function, {cls.__name__: cls})
    required = [name for name, p in inspect.signature(function).parameters.items() if p.default is p.empty]
    by_type = [name for name in required if refers_to(types.get(name), (cls,))]
    by_name = [
        name for name in required if name in ("mcp", "server", "app") or "mcp" in name.lower() and name not in types
    ]
    if not by_type and not by_name:
        return {}
    return {(by_type or by_name)[0]: (_servers[library] or [_new_server(library)])[0]}
