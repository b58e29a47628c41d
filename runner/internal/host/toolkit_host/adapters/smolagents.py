"""Calls a tool through one step of smolagents' ToolCallingAgent."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from ..calls import Call
from .function_tools import FunctionToolAdapter, Reply
from .skip_agents import AgentApi
from .spy import Attribute, Spy

_LOG_NOTHING = -1


class Smolagents(FunctionToolAdapter):
    package = "smolagents"
    oldest = (1, 10)
    modules = ("smolagents",)
    tool_classes = ("smolagents.Tool",)
    agent_api = AgentApi(
        classes=("smolagents.MultiStepAgent",),
        methods=("run",),
        # An agent's arguments often need a key or a package. The others download a model or a tool.
        factories=(
            "CodeAgent",
            "ToolCallingAgent",
            "TransformersModel",
            "VLLMModel",
            "MLXModel",
            "load_tool",
            "from_hub",
            "from_space",
        ),
        # An agent in a factory may start a container as it is made.
        stops=("smolagents.remote_executors:RemotePythonExecutor.__init__",),
    )
    validation_errors = ()

    def function_attributes(self, tool: Any) -> list[Attribute]:
        return [(tool if "forward" in vars(tool) else type(tool), "forward")]

    def schema(self, tool: Any) -> Any:
        return import_module("smolagents.models").get_tool_json_schema(tool)["function"]["parameters"]

    def run(self, tool: Any, call: Call, spy: Spy) -> Reply:
        step = _take_step(tool, call.order["arguments"])
        if step.error is not None:
            cause = step.error.__cause__ or step.error
            # Before 1.20, this class stood for any TypeError.
            if type(step.error).__name__ == "AgentToolCallError" and not spy.called:
                return Reply(_last_message(step), reason=str(cause))
            return Reply(_last_message(step), error=cause)
        if tool.name == "final_answer":
            call.note("a tool called final_answer ends the agent, so its result goes to the user and not to the model")
            return Reply(str(spy.result), details={"model_sees": ""})
        return Reply(step.observations, details={"model_sees": _last_message(step)})


def _take_step(tool: Any, arguments: dict[str, Any]) -> Any:
    """Runs an agent whose model calls the tool once, and returns that step from its memory."""
    smolagents = import_module("smolagents")
    request = {"id": "call_1", "type": "function", "function": {"name": tool.name, "arguments": arguments}}

    def answer(*messages: Any, **options: Any) -> Any:
        return smolagents.ChatMessage.from_dict({"role": "assistant", "content": "", "tool_calls": [request]})

    # Older agents call the model itself.
    model = type("ScriptedModel", (smolagents.Model,), {"generate": answer, "__call__": answer})()
    agent = smolagents.ToolCallingAgent([tool], model, max_steps=1, verbosity_level=_LOG_NOTHING)
    agent.run("")
    return agent.memory.steps[1]  # The first is the task.


def _last_message(step: Any) -> str:
    message = step.to_messages()[-1]
    content = message["content"] if isinstance(message, dict) else message.content
    return str(content[0]["text"])


ADAPTER = Smolagents()
