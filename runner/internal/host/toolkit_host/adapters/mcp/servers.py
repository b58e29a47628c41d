"""Runs as much of a toolkit as it takes for a tool to be on the server that clients talk to."""

from __future__ import annotations

import inspect
import os
from collections.abc import Coroutine, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...calls import Call, UnableError
from .. import loading
from ..introspection import parameter_types, refers_to
from ..plain import finish
from ..tool_module import ToolModule
from . import entry_failures, entry_point, listing, made, versions
from .entry_point import EntryPoint

NOT_REGISTERED = "with this config the tool is not registered, so no client would be offered it"
# The file and name of each function that has been called to register tools.
_called_functions: set[tuple[str, str]] = set()


@dataclass
class Found:
    """The server that clients talk to."""

    server: Any
    # The entry point that serves it, if one was run.
    entry: EntryPoint | None


def run(call: Call, entry: EntryPoint | None, coroutine: Coroutine[Any, Any, Any]) -> Any:
    """Runs a coroutine on the loop that a server's start-up has used."""
    if entry is None:
        return call.watchdog.run_on_persistent_loop(coroutine)
    return entry.run(call.watchdog.watch(coroutine))


def whole_server(call: Call) -> Found:
    """Does the whole start-up, for tools that only the server can name."""
    library, entry = call.recipe["library"], _whole_entry(call)
    if entry is not None and entry.is_serving() and (server := made.on_route(call, entry)):
        return Found(server, entry)
    for _ in _start_up_steps(call, library):
        pass
    server = made.on_route(call, None)
    if server is not None and run(call, None, listing.offered(server, library)):
        return Found(server, None)
    if entry is not None and not entry.is_serving():
        raise entry.failure(call)
    outcome = "makes no server" if server is None else "leaves its server with no tools"
    problem = f"importing {call.order['file']} {outcome}, and no entry point that starts one was found"
    raise entry_failures.unreachable(problem)


def only_server(call: Call) -> Found:
    """Does the whole start-up for the tools in this call's order, and demands that they share a server."""
    library = call.recipe["library"]
    tools = [Call(call.setup, order, call.channel, call.watchdog) for order in call.order["tools"]]
    entries = [_whole_entry(tool) for tool in tools]
    entry = next(filter(None, entries), None)
    serving = entry if entry is not None and entry.is_serving() else None
    if serving is None:
        for tool in tools:
            list(_start_up_steps(tool, library))
        _note_failure(call, entry)
    server, *others = (made.on_route(tool, serving) for tool in tools)
    if server is None:
        raise entry_failures.unreachable(f"importing {call.order['file']} makes no server")
    if any(other is not server for other in others):
        raise UnableError("usage", "the tools are on more than one server")
    return Found(server, serving)


def _whole_entry(call: Call) -> EntryPoint | None:
    """Runs the entry point, if any. Its failure is raised if imports alone would give only part of a server."""
    place = call.recipe["entry"]
    entry = _start_entry(call) if place else None
    if entry and not entry.is_serving() and (place["needed"] or place["imports_late"] or entry.is_importing):
        raise entry.failure(call)
    return entry


def find(call: Call) -> tuple[Found, Any, str]:
    """Returns the server, the tool of the order's function, and its name on that server."""
    library, place = call.recipe["library"], call.recipe["entry"]
    entry = _start_entry(call) if place and (place["needed"] or _entry_is_needed_after_all(call)) else None
    if entry is not None and not entry.is_serving() and place["chosen"]:
        raise entry.failure(call)
    serving = entry if entry is not None and entry.is_serving() else None
    held = None
    for _ in [None] if serving else _steps_in_place_of(call, entry):
        held = run(call, serving, _own_server(call, library, serving))
        if held and (outer := run(call, serving, _outer_server(call, held[0], held[1], serving))):
            _note_failure(call, entry)
            return Found(outer[0], serving), held[1], outer[1]
    # A tool that is switched off, or belongs behind another server's middleware, must not be served without them.
    if call.setup["persistent"] and (held or serving or call.recipe["conditional"]):
        raise not_offered(call)
    if held:
        _note_failure(call, entry)
        call.note("its server was not mounted, so the tool runs without the outer server's middleware")
        return Found(held[0], serving), held[1], held[1].name
    return _register_alone(call, entry)


