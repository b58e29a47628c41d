"""Files of config that the tool's code loads by itself. Mock mode hides them, and live mode masks their secrets."""

from __future__ import annotations

import builtins
import io
import os
import sys

from . import hooks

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

    def __call__(self, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if isinstance(file, (str, bytes, os.PathLike)) and not set(mode) & set("wax+"):
            name = os.path.basename(os.fsdecode(file))
            # A settings class can name any file as its env_file, which python-dotenv then opens.
            by_dotenv = (caller := sys._getframe().f_back) and caller.f_globals.get("__name__") == "dotenv.main"
            private = by_dotenv or name.endswith(".env") or name.startswith(".env.")
            is_file = private and os.path.exists(file) and not os.path.isdir(file)  # A vault may mount it as a pipe.
            if is_file and not name.endswith((".example", ".sample", ".template")):
                file = self._replace(file)
        return self.__wrapped__(file, mode, *args, **options)


def _on_secrets_dir(replace: Callable[[Any], Any]) -> None:
    """Passes each file that a settings class finds in its secrets_dir through a function."""

    def patch(settings: Any) -> None:
        source: Any = getattr(settings, "SecretsSettingsSource", None)
        if find := getattr(source, "find_case_path", None):
            source.find_case_path = staticmethod(lambda *args, **options: replace(find(*args, **options)))

    hooks.on_import("pydantic_settings", patch)


def hide() -> None:
    """Makes .env read as empty, whichever library looks for it."""
    builtins.open = io.open = _Open(io.open, lambda _: os.devnull)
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
