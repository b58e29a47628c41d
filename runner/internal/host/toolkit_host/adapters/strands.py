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
    oldest = (0, 3)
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

    def remedy(self, error: BaseException, call: Call) -> Message | None:
        # A TOOL_SPEC function gets the invocation's state as its keywords.
        remedy = inject.remedy_for(call, error, ("kwargs",)) if "module" in call.recipe else None
        return {"inject": {"invocation_state": remedy["inject"]["kwargs"]}} if remedy else super().remedy(error, call)

    async def run(self, tool: Any, call: Call, spy: Spy) -> Reply:
        result = await _run_agent(tool, self.name(tool), call)
        if _is_malformed(result, call):
            return Reply("", failed=True)
        text = "\n".join(map(_text_of, result["content"]))
        failed = result.get("status") == "error"
        # Nothing but its check of the arguments comes before a @tool function.
        if failed and not spy.called and tool.tool_type == "function":
            return Reply(text, reason=text.removeprefix("Error: Validation failed for input parameters: "))
        return Reply(text, failed, spy.error)

    def on_error(self, error: Exception, tool: Any, call: Call, spy: Spy) -> Reply:
        if spy.returned and tool.tool_type != "function" and _is_malformed(spy.result, call):
            return Reply("", failed=True)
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


async def _run_agent(tool: Any, name: str, call: Call) -> Any:
    """Returns the result that the agent keeps for its model."""
    model = _scripted_model()()
    model.tool_use = {"name": name, "input": json.dumps(call.order["arguments"])}
    agent = import_module("strands").Agent(model, tools=[tool], callback_handler=None)
    agent.state = inject.kept(call, "state", lambda: type(agent.state)(inject.mapping(call, "state")))
    options = inject.mapping(call, "invocation_state")
    if "invocation_state" in inspect.signature(agent.invoke_async).parameters:  # Early versions take it as keywords.
        options = {"invocation_state": options}
    ended = await agent.invoke_async("Call the tool.", **options)
    while ended.stop_reason == "interrupt":
        ended = await agent.invoke_async([_answer(interrupt, call) for interrupt in ended.interrupts], **options)
    return [block["toolResult"] for turn in agent.messages for block in turn["content"] if "toolResult" in block][-1]


def _answer(interrupt: Any, call: Call) -> Message:
    response = inject.mapping(call, "interrupts").get(interrupt.name)
    if response is None:
        problem = f"the tool interrupts its agent to ask a person for {interrupt.name}\nGive the answer under inject."
        raise UnableError("config", problem, {"inject": {"interrupts": {interrupt.name: "VALUE"}}})
    return {"interruptResponse": {"interruptId": interrupt.id, "response": response}}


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

    unused: Message = dict.fromkeys(["get_config", "update_config", "structured_output"], lambda *args, **options: {})
    return type("ScriptedModel", (import_module("strands.models.model").Model,), unused | {"stream": stream})


def _is_malformed(result: Any, call: Call) -> bool:
    """Reports whether no provider could be sent a result, and notes why."""
    content = result.get("content") if isinstance(result, dict) else None
    if not isinstance(result, dict) or result.get("toolUseId") != _CALL_ID:
        problem = 'is not a dict with the "toolUseId" of the call'
    elif not isinstance(content, list | tuple) or not all(map(_is_block, content)):
        problem = 'has a "content" that is not a list of blocks, such as [{"text": "..."}]'
    else:
        return False
    call.note(f"the result {problem}, so no model can be sent it")
    return True


def _is_block(block: Any) -> bool:
    kinds = {"json", "image", "document", "video", "audio"}
    return isinstance(block, dict) and (isinstance(block.get("text"), str) or not kinds.isdisjoint(block))


def _text_of(block: Message) -> str:
    if "json" in block:
        return json.dumps(block["json"], ensure_ascii=False)
    return str(block.get("text", f"[{next(iter(block))}]"))


ADAPTER = Strands()