def _entry_is_needed_after_all(call: Call) -> bool:
    """Another tool may have had it run, or a function that the source seemed to call on import was not called."""
    if entry_point.has_run(call.recipe["entry"]):
        return True
    if call.recipe["conditional"] or not any(step["within"] for step in call.recipe["steps"]):
        return False
    for step in reversed(call.recipe["steps"]):
        _import(call, step)
    return not run(call, None, _own_server(call, call.recipe["library"], None))


def _register_alone(call: Call, entry: EntryPoint | None) -> tuple[Found, Any, str]:
    """Finds a tool that its server has left out by importing its file, and failing that gives it a new server."""
    library = call.recipe["library"]
    serving = entry if entry is not None and entry.is_serving() else None
    if call.recipe["conditional"] or serving:
        call.note(NOT_REGISTERED)

    async def import_beside_entry() -> ToolModule:
        return _import(call, call.order)

    # An entry point that serves in the middle of an import holds that module's lock, which only its thread can share.
    module = run(call, serving, import_beside_entry()) if serving else _import(call, call.order)
    try:
        if not run(call, serving, _own_server(call, library, serving)):
            versions.register(_new_server(library), module.find_tool(), library)
    except UnableError:
        if entry is not None:
            raise not_offered(call) if serving else entry.failure(call) from None
        raise
    held = run(call, serving, _own_server(call, library, serving))
    if not held:
        raise module.not_defined()
    _note_failure(call, entry)
    return Found(held[0], serving), held[1], held[1].name


def not_offered(call: Call) -> UnableError:
    return UnableError("config", f"with this config, its own server does not offer {call.order['model_name']}")


def _start_entry(call: Call) -> EntryPoint:
    place = call.recipe["entry"]
    if "problem" in place:
        raise UnableError("manifest", place["problem"])
    if place["others"]:
        others = ", ".join(place["others"])
        call.note(f"the server was started by {place['title']}; to use {others}, set server.entry in toolkit.yaml")
    return entry_point.start(call, place)


def _note_failure(call: Call, entry: EntryPoint | None) -> None:
    if entry is None or entry.is_serving():
        return
    failure = entry.failure(call)
    reason = str(failure) if isinstance(failure, UnableError) else f"{entry.place['title']} raised {failure!r}"
    call.note(f"the server was only imported, and lacks whatever its start-up adds, since {reason}")


def _steps_in_place_of(call: Call, entry: EntryPoint | None) -> Iterator[None]:
    """If these fail as well, it is the entry point's failure that the author can mend."""
    try:
        yield from _start_up_steps(call, call.recipe["library"])
    except (Exception, SystemExit):
        if entry is None:
            raise
        raise entry.failure(call) from entry.failure(call).__cause__


async def _own_server(call: Call, library: str, entry: EntryPoint | None) -> tuple[Any, Any] | None:
    """Returns the server that holds the tool, and the tool."""
    served = made.served_by(entry, library)
    held = [(server, tool) for server in made.servers(library) for tool in await versions.own_tools(server, library)]
    wanted = [pair for pair in held if _is_wanted(versions.untransformed(pair[1]), call)]

    def rank(pair: tuple[Any, Any]) -> tuple[bool, ...]:
        server, tool = pair
        is_served = made.outermost(server, library) in served
        return is_served, versions.untransformed(tool) is tool, call.order["model_name"].endswith(tool.name)

    return max(wanted, key=rank, default=None)


