"""Files of config that the tool's code loads by itself. Mock mode hides them, and live mode masks their secrets."""

from __future__ import annotations

import builtins
import io
import os
import sys

from . import hooks
from .calls import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .channel import Channel, Message

# What a library loaded in a fork server, where no call was there to hear of it.
_unreported: list[Message] = []


class _Open:
    """An object, because a function would become a method where a class stores open."""

    def __init__(self, real_open: Any, replace: Callable[[Any], Any]) -> None:
        self.__wrapped__, self._replace = real_open, replace
        self.__name__ = self.__qualname__ = "open"
        # The files that the code has made itself hold none of the user's secrets.
        self._made: set[str] = set()

    def __call__(self, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if isinstance(file, (str, bytes, os.PathLike)):
            name = os.path.basename(os.fsdecode(file))
            # A settings class can name any file as its env_file, which python-dotenv then opens.
            by_dotenv = (caller := sys._getframe().f_back) and caller.f_globals.get("__name__") == "dotenv.main"
            private = by_dotenv or name.endswith(".env") or name.startswith(".env.")
            if private and not name.endswith((".example", ".sample", ".template")):
                file = self._private(file, writes=bool(set(mode) & set("wax+")))
        return self.__wrapped__(file, mode, *args, **options)

    def _private(self, file: Any, writes: bool) -> Any:
        path = _real_path(file)
        if writes and not os.path.exists(path):
            self._made.add(path)
        is_file = os.path.exists(file) and not os.path.isdir(file)  # A vault may mount it as a pipe.
        return self._replace(file) if is_file and not writes and path not in self._made else file


def _real_path(file: Any) -> str:
    return os.path.realpath(os.fsdecode(file))


def _on_secrets_dir(replace: Callable[[Any], Any]) -> None:
    """Passes each file that a settings class finds in its secrets_dir through a function."""

    def patch(settings: Any) -> None:
        source: Any = getattr(settings, "SecretsSettingsSource", None)
        if find := getattr(source, "find_case_path", None):
            source.find_case_path = staticmethod(lambda *args, **options: replace(find(*args, **options)))

    hooks.on_import("pydantic_settings", patch)


def hide() -> None:
    """Makes .env read as empty, whichever library looks for it."""
    hidden: set[str] = set()

    def as_empty(file: Any) -> str:
        if os.path.getsize(file):
            if not hidden:
                sys.addaudithook(keep_contents)
            hidden.add(_real_path(file))
        return os.devnull

    def keep_contents(event: str, args: tuple[Any, ...]) -> None:
        """Code that saves what it has read, as dotenv.set_key does, would lose the user's keys."""
        if event == "os.rename" or event == "open" and args[2] & os.O_TRUNC and not isinstance(args[0], int):
            path = _real_path(args[1] if event == "os.rename" else args[0])
            if path in hidden:
                problem = f"it would overwrite {path}, which mock mode gave it as empty\n"
                raise Call.current.fail("blocked", problem + "Run with --live to let it change that file.\n")

    builtins.open = io.open = _Open(io.open, as_empty)
    _on_secrets_dir(lambda _: None)


def watch(channel: Channel) -> None:
    """Tells Go what is loaded, before the tool can print or send it."""

    def report(loaded: Message) -> None:
        if channel.is_listening():
            channel.ask("dotenv", loaded)
        elif channel.input < 0:  # A process that the tool forked gets no answers.
            channel.tell(loaded | {"type": "dotenv"})
        else:
            _unreported.append(loaded)

    def report_path(file: Any) -> Any:
        if os.path.isfile(file):  # A pipe can be read only once.
            report({"text": os.path.abspath(os.fsdecode(file))})
        return file

    def report_secret(path: Any) -> Any:
        if path and path.is_file():
            report({"values": {path.name: path.read_text(errors="replace").strip()}})
        return path

    # Only python-dotenv knows what it made of a pipe, a stream or another encoding.
    def report_values(dotenv: Any) -> None:
        if not hasattr(dotenv, "DotEnv"):  # Another package has that name.
            return
        parse = dotenv.DotEnv.dict

        def parse_and_report(self: Any) -> Any:
            values = parse(self)
            if given := {name: value for name, value in values.items() if value}:
                report({"values": given})
            return values

        dotenv.DotEnv.dict = parse_and_report

    builtins.open = io.open = _Open(io.open, report_path)
    hooks.on_import("dotenv.main", report_values)
    _on_secrets_dir(report_secret)


def report_inherited(channel: Channel) -> None:
    while _unreported:
        channel.ask("dotenv", _unreported.pop(0))
