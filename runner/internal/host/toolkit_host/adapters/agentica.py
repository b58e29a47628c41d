"""Calls a tool through Agentica's own Model class, so that coercion and formatting are its own."""

from __future__ import annotations

import inspect
import json
import logging
from importlib import import_module
from typing import Any

from .. import hooks
from ..calls import Call, UnableError
from ..channel import Message
from ..stacks import raised_in
from .function_tools import FunctionToolAdapter, Reply
from .skip_agents import AgentApi
from .spy import Attribute, Spy
from .tool_module import ToolModule

_INJECTED = ("agent", "fc", "self")


class Agentica(FunctionToolAdapter):
    package = "agentica"
    modules = ("agentica.model.base",)
    agent_api = AgentApi(("agentica.Agent",), ("run", "arun", "print_response", "aprint_response", "cli_app"))
    intended_errors = ("agentica.tools.base.ToolCallException",)

    def prepare(self, call: Call) -> None:
        super().prepare(call)
        hooks.on_import("agentica.compression.tool_result_storage", _lift_context_budget)
        # It logs each call and its result, which the run shows anyway.
        logger = import_module("agentica.utils.log").logger
        if isinstance(logger, logging.Logger):
            logger.addFilter(lambda record: not record.getMessage().startswith("[tool] "))

    def build(self, call: Call) -> Any:
        if call.recipe.get("definition_only"):
            problem = f"{call.order['symbol']} is only a definition, with no function behind it to call"
            raise UnableError("usage", problem)
        return super().build(call)

    def load_tool(self, module: ToolModule, call: Call) -> Any:
        tool = module.find_tool(lambda instance, method: _registered_method(instance, method, call))
        function_class = import_module("agentica.tools.base").Function
        if not isinstance(tool, function_class):
            return function_class.from_callable(tool)
        tool.process_entrypoint()
        return tool

    def function_attributes(self, tool: Any) -> list[Attribute]:
        return [(tool, "entrypoint")]

    def schema(self, tool: Any) -> Any:
        """Agentica's own schema calls a date an object, so the hints are used unless the author wrote a schema."""
        if tool.skip_entrypoint_processing or getattr(tool, "parameters_override", None):
            return tool.parameters
        pydantic = import_module("pydantic")
        try:
            declared = pydantic.TypeAdapter(tool.entrypoint).json_schema()
        except pydantic.PydanticUserError:
            return tool.parameters
        properties = declared.get("properties", {})
        return declared | {
            "properties": {name: schema for name, schema in properties.items() if name not in _INJECTED},
            "required": [name for name in declared.get("required", []) if name not in _INJECTED],
        }

    def run(self, tool: Any, call: Call, spy: Spy) -> Reply:
        parse_call = import_module("agentica.tools.base").get_function_call
        request = parse_call(tool.name, json.dumps(call.order["arguments"]), "call_1", {tool.name: tool})
        message = _run_function_call(request, call)
        text = message.content or ""
        # A hook may have replaced the function's result.
        spy.result = text if request.error else request.result
        reason = text.removeprefix(f"invalid arguments for {tool.name}: ") if spy.error else ""
        return Reply(text, failed=bool(message.tool_call_error), error=spy.error, reason=reason)

    def is_from_argument_check(self, error: BaseException, tool: Any, spy: Spy) -> bool:
        """The entrypoint validates its own arguments, so the spy is called either way and the traceback decides."""
        return error is spy.error and not raised_in(error, tool.entrypoint)


def _lift_context_budget(storage: Any) -> None:
    """The budget depends on the agent's model, and measuring it downloads a vocabulary."""
    storage.enforce_tool_batch_budget = lambda messages, *args, **options: messages


def _registered_method(instance: Any, method: str, call: Call) -> Any:
    if not isinstance(instance, import_module("agentica.tools.base").Tool):
        return getattr(instance, method)
    for function in instance.functions.values():
        if getattr(function.entrypoint, "__name__", None) == method or function.name == call.order["model_name"]:
            return function
    registered = ", ".join(instance.functions) or "nothing"
    raise UnableError(
        "config",
        f"{type(instance).__name__} does not register {method} with these arguments, so an agent would not have it\n"
        f"It registered: {registered}. Give other arguments with init: in toolkit.yaml.",
    )


def _run_function_call(request: Any, call: Call) -> Any:
    """Returns the message for the model."""
    model_class: Any = type("NoModel", (import_module("agentica.model.base").Model,), {})
    model_class.__abstractmethods__ = frozenset()
    messages: list[Message] = []
    # With any other id, some versions look the model up on the network.
    progress = model_class(id="not-provided").run_function_calls([request], messages)

    async def finish() -> None:
        async for _ in progress:
            pass

    if inspect.isasyncgen(progress):
        call.watchdog.run_on_persistent_loop(finish())
    else:  # before 1.3
        list(progress)
    return messages[0]


ADAPTER = Agentica()
