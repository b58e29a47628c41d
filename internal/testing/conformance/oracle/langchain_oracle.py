import asyncio

import harness
from langchain.agents import create_agent
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_openai import ChatOpenAI


def tools_in(module):
    yield from ((cls.__name__, cls()) for cls in harness.own_classes(module, BaseTool))
    yield from ((name, value) for name, value in vars(module).items() if isinstance(value, BaseTool))


def definitions(folder):
    for file, module in harness.modules_in(folder):
        for symbol, tool in tools_in(module):
            sent = convert_to_openai_tool(tool)["function"]
            yield {
                "file": file,
                "symbol": symbol,
                "name": tool.name,
                "description": tool.description,
                "parameters": list(sent["parameters"]["properties"]),
                "required": sent["parameters"].get("required", []),
                "sent": sent,
            }


def observe(folder, case):
    module, symbol = harness.load(folder, case)
    tool = dict(tools_in(module))[symbol]
    model = harness.model()
    agent = create_agent(ChatOpenAI(model="gpt-4o", base_url=model.url, api_key="mock"), [tool])
    try:
        return model.observe(case["args"], lambda: asyncio.run(agent.ainvoke({"messages": [("user", "Go.")]})))
    except Exception:
        assert len(model.requests) == 1, "the agent did not reach the model"
        return ""  # The exception ends the agent, and the model is never told.


harness.main(definitions, observe)
