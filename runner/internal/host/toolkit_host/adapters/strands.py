"""Calls a tool through a Strands Agent, whose model is a script that asks for that one call."""

from __future__ import annotations

import functools
import inspect
import json
import logging
from collections.abc import AsyncIterator
from importlib import import_module
from typing import Any

from ..calls import Call, UnableError
from ..channel import Message
from . import inject
from .function_tools import FunctionToolAdapter, Reply
from .introspection import loaded_classes
from .skip_agents import AgentApi
from .spy import Attribute, Spy
from .tool_module import ToolModule

_CALL_ID = "tooluse_1"


class Strands(FunctionToolAdapter):
    package = "strands-agents"
    modules = ("strands",)
    tool_classes = ("strands.types.tools.AgentTool",)
    inject_keys = ("state", "invocation_state")
    agent_api = AgentApi(
        classes=("strands.Agent",), methods=("__call__", "invoke_async", "stream_async", "structured_output")
    )

    def prepare(self, call: Call) -> None:
        super().prepare(call)
        # These log each agent that is made, and the traceback of a failure, which the outcome has too.
        for name in ("telemetry", "tools.executors", "event_loop"):
            logging.getLogger(f"strands.{name}").setLevel(logging.CRITICAL)

    def name(self, tool: Any) -> str:
        return str(tool.tool_spec.get("name", tool.tool_name))

    def description(self, tool: Any) -> str:
        return str(tool.tool_spec.get("description", ""))

    def schema(self, tool: Any) -> Any:
        return import_module("strands.tools").normalize_tool_spec(tool.tool_spec)["inputSchema"]["json"]

    def load_tool(self, module: ToolModule, call: Call) -> Any:
        name = call.recipe.get("module")
        if name is None:
            return module.find_tool()
        try:
            function = module.find(name)
        except UnableError:
            problem = f"Strands cannot load {call.order['file']}, which has no function called {name}"
            raise UnableError("exception", f"{problem}\nGive the function the name of its module.") from None
        return import_module("strands.tools").PythonAgentTool(name, module.find("TOOL_SPEC"), function)

    def function_attributes(self, tool: Any) -> list[Attribute]:
        return [(tool, "_tool_func" if _has_function(tool) else "stream")]

    async def run(self, tool: Any, call: Call, spy: Spy) -> Reply:
        model = _scripted_model()()
        model.tool_use = {"name": self.name(tool), "input": json.dumps(call.order["arguments"])}
        agent = import_module("strands").Agent(model, tools=[tool], callback_handler=None)
        state_class = type(agent.state)
        agent.state = inject.kept(call, "state", lambda: state_class(inject.mapping(call, "state")))
        given = inject.mapping(call, "invocation_state")
        takes_state = "invocation_state" in inspect.signature(agent.invoke_async).parameters
        ended = await agent.invoke_async("Call the tool.", **{"invocation_state": given} if takes_state else given)
        if ended.stop_reason == "interrupt":
            call.note("the tool interrupts the agent to ask a person, so the model is told nothing yet")
            return Reply("", failed=True)
        results = [block["toolResult"] for turn in agent.messages for block in turn["content"] if "toolResult" in block]
        result = results[-1]
        if problem := _problem_with(result):
            call.note(f"the result {problem}, so no model can be sent it")
            return Reply("", failed=True)
        text = "\n".join(map(_text_of, result["content"]))
        failed = result.get("status") == "error"
        # Nothing but its check of the arguments comes before a @tool function.
        if failed and not spy.called and tool.tool_type == "function":
            return Reply(text, reason=text.removeprefix("Error: Validation failed for input parameters: "))
        return Reply(text, failed, spy.error)

    def on_error(self, error: Exception, tool: Any, call: Call, spy: Spy) -> Reply:
        if spy.returned and (problem := _problem_with(spy.result)):
            call.note(f"the result {problem}, so no model can be sent it")
        return Reply("", error=getattr(error, "original_exception", error))

    def output(self, tool: Any, spy: Spy, reply: Reply) -> Any:
        is_tool_result = isinstance(spy.result, dict) and "toolUseId" in spy.result
        was_awaited = inspect.iscoroutine(spy.result) and inspect.getcoroutinestate(spy.result) == inspect.CORO_CLOSED
        is_own_value = spy.returned and _has_function(tool) and not is_tool_result and not was_awaited
        return spy.result if is_own_value else reply.text


def _has_function(tool: Any) -> bool:
    """It is false for any other AgentTool, whose stream method is the author's code."""
    classes = loaded_classes("strands.tools.decorator.DecoratedFunctionTool", "strands.tools.tools.PythonAgentTool")
    return isinstance(tool, classes)


@functools.cache
def _scripted_model() -> Any:
    async def stream(self: Any, messages: list[Message], *args: Any, **options: Any) -> AsyncIterator[Message]:
        tool_use, self.tool_use = self.tool_use, None
        if not tool_use and not any("toolResult" in block for block in messages[-1]["content"]):
            raise Call.current.fail("config", "the tool asks its agent's model for an answer, and this call has none")
        yield {"messageStart": {"role": "assistant"}}
        if tool_use:
            yield {"contentBlockStart": {"start": {"toolUse": {"toolUseId": _CALL_ID, "name": tool_use["name"]}}}}
            yield {"contentBlockDelta": {"delta": {"toolUse": {"input": tool_use["input"]}}}}
            yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "tool_use" if tool_use else "end_turn"}}

    unused = dict.fromkeys(["get_config", "update_config", "structured_output"], lambda *args, **options: {})
    return type("ScriptedModel", (import_module("strands.models.model").Model,), unused | {"stream": stream})


def _problem_with(result: Any) -> str:
    """Says why no model's provider could be sent a result, or returns ""."""
    if not isinstance(result, dict):
        return 'is not a dict with "toolUseId", "status" and "content"'
    if result.get("toolUseId") != _CALL_ID:
        return 'lacks the "toolUseId" of the call'
    content = result.get("content")
    if not isinstance(content, list | tuple) or not all(isinstance(block, dict) for block in content):
        return 'has a "content" that is not a list of blocks, such as [{"text": "..."}]'
    if not all(isinstance(block.get("text", ""), str) for block in content):
        return 'has a "text" that is not a string'
    return ""


def _text_of(block: Message) -> str:
    if "json" in block:
        return json.dumps(block["json"], ensure_ascii=False)
    return str(block.get("text", f"[{next(iter(block), '')}]"))


ADAPTER = Strands()
