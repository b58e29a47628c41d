"""Calls a tool through the OpenAI Agents SDK's Runner, with a model that asks for that one call."""

from __future__ import annotations

import inspect
import json
from importlib import import_module
from typing import Any

from ..calls import Call, UnableError
from . import inject
from .function_tools import FunctionToolAdapter, Reply
from .introspection import loaded_classes
from .skip_agents import AgentApi
from .spy import Attribute, Spy


class OpenAIAgents(FunctionToolAdapter):
    package = "openai-agents"
    modules = ("agents",)
    tool_classes = ("agents.FunctionTool",)
    inject_keys = ("context",)
    # Only _refusal says that arguments are at fault. Any other of pydantic's errors is from the SDK's own models.
    validation_errors = ()
    agent_api = AgentApi(classes=("agents.Runner",), methods=("run",), factories=("run_demo_loop",))

    def prepare(self, call: Call) -> None:
        super().prepare(call)
        agents = import_module("agents")
        if not hasattr(agents, "FunctionTool"):
            found = agents.__file__ or next(iter(agents.__path__))
            remedy = "Rename that if it is your own, and install openai-agents."
            raise UnableError("environment", f"importing agents gives {found}, which is not the SDK\n{remedy}")

    def function_attributes(self, tool: Any) -> list[Attribute]:
        cell = _function_cell(tool)
        return [(cell, "cell_contents") if cell else (tool, "on_invoke_tool")]

    def schema(self, tool: Any) -> Any:
        return tool.params_json_schema

    def run(self, tool: Any, call: Call, spy: Spy) -> Any:
        function = getattr(*self.function_attributes(tool)[0]).__wrapped__  # The spy is around it.
        wrappers = loaded_classes("agents.RunContextWrapper", "agents.tool_context.ToolContext")
        return _run(tool, inject.context(call, "context", function, wrappers, "context"), call, spy)

    def on_error(self, error: Exception, tool: Any, call: Call, spy: Spy) -> Reply:
        call.note("this exception ends the agent's run, so the model is told nothing")
        if not spy.called and (reason := _refusal(tool, call)):
            return Reply("", reason=reason)
        return Reply("", error=spy.error or error.__cause__ or error)


def _function_cell(tool: Any) -> Any:
    """Finds the closure cell in which function_tool keeps the function. A FunctionTool made by hand has none."""
    older = _cell(tool.on_invoke_tool, "_on_invoke_tool_impl")
    return _cell(older.cell_contents if older else getattr(tool.on_invoke_tool, "_invoke_tool_impl", None), "the_func")


def _cell(function: Any, name: str) -> Any:
    names = getattr(getattr(function, "__code__", None), "co_freevars", ())
    return function.__closure__[names.index(name)] if name in names else None


async def _run(tool: Any, context: Any, call: Call, spy: Spy) -> Reply:
    agents = import_module("agents")
    agent = agents.Agent(name="toolkit", model=_model(agents, call), tools=[tool])
    config = agents.RunConfig(tracing_disabled=True)
    result = await agents.Runner.run(agent, "Call the tool.", context=context, run_config=config)
    for interruption in getattr(result, "interruptions", ()):
        call.note("this call needs approval, which was given")
        state = result.to_state()
        state.approve(interruption)
        result = await agents.Runner.run(agent, state, run_config=config)
    item = next(item for item in result.new_items if isinstance(item, agents.ToolCallOutputItem))
    sent = item.raw_item["output"]
    text = sent if isinstance(sent, str) else json.dumps(sent, ensure_ascii=False)
    if spy.error is not None:
        return Reply(text, error=spy.error)
    if not spy.called:
        return Reply(text, failed=True, reason=_refusal(tool, call))
    if inspect.isawaitable(spy.result):  # A handler may be a lambda that returns another's coroutine.
        spy.keep(item.output)
    # A timeout or a guardrail puts its own text in place of the result. Early versions keep only the result's str().
    return Reply(text, failed=not spy.returned or isinstance(item.output, str) and item.output != str(spy.result))


def _model(agents: Any, call: Call) -> Any:
    """Makes a model that calls its tool, and then ends the run."""
    responses = import_module("openai.types.responses")
    try:
        usage = agents.Usage()
    except ValueError:
        problem = "this version of openai-agents cannot run an agent with the installed version of openai"
        raise UnableError("environment", f"{problem}\nUpgrade openai-agents, or pin an older openai.") from None

    async def get_response(self: Any, *, input: list[Any], tools: list[Any], **others: Any) -> Any:
        if len(input) > 1:
            text = responses.ResponseOutputText(type="output_text", text="Done.", annotations=[])
            said = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [text]}
            return agents.ModelResponse([responses.ResponseOutputMessage(**said)], usage, None)
        if not tools:
            problem = "the tool's is_enabled is false, so a model is not offered it"
            raise UnableError("config", f"{problem}\nIf that depends on the context, give one under inject.")
        asked = {"name": tools[0].name, "arguments": json.dumps(call.order["arguments"]), "call_id": "call_1"}
        item = responses.ResponseFunctionToolCall(type="function_call", id="fc_1", **asked)
        return agents.ModelResponse([item], usage, None)

    return type("ScriptedModel", (agents.Model,), {"get_response": get_response, "stream_response": None})()


def _refusal(tool: Any, call: Call) -> str:
    """Says why the arguments are not valid, which the SDK keeps even from a failure_error_function, or returns ""."""
    cell = _function_cell(tool)
    if cell is None:
        return ""
    schema = import_module("agents.function_schema").function_schema(cell.cell_contents, strict_json_schema=False)
    try:
        schema.params_pydantic_model(**call.order["arguments"])
    except ValueError as error:  # pydantic's ValidationError is one.
        return str(error)
    return ""


ADAPTER = OpenAIAgents()
