"""Calls a tool from LlamaIndex's FunctionAgent, whose model is scripted to ask for that one call."""

from __future__ import annotations

import re
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ..calls import Call, UnableError
from ..channel import Message
from . import inject
from .function_tools import FunctionToolAdapter, Reply
from .introspection import installed_version, loaded_classes
from .skip_agents import AgentApi
from .spy import Attribute, Spy
from .tool_module import ToolModule


def _core(module: str) -> Any:
    return import_module(f"llama_index.core.{module}")


class LlamaIndex(FunctionToolAdapter):
    package = "llama-index-core"
    modules = ("llama_index.core.agent", "llama_index.core.tools.calling")
    tool_classes = ("llama_index.core.tools.BaseTool",)
    inject_keys = ("state",)
    agent_api = AgentApi(
        classes=("llama_index.core.workflow.Workflow",),
        methods=("run", "chat", "achat", "stream_chat", "astream_chat"),
        # An agent that is given no model constructs OpenAI's.
        factories=("FunctionAgent", "ReActAgent", "CodeActAgent", "from_tools", "from_tools_or_functions"),
    )

    def name(self, tool: Any) -> str:
        return str(tool.metadata.name or "")

    def description(self, tool: Any) -> str:
        return str(tool.metadata.description)

    def schema(self, tool: Any) -> Any:
        return tool.metadata.get_parameters_dict()

    def functions(self, tool: Any) -> list[Any]:
        return [getattr(tool, name, None) for name in ("real_fn", "fn", "acall", "__call__")]

    def function_attributes(self, tool: Any) -> list[Attribute]:
        return [(type(tool), "acall" if hasattr(tool, "acall") else "__call__")]

    def load_tool(self, module: ToolModule, call: Call) -> Any:
        def from_spec(owner: Any, method: str) -> Any:
            entry = call.recipe.get("spec_function")
            if not entry:
                return getattr(owner, method)
            owner.spec_functions = [tuple(entry) if len(entry) == 2 else method]
            made = owner.to_tool_list()
            return next((tool for tool in made if self.name(tool) == method), made[0])

        found = module.find_tool(from_spec)
        tools = _core("tools")
        return found if isinstance(found, tools.BaseTool) else tools.FunctionTool.from_defaults(found)

    async def run(self, tool: Any, call: Call, spy: Spy) -> Reply:
        self.schema(tool)  # A model is sent this first, which fails if a hint cannot be resolved.
        if find_spec("llama_index.core.agent.workflow"):
            output = await _call_from_agent(tool, call)
        else:
            call.note(f"{self.package} {installed_version(self.package)} has no FunctionAgent; this is its older call")
            output = await _core("tools.calling").acall_tool(tool, call.order["arguments"])
        error = getattr(output, "exception", None) or spy.error
        return Reply(output.content, failed=output.is_error, error=error if output.is_error else None)

    def output(self, tool: Any, spy: Spy, reply: Reply) -> Any:
        value = getattr(spy.result, "raw_output", None)
        return value if isinstance(tool, loaded_classes("llama_index.core.tools.FunctionTool")) else reply.text

    def is_from_argument_check(self, error: BaseException, tool: Any, spy: Spy) -> bool:
        return False  # LlamaIndex checks none.

    def remedy(self, error: BaseException, call: Call) -> Message | None:
        if missing := re.fullmatch(r"Path '(state\.)?([^.]+).*' not found in state", str(error)):
            return {"inject": {"state" if missing[1] else "store": {missing[2]: "VALUE"}}}
        return super().remedy(error, call)


def _make_agent(call: Call) -> tuple[Any, Any, list[Any]]:
    """Returns an agent, its context, and a list from which it takes the calls that a model would ask for."""
    agents, llms = _core("agent.workflow"), _core("llms")
    requests: list[Any] = []

    async def take_step(self: Any, *args: Any) -> Any:
        calls = [requests.pop()] if requests else []
        message = llms.ChatMessage(role="assistant", content="Done.")
        return agents.AgentOutput(response=message, tool_calls=calls, raw=None, current_agent_name=self.name)

    scripted = type("ScriptedAgent", (agents.FunctionAgent,), {"take_step": take_step})
    agent = scripted(name="Agent", description="Calls one tool.", llm=llms.MockLLM())
    state = call.recipe.get("initial_state", {}) | inject.mapping(call, "state")
    workflow = agents.AgentWorkflow([agent], initial_state=state)
    return workflow, _core("workflow").Context(workflow), requests


async def _call_from_agent(tool: Any, call: Call) -> Any:
    """Returns the ToolOutput of one run. A case's steps share the context, as an agent's turns do."""
    workflow, context, requests = inject.kept(call, "agent", lambda: _make_agent(call))
    store = getattr(context, "store", context)
    for key, value in inject.kept(call, "store", lambda: iter(inject.mapping(call, "store").items())):
        await store.set(key, value)
    workflow.agents["Agent"].tools = [tool]
    selection = _core("tools").ToolSelection
    requests.append(selection(tool_id="call_1", tool_name=tool.metadata.name, tool_kwargs=call.order["arguments"]))
    # The default memory would load a tokenizer.
    memory = _core("memory").ChatMemoryBuffer.from_defaults(token_limit=sys.maxsize, tokenizer_fn=str.split)
    handler = workflow.run(user_msg="Go.", ctx=context, memory=memory)
    outputs = []
    async for event in handler.stream_events():
        if isinstance(event, _core("agent.workflow").ToolCallResult):
            outputs.append(event.tool_output)
        elif isinstance(event, _core("workflow").InputRequiredEvent):
            await _answer(event, handler, call)
    await handler
    return outputs[0]


async def _answer(question: Any, handler: Any, call: Call) -> None:
    """Replies for the person whom a tool waits for. The question's fields come back too, since tools match on them."""
    if "human" not in call.order["inject"]:
        await handler.cancel_run()
        remedy = {"inject": {"human": {"response": "yes"}}}
        raise UnableError("config", "the tool waits for a person's answer\nGive that under inject.", remedy)
    fields = dict(question.items()) | inject.mapping(call, "human")
    handler.ctx.send_event(_core("workflow").HumanResponseEvent(**fields))


ADAPTER = LlamaIndex()
