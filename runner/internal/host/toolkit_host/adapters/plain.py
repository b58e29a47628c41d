"""Calls a tool that is an ordinary function or method."""

from __future__ import annotations

import json
import types
from collections.abc import Awaitable

from . import arguments, loading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..calls import Call
    from ..channel import Message


def build(call: Call) -> Any:
    module = loading.load_module(call.root, call.order["file"], call.order["import_roots"])
    name, _, method = call.order["symbol"].partition(".")
    function = getattr(module, name)
    return getattr(function(**call.order["init"]), method) if method else function


def schema(function: Any) -> Message:
    """Names and defaults are all that a signature settles without a framework to read its hints."""
    import inspect

    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return {
        "type": "object",
        "properties": {p.name: {} for p in named},
        "required": [p.name for p in named if p.default is p.empty or getattr(p.default, "is_required", bool)()],
        "additionalProperties": len(named) < len(parameters),
    }


def invoke(function: Any, call: Call) -> Message:
    try:
        args, keywords = arguments.bind(function, call.order["arguments"])
    except arguments.InvalidArgumentError as error:
        return call.rejected(str(error), "")
    result = function(*args, **keywords)
    if isinstance(result, (Awaitable, types.AsyncGeneratorType)):
        result = call.watchdog.run_async(_finish(result))
    elif isinstance(result, types.GeneratorType):
        result = list(result)
    try:
        text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError):
        result = text = str(result)
    return call.returned(result, text, text)


async def _finish(pending: Any) -> Any:
    if isinstance(pending, types.AsyncGeneratorType):
        return [item async for item in pending]
    return await pending
