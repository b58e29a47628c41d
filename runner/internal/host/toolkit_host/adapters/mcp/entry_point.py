"""Runs a project's entry point up to where it would start to serve, and holds it there.

It runs in a thread of its own, so that whatever it has open stays open. Calls are then made on its event loop.
"""

from __future__ import annotations

import ast
import asyncio
import contextvars
import functools
import inspect
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

from ... import hooks, owners
from ...calls import Call
from ...channel import Message
from .. import loading
from ..plain import finish
from ..skip_agents import is_main_guard
from . import clients, entry_failures

# Each entry point that has been run, by its file and function.
_entries: dict[tuple[str, str], EntryPoint] = {}
# What the main thread is asked to do while it waits for an entry point's thread.
_errands: SimpleQueue[Callable[[], None]] = SimpleQueue()


def start(call: Call, place: Message) -> EntryPoint:
    """Runs an entry point, unless that has been done. One that served and has since ended is run again."""
    key = place["file"], place["function"]
    if key not in _entries or _entries[key].has_stopped():
        _lend_main_thread()
        _entries[key] = EntryPoint(place)
        _entries[key].start(call)
    return _entries[key]


def has_run(place: Message) -> bool:
    return (place["file"], place["function"]) in _entries


def starting() -> EntryPoint | None:
    """Returns the entry point that is on its way to serving, if there is one."""
    return next((entry for entry in _entries.values() if not entry.is_serving() and not entry.ended.done()), None)


def current() -> EntryPoint | None:
    """Returns the one that is starting, or else the one on whose thread this is. It may start several servers."""
    here = (entry for entry in _entries.values() if entry.is_serving() and entry.thread == threading.get_ident())
    return starting() or next(here, None)


class EntryPoint:
    def __init__(self, place: Message) -> None:
        self.place = place
        # The servers that it serves or returns. None stands for a web application, which may hold any.
        self.servers: list[Any] = []
        # What it would tell clients about a low-level server, by that server's id.
        self.options: dict[int, Any] = {}
        self.thread = 0
        self.is_importing = True
        # Its result is the exception that ended the entry point, or None.
        self.ended: Future[BaseException | None] = Future()
        self._serving: Future[asyncio.AbstractEventLoop] = Future()
        self._context = contextvars.Context()
        self._quitting = asyncio.Event()

    def is_serving(self) -> bool:
        return self._serving.done() and not self.ended.done()

    def has_stopped(self) -> bool:
        return self._serving.done() and self.ended.done()

    def start(self, call: Call) -> None:
        sys.argv = [self.place["title"], *map(_expand, self.place["args"])]
        call.tell({"type": "starting"})
        threading.Thread(target=self._run_to_end, args=[call], daemon=True).start()
        _wait_for_any(self._serving, self.ended)
        call.ask({"type": "started"})  # Go must first learn what the kernel has refused the start-up.
        hooks.on_quit.append(self._quit)

    def failure(self, call: Call) -> BaseException:
        """Says why it is not serving."""
        return entry_failures.explain(self.place, self.ended.result())

    async def serve(self, server: Any) -> None:
        """Stands in for a transport. It ends the entry point, as a signal would, when the worker quits."""
        self.servers.append(server)
        if not self._serving.done():
            self._context = contextvars.copy_context()
            self._serving.set_result(asyncio.get_running_loop())
        await self._quitting.wait()
        raise SystemExit(0)

    def run(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        """Runs a coroutine on the entry point's loop, with its context variables."""
        self._context.run(owners.owner.set, owners.owner.get())
        task = self._context.run(asyncio.run_coroutine_threadsafe, coroutine, self._serving.result())
        _wait_for_any(task, self.ended)
        if not task.done() or task.cancelled():  # Its loop is ending, as when a tool calls sys.exit.
            _wait_for_any(self.ended)
            raise self.ended.result() or SystemExit(0)
        return task.result()

    def _run_to_end(self, call: Call) -> None:
        self.thread = threading.get_ident()
        hooks.entry_threads.add(self.thread)
        if call.setup["tracks_owners"]:  # It will run every call, and is no more the first one's than any other's.
            call.tell({"type": "spawned", "native_id": threading.get_native_id(), "owner": 0})
        # Only the main thread would be given a loop when it asks for one.
        asyncio.set_event_loop(asyncio.new_event_loop())
        try:
            self._run(call)
        except BaseException as error:
            self.ended.set_result(error)
        else:
            self.ended.set_result(None)

    def _run(self, call: Call) -> None:
        module = loading.load_module(call.root, self.place["file"], self.place["import_roots"])
        self.is_importing = False
        if not self.place["function"]:
            _run_main_guards(module)
            return
        target: Any = functools.reduce(getattr, self.place["function"].split("."), module)
        result = target() if callable(target) else target
        if inspect.isawaitable(result):
            result = asyncio.run(_serve_result(self, result))
        if isinstance(result, int):  # A script's function gives its exit status.
            sys.exit(result)
        if self.place["gives_server"] and result is not None:
            asyncio.run(self.serve(result))

    def _quit(self) -> None:
        if self.is_serving():
            self.run(clients.close_all())
            self._serving.result().call_soon_threadsafe(self._quitting.set)
            _wait_for_any(self.ended)


async def _serve_result(entry: EntryPoint, pending: Any) -> Any:
    """A server that an async factory gives is served on the factory's loop."""
    result = await finish(pending)
    if entry.place["gives_server"] and result is not None:
        await entry.serve(result)
    return result


def _run_main_guards(module: Any) -> None:
    """Running the file anew as __main__ would make a second server, without the tools that other files give it."""
    with open(module.__file__, "rb") as file:
        tree = ast.parse(file.read(), module.__file__)
    tree.body = [s for s in tree.body if is_main_guard(s) or getattr(s, "module", "") == "__future__"]
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare):
            node.left, *node.comparators = map(_as_main, [node.left, *node.comparators])
    exec(compile(tree, module.__file__, "exec", dont_inherit=True), vars(module))


def _as_main(node: ast.expr) -> ast.expr:
    is_name = isinstance(node, ast.Name) and node.id == "__name__"
    return ast.copy_location(ast.Constant("__main__"), node) if is_name else node


def _expand(argument: str) -> str:
    return re.sub(r"\$\{([^}]*)\}", lambda reference: os.environ.get(reference[1], ""), argument)


def _wait_for_any(*futures: Future[Any]) -> None:
    for future in futures:
        future.add_done_callback(_wake)
    while not any(future.done() for future in futures):
        _errands.get()()


def _wake(_: Future[Any]) -> None:
    _errands.put(lambda: None)


@functools.cache
def _lend_main_thread() -> None:
    """Python lets only the main thread set signal handlers, so that does it for an entry point's thread."""
    for name in ("signal", "set_wakeup_fd"):
        setattr(signal, name, _on_main_thread(getattr(signal, name)))


def _on_main_thread(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def forwarded(*args: Any, **options: Any) -> Any:
        if threading.get_ident() not in hooks.entry_threads:
            return function(*args, **options)
        outcome: Future[Any] = Future()

        def errand() -> None:
            try:
                outcome.set_result(function(*args, **options))
            except Exception as error:
                outcome.set_exception(error)

        _errands.put(errand)
        return outcome.result()

    return forwarded
