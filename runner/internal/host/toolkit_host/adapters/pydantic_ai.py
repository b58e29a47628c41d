"""Calls a tool through a real Pydantic AI agent, whose model is a function that makes the one call."""

from __future__ import annotations

import copy
import functools
import json
from contextlib import AbstractContextManager
from importlib import import_module
from typing import Any

from ..calls import Call, UnableError
from . import inject
from .function_tools import FunctionToolAdapter, Reply
from .introspection import loaded_classes, private, refers_to
from .skip_agents import AgentApi
from .spy import Attribute, Spy, replacing
from .tool_module import ToolModule

# The agents that the toolkit has made, with the class of the dependencies that each declares.
_deps_types: list[tuple[Any, Any]] = []


class PydanticAI(FunctionToolAdapter):
    package = "pydantic-ai-slim"
    modules = ("pydantic_ai", "pydantic_ai.models.function")
    tool_classes = ("pydantic_ai.Tool",)
    intended_errors = ("pydantic_ai.ModelRetry", "pydantic_ai.ToolFailed")
    inject_keys = ("deps",)
    agent_api = AgentApi(classes=("pydantic_ai.Agent",), methods=("run", "to_cli"))

    def importing(self) -> AbstractContextManager[Any]:
        """An agent looks its model up only when it runs, so that making one needs no provider's package or key."""
        agent = import_module("pydantic_ai").Agent
        init = agent.__init__

        @functools.wraps(init)
        def deferring(made: Any, *args: Any, **options: Any) -> None:
            init(made, *args, **options | {"defer_model_check": True})
            if "deps_type" in options:
                _deps_types.append((made, options["deps_type"]))

        return replacing([(agent, "__init__", deferring)])

    def factory_argument(self, name: str, hint: Any) -> Any:
        for kind, word in (("Agent", "agent"), ("FunctionToolset", "toolset")):
            classes = loaded_classes(f"pydantic_ai.{kind}")
            if classes and (refers_to(hint, classes) or hint is Any and name.endswith(word)):
                return classes[0]()
        return import_module("pydantic_ai.models.test").TestModel() if name == "model" and hint is not str else None

    def load_tool(self, module: ToolModule, call: Call) -> Any:
        found = module.find_tool()
        tool_class = import_module("pydantic_ai").Tool
        return found if isinstance(found, tool_class) else tool_class(found)

    def function_attributes(self, tool: Any) -> list[Attribute]:
        return [(getattr(tool, "function_schema", tool), "function")]

    def schema(self, tool: Any) -> Any:
        if hasattr(tool, "function_schema"):
            return tool.function_schema.json_schema
        # Before version 0.3 it was private, under one of two names.
        return getattr(tool, "_parameters_json_schema", None) or private(
            tool, "_base_parameters_json_schema", self.package
        )

    def run(self, tool: Any, call: Call, spy: Spy) -> Any:
        # The author's code that makes the dependencies may need the event loop, so this comes before that starts.
        contexts = loaded_classes("pydantic_ai.RunContext")
        deps = inject.context(call, "deps", tool.function, contexts, "deps", _declared_deps(tool))
        return _converse(tool, call, spy, deps)

    def on_error(self, error: Exception, tool: Any, call: Call, spy: Spy) -> Reply:
        call.note("an exception that leaves a tool ends Pydantic AI's agent, so the model is told nothing")
        return Reply("", error=error)

    def output(self, tool: Any, spy: Spy, reply: Reply) -> Any:
        if isinstance(spy.result, loaded_classes("pydantic_ai.ToolReturn")):
            return vars(spy.result)["return_value"]
        return super().output(tool, spy, reply)


def _declared_deps(tool: Any) -> Any:
    """Returns the deps_type of an agent that has the tool."""
    for agent, deps_type in _deps_types:
        held = [getattr(toolset, "tools", None) for toolset in getattr(agent, "toolsets", ())]
        if any(own.function == tool.function for tools in held if isinstance(tools, dict) for own in tools.values()):
            return deps_type
    return Any


async def _converse(tool: Any, call: Call, spy: Spy, deps: Any) -> Reply:
    library, messages = import_module("pydantic_ai"), import_module("pydantic_ai.messages")
    arguments = json.dumps(call.order["arguments"])
    replies = []

    async def answer(history: list[Any], info: Any) -> Any:
        if len(history) > 1:
            replies.append(history[-1].parts[0])
            return messages.ModelResponse([messages.TextPart("Done.")])
        if not info.function_tools:
            problem = "the tool's prepare function keeps it from the model"
            raise UnableError("config", f"{problem}\nUnder inject, give it the deps with which it is offered.")
        make_call = getattr(messages.ToolCallPart, "from_raw_args", messages.ToolCallPart)
        return messages.ModelResponse([make_call(info.function_tools[0].name, arguments, "call_1")])

    # A model that calls a deferred tool has already searched for it.
    offered = copy.copy(tool)
    offered.defer_loading = False
    deferred = loaded_classes("pydantic_ai.DeferredToolRequests")
    options = {"output_type": [str, *deferred]} if deferred else {}
    agent = library.Agent(
        import_module("pydantic_ai.models.function").FunctionModel(answer), tools=[offered], **options
    )
    result = await agent.run("Go.", deps=deps)
    if deferred and getattr(result.output, "approvals", None):
        call.note("an agent waits for approval before it runs this call; that was given")
        approval = library.DeferredToolResults(approvals={"call_1": True})
        await agent.run(message_history=result.all_messages(), deferred_tool_results=approval, deps=deps)
    if not replies:
        call.note("the tool deferred the call, so the model is told nothing until your own code gives the result")
        return Reply("")
    return _read_reply(replies[0], spy)


def _read_reply(part: Any, spy: Spy) -> Reply:
    # Older versions have a part of another class for a retry.
    is_retry = part.part_kind == "retry-prompt"
    text = part.model_response() if is_retry else part.model_response_str()
    if not is_retry and getattr(part, "outcome", "success") == "success":
        return Reply(text)
    if spy.called:
        return Reply(text, failed=True, error=spy.error)
    if isinstance(part.content, str):
        return Reply(text, reason=part.content)
    return Reply(text, reason="\n".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in part.content))


ADAPTER = PydanticAI()
