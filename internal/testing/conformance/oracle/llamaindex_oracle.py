import asyncio
import inspect

import harness
from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent
from llama_index.core.base.llms.types import ToolCallBlock
from llama_index.core.llms import ChatMessage
from llama_index.core.llms.mock import MockFunctionCallingLLM
from llama_index.core.tools import BaseTool
from llama_index.core.tools.tool_spec.base import BaseToolSpec


def tools_in(module):
    found = {name: value for name, value in vars(module).items() if isinstance(value, BaseTool)}
    found |= {cls.__name__: cls() for cls in harness.own_classes(module, BaseTool)}
    for cls in harness.own_classes(module, BaseToolSpec):
        found |= {f"{cls.__name__}.{tool.metadata.name}": tool for tool in cls().to_tool_list()}
    agents = [value for value in vars(module).values() if isinstance(value, FunctionAgent)]
    agents += [a for value in vars(module).values() if isinstance(value, AgentWorkflow) for a in value.agents.values()]
    return found | {tool.metadata.name: tool for a in agents for tool in a.tools if tool not in found.values()}


def written_description(tool):
    """Leaves out the signature with which LlamaIndex opens a description that it makes from a docstring."""
    if tool.metadata.description.startswith(f"{tool.metadata.name}("):
        return inspect.getdoc(tool.real_fn) or ""
    return tool.metadata.description


def definitions(folder):
    for file, module in harness.modules_in(folder):
        for symbol, tool in tools_in(module).items():
            sent = tool.metadata.to_openai_tool(skip_length_check=True)["function"]
            yield {
                "file": file,
                "symbol": symbol,
                "name": tool.metadata.name,
                "description": written_description(tool),
                "parameters": list(sent["parameters"]["properties"]),
                "required": sent["parameters"].get("required", []),
                "sent": sent,
            }


def observe(folder, case):
    module, symbol = harness.load(folder, case)
    tool = tools_in(module)[symbol]
    seen = []

    def reply(messages, **options):
        seen.extend(message.content or "" for message in messages if message.role == "tool")
        if seen:
            return ChatMessage(role="assistant", content="Done.")
        request = ToolCallBlock(tool_call_id="c1", tool_name=tool.metadata.name, tool_kwargs=case["args"])
        return ChatMessage(role="assistant", blocks=[request])

    async def run():
        await FunctionAgent(tools=[tool], llm=MockFunctionCallingLLM(response_generator=reply)).run("Go.")

    asyncio.run(run())
    return seen[0]


harness.main(definitions, observe)
