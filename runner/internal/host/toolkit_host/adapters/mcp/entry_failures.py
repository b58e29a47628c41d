"""Says why an entry point did not get as far as serving, and what to write in the manifest about it."""

from __future__ import annotations

import argparse
import re
import traceback

from ...calls import UnableError
from ...channel import Message


def explain(place: Message, error: BaseException | None) -> BaseException:
    """An exception from the project's own code is given as it is, for its traceback."""
    title = " ".join([place["title"], *place["args"]])
    if error is not None and not isinstance(error, SystemExit):
        return error
    complaint = _usage_error(error) if error else ""
    if complaint:
        problem = f"the server's entry point, {title}, did not accept its arguments: {complaint}"
        return UnableError("config", f"{problem}\nGive them in toolkit.yaml.", _with_args(place, complaint))
    code = error.code if error else None
    ending = f"with {code!r}" if isinstance(code, str) else f"with exit status {code or 0}"
    return UnableError(
        "config",
        f"the server's entry point, {title}, ended {ending} and started no server\n"
        "If it needs arguments, give them in toolkit.yaml.",
        _with_args(place),
    )


def unreachable(problem: str) -> UnableError:
    return UnableError(
        "config",
        f"{problem}\nName a function that starts the server and takes no arguments, in toolkit.yaml.",
        {"server": {"entry": "FILE.py:FUNCTION"}},
    )


def _usage_error(error: BaseException) -> str:
    """Returns what argparse, click or typer printed about the command line, or ""."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code is argparse.ArgumentParser.error.__code__:
            return str(frame.f_locals["message"])
    cause = error.__context__
    if any(cls.__name__ == "UsageError" for cls in type(cause).__mro__):
        message: str = cause.format_message()  # type: ignore[union-attr]
        return "a command is missing" if "\n" in message or not message else message
    return ""


def _with_args(place: Message, complaint: str = "") -> Message:
    args = list(place["args"])
    if missing := re.search(r"arguments are required: (.*)|Missing (?:option|argument) (.*)", complaint):
        for names in (missing[1] or missing[2]).split(", "):
            options = re.findall(r"(?<![\w-])--?\w[\w-]*", names)
            args += [max(options, key=len), "VALUE"] if options else ["VALUE"]
    else:
        args = ["ARGUMENT"]
    return {"server": {"args": args}}
