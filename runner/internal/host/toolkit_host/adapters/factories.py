"""Runs the function that a tool is defined in, and gives its variables."""

from __future__ import annotations

import functools
import inspect
import sys
import types
from collections.abc import Callable
from typing import Any

from ..calls import Call
from . import skip_agents
from .plain import finish


def variables_of(call: Call, api: skip_agents.AgentApi, function: Any, start: Callable[[], Any]) -> dict[str, Any]:
    """Calls start, and returns the variables that the function had when it returned, yielded or started an agent."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    variables: dict[str, Any] = {}

    def keep_variables(frame: types.FrameType, event: str, value: Any) -> None:
        if event == "return" and frame.f_code is code:
            variables.update(frame.f_locals)

    profile = sys.getprofile()
    sys.setprofile(keep_variables)
    try:
        # The result may be all that keeps a tool alive.
        variables["<result>"] = skip_agents.call_until_agent(call, api, functools.partial(call_to_end, call, start))
    finally:
        sys.setprofile(profile)
    return variables


def call_to_end(call: Call, function: Callable[[], Any]) -> Any:
    """Returns a function's result, whether it is async or a generator."""
    result = function()
    if inspect.isawaitable(result) or inspect.isasyncgen(result):
        result = call.watchdog.run_on_persistent_loop(finish(result))
    return list(result) if inspect.isgenerator(result) else result
