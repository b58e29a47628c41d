"""Calls a tool through Agentica's own Model class, so that coercion and formatting are its own."""

from __future__ import annotations

import inspect
import json
import logging
from importlib import import_module
from typing import Any

from ... import hooks
from ...calls import Call, UnableError
from ...channel import Message
from ...stacks import raised_in
from .. import loading
from ..building import Builder, inline_references
from ..observing import Observer
from ..scripts import Agents


def warm(root: str, order: Message) -> None:
    loading.import_library(root, order, "agentica.model.base")


def prepare(call: Call) -> None:
    loading.extend_path(call.root, call.order["file"], call.order["import_roots"])
    import_module("agentica")
    hooks.on_import("agentica.compression.tool_result_storage", _lift_context_budget)
    # It logs each call and its result, which the run shows anyway.
    logger = import_module("agentica.utils.log").logger
    if isinstance(logger, logging.Logger):
        logger.addFilter(lambda record: not record.getMessage().startswith("[tool] "))


def _lift_context_budget(storage: Any) -> None:
    """The budget depends on the agent's model, and measuring it downloads a vocabulary."""
    storage.enforce_tool_batch_budget = lambda messages, *args, **options: messages


def build(call: Call) -> Any:
    """Returns a Function that is ready for a model."""
    if call.recipe.get("definition_only"):
        raise UnableError("usage", f"{call.order['symbol']} is only a definition, with no function behind it to call")
    classes = import_module("agentica.tools.base")
    starts = ("run", "arun", "print_response", "aprint_response", "cli_app")
    builder = Builder(call, Agents((import_module("agentica").Agent,), starts))
    owner, _, method = call.order["symbol"].rpartition(".")
    if owner and isinstance(cls := builder.find(owner), type):
        instance = builder.construct(cls)
        tool = _registered(instance, method, call) if isinstance(instance, classes.Tool) else getattr(instance, method)
    else:
        tool = builder.find()
    if not isinstance(tool, classes.Function):
        return classes.Function.from_callable(tool)
    tool.process_entrypoint()
    return tool


def _registered(toolkit: Any, method: str, call: Call) -> Any:
    for function in toolkit.functions.values():
        if getattr(function.entrypoint, "__name__", None) == method or function.name == call.order["model_name"]:
            return function
    raise UnableError(
        "config",
        f"{type(toolkit).__name__} does not register {method} with these arguments, so an agent would not have it\n"
        f"It registered: {', '.join(toolkit.functions) or 'nothing'}. Give other arguments with init: in toolkit.yaml.",
    )


def schema(function: Any) -> Message:
    """Agentica's own schema calls a date an object, so the hints are asked where they are what counts."""
    sent: Message = function.parameters
    if function.skip_entrypoint_processing or getattr(function, "parameters_override", None):
        return sent
    pydantic = import_module("pydantic")
    try:
        declared = inline_references(pydantic.TypeAdapter(function.entrypoint).json_schema())
    except pydantic.PydanticUserError:
        return sent
    injected = ("agent", "fc", "self")
    return declared | {
        "properties": {name: own for name, own in declared.get("properties", {}).items() if name not in injected},
        "required": [name for name in declared.get("required", []) if name not in injected],
    }


def invoke(function: Any, call: Call) -> Message:
    entrypoint, observer = function.entrypoint, Observer(function.entrypoint)
    function.entrypoint, errors = observer.wrapper, observer.errors
    request = import_module("agentica.tools.base").get_function_call(
        function.name, json.dumps(call.order["arguments"]), "call_1", {function.name: function}
    )
    try:
        messages = _run(request, call)
    finally:
        function.entrypoint = entrypoint
    text = messages[0].content or ""
    if (
        errors
        and isinstance(errors[0], import_module("pydantic").ValidationError)
        and not raised_in(errors[0], function.entrypoint)
    ):
        return call.rejected(text.removeprefix(f"invalid arguments for {function.name}: "), text)
    if errors:
        return call.raised(
            errors[0], text, isinstance(errors[0], import_module("agentica.tools.base").ToolCallException)
        )
    result = text if request.error else request.result
    return call.returned(result, text, text, failed=bool(messages[0].tool_call_error))


def _run(request: Any, call: Call) -> list[Any]:
    """Returns the messages for the model."""
    model: Any = type("NoModel", (import_module("agentica.model.base").Model,), {})
    model.__abstractmethods__ = frozenset()
    messages: list[Any] = []
    # With any other id, some versions look the model up on the network.
    progress = model(id="not-provided").run_function_calls([request], messages)

    async def finish() -> None:
        async for _ in progress:
            pass

    if inspect.isasyncgen(progress):
        call.watchdog.run_on_lasting_loop(finish())
    else:  # before 1.3
        list(progress)
    return messages
