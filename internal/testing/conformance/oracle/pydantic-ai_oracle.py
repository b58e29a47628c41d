import json
import re

import harness
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, FunctionToolset, Tool
from pydantic_ai.capabilities import Capability
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel


def agents_in(module):
    """Yields an agent, and the toolset that it has, for each thing in a module that holds tools."""
    for name, value in list(vars(module).items()):
        if name.startswith("make_") or value in harness.own_classes(module, FunctionToolset):
            value = value()
        if isinstance(value, Agent):
            yield value, value.toolsets[0]
        elif isinstance(value, FunctionToolset):
            yield Agent(toolsets=[value]), value
        elif isinstance(value, Capability):
            yield Agent(capabilities=[value]), value.get_toolset()


def tools_in(module):
    variables = {id(value): name for name, value in vars(module).items() if isinstance(value, Tool)}
    for agent, toolset in agents_in(module):
        for name, tool in toolset.tools.items():
            yield variables.get(id(tool), tool.function.__qualname__.replace(".<locals>", "")), name, agent


def converse(module, agent, *calls):
    """Runs an agent whose model makes the calls, and returns each request that the model got."""
    requests = []

    def answer(messages, info):
        requests.append((messages[-1], info))
        return ModelResponse(list(calls) if calls and len(requests) == 1 else [TextPart("Done.")])

    deps = module.Garden() if hasattr(module, "Garden") else None
    options = {"model": FunctionModel(answer), "deps": deps, "output_type": [str, DeferredToolRequests]}
    result = agent.run_sync("Go.", **options)
    if isinstance(result.output, DeferredToolRequests):
        approvals = DeferredToolResults(approvals={call.tool_call_id: True for call in result.output.approvals})
        agent.run_sync(message_history=result.all_messages(), deferred_tool_results=approvals, **options)
    return requests


def untagged(description):
    """Gives a description as a list of tools shows it."""
    for tag, text in (("</summary>", "\n"), ("<returns>\n", "Returns: "), ("</type>\n", ": ")):
        description = description.replace(tag, text)
    return re.sub(r"</description>\n</returns>|</?\w+>", "", description)


def definitions(folder):
    for file, module in harness.modules_in(folder):
        for symbol, name, agent in tools_in(module):
            [(_, info)] = converse(module, agent)
            [sent] = [tool for tool in info.function_tools if tool.name == name]
            schema, description = sent.parameters_json_schema, sent.description or ""
            yield {
                "file": file,
                "symbol": symbol,
                "name": name,
                "description": untagged(description),
                "parameters": list(schema["properties"]),
                "required": schema.get("required", []),
                "sent": {"name": name, "description": description, "parameters": schema},
            }


def observe(folder, case):
    module, symbol = harness.load(folder, case)
    [(name, agent)] = [(name, agent) for found, name, agent in tools_in(module) if found == symbol]
    try:
        request, _ = converse(module, agent, ToolCallPart(name, json.dumps(case["args"])))[1]
        return request.parts[0].model_response_str()
    except Exception:
        return ""  # The exception ends the agent, and the model is never told.


harness.main(definitions, observe)
