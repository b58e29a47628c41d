import asyncio
import sys

import harness
from agents import Agent, FunctionTool, OpenAIChatCompletionsModel, Runner
from agents.function_schema import function_schema
from agents.models.chatcmpl_converter import Converter
from openai import AsyncOpenAI


def tools_in(module):
    return {name: value for name, value in vars(module).items() if isinstance(value, FunctionTool)}


def required(tool):
    """Strict mode requires every parameter of the model, but a call still needs only those with no default."""
    schema = tool.params_json_schema
    if hasattr(tool, "__wrapped__"):
        schema = function_schema(tool.__wrapped__, strict_json_schema=False).params_json_schema
    return [name for name in schema.get("required", []) if "default" not in schema["properties"][name]]


def definitions(folder):
    for file, module in harness.modules_in(folder):
        for symbol, tool in tools_in(module).items():
            yield {
                "file": file,
                "symbol": symbol,
                "name": tool.name,
                "description": tool.description,
                "parameters": list(tool.params_json_schema["properties"]),
                "required": required(tool),
                "sent": Converter.tool_to_openai(tool)["function"],
            }


def observe(folder, case):
    module, symbol = harness.load(folder, case)
    model = harness.model()
    chat = OpenAIChatCompletionsModel("gpt-4o", AsyncOpenAI(base_url=model.url, api_key="mock"))
    agent = Agent(name="oracle", model=chat, tools=[tools_in(module)[symbol]])
    context = sys.modules["shapes"].Trip()
    try:
        return model.observe(case["args"], lambda: asyncio.run(Runner.run(agent, "Go.", context=context)))
    except Exception:
        assert len(model.requests) == 1, "the agent did not reach the model"
        return ""  # The exception ends the run, and the model is never told.


harness.main(definitions, observe)