async def _outer_server(call: Call, own: Any, tool: Any, entry: EntryPoint | None) -> tuple[Any, str] | None:
    """Returns the server that offers the tool to clients, and its name there."""
    library = call.recipe["library"]
    served = made.served_by(entry, library)
    outer = made.outermost(own, library) if entry or call.recipe["mounted"] else own
    if served and outer not in served:  # That may mount it by a proxy, or not at all.
        outer = own if own in served else served[0]
    if outer is own:
        is_outermost = served or not call.recipe["mounted"] or await made.was_imported(tool, own, library)
        return (own, tool.name) if is_outermost else None
    names = await versions.offered_tools(outer)
    behind = await made.tools_behind(outer, library)
    mounted_as = [name for name, candidate in behind.items() if candidate is tool and name in names]
    prefixed = [name for name in names if name.endswith("_" + tool.name)]
    if mounted_as:
        return outer, call.order["model_name"] if call.order["model_name"] in mounted_as else mounted_as[0]
    if call.order["model_name"] in names and (call.recipe["mounted"] or call.order["model_name"] not in behind):
        return outer, call.order["model_name"]
    return (outer, prefixed[0]) if len(prefixed) == 1 and prefixed[0] not in behind else None


def _is_wanted(tool: Any, call: Call) -> bool:
    """Reports whether the tool's function, or any that it wraps, is the order's symbol."""
    name = call.order["symbol"].rpartition(".")[2]
    path = os.path.join(call.root, call.order["file"])

    def is_symbol(function: Any) -> bool:
        code = function.__code__
        return code.co_name == name and os.path.exists(code.co_filename) and os.path.samefile(code.co_filename, path)

    function: Any = getattr(tool, "fn", None)
    if tool.name != call.order["model_name"]:
        return any(map(is_symbol, listing.wrapped_by(function)))
    return getattr(function, "__name__", "") == name or any(map(is_symbol, _enclosed(function)))


def _enclosed(function: Any) -> list[Any]:
    """Lists a function and those that it holds. A wrapper without functools.wraps has only its closure to show."""
    found = list(listing.wrapped_by(function))
    for outer in found:
        for cell in outer.__closure__ or ():
            with suppress(ValueError):  # The cell is empty.
                if inspect.isroutine(cell.cell_contents):
                    found += [inner for inner in listing.wrapped_by(cell.cell_contents) if inner not in found]
    return found


def _start_up_steps(call: Call, library: str) -> Iterator[None]:
    """Does without an entry point what the server's own start would, and yields after each step."""
    # The outermost file comes first, since files that import each other often load only from there.
    steps: list[dict[str, Any]] = [*reversed(call.recipe["steps"]), call.order | {"within": ""}]
    for step in steps:
        _import(call, step)
        yield
    for step in steps:
        function = step["file"], step["within"]
        if step["within"] and function not in _called_functions:
            _called_functions.add(function)
            yield from _call_registering_function(call, step, library)


def _import(call: Call, step: dict[str, Any]) -> ToolModule:
    return ToolModule(call, namespace=vars(loading.load_module(call.root, step["file"], step["import_roots"])))


def _new_server(library: str) -> Any:
    return versions.server_class(library)("toolkit")


def _call_registering_function(call: Call, step: dict[str, Any], library: str) -> Iterator[None]:
    """Calls a function that makes a server or registers with one. For a method, it constructs the class first."""
    module, symbol = _import(call, step), step["within"]
    outer, *inner = symbol.split(".")
    target = module.find(outer)
    if isinstance(target, type):
        given = _server_argument(target, library)
        is_tools_class = (step["file"], outer) == (call.order["file"], call.order["symbol"].partition(".")[0])
        if is_tools_class:
            instance = target(**given, **call.order["init"]) if given else module.construct(target)
        elif missing := [name for name in _required(target) if name not in given]:
            problem = f"the constructor of {outer} in {step['file']} needs {', '.join(missing)}"
            raise entry_failures.unreachable(f"{problem}, and no entry point that gives that was found")
        else:
            instance = target(**given)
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
    required = _required(function)
    by_type = [name for name in required if refers_to(types.get(name), (cls,))]
    by_name = [
        name for name in required if name in ("mcp", "server", "app") or "mcp" in name.lower() and name not in types
    ]
    if not by_type and not by_name:
        return {}
    return {(by_type or by_name)[0]: (made.servers(library) or [_new_server(library)])[0]}


def _required(function: Any) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
