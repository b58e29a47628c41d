"""Calls a tool that is an ordinary function or method."""

from __future__ import annotations

import json
import types
from collections.abc import Awaitable

from . import arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .channel import Message
    from .stacks import Watchdog


def call(module: types.ModuleType, order: Message, watchdog: Watchdog) -> tuple[Any, str]:
    """Returns the result, as a value that JSON can hold and as the text a model would get."""
    name, _, method = order["symbol"].partition(".")
    function = getattr(module, name)
    if method:
        function = getattr(function(**order["init"]), method)
    args, keywords = arguments.bind(function, order["arguments"])
    result = function(*args, **keywords)
    if isinstance(result, (Awaitable, types.AsyncGeneratorType)):
        result = watchdog.run_async(_finish(result))
    elif isinstance(result, types.GeneratorType):
        result = list(result)
    if isinstance(result, str):
        return result, result
    try:
        return result, json.dumps(result, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError):
        text = str(result)
        return text, text


async def _finish(pending: Any) -> Any:
    if isinstance(pending, types.AsyncGeneratorType):
        return [item async for item in pending]
    return await pending
