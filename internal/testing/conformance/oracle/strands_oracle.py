import harness
from strands import Agent
from strands.models.openai import OpenAIModel
from strands.tools.loader import load_tools_from_module
from strands.types.tools import AgentTool


def tools_in(module):
    if hasattr(module, "TOOL_SPEC"):
        yield module.__name__, load_tools_from_module(module, module.__name__)[0]
    yield from ((name, value) for name, value in vars(module).items() if isinstance(value, AgentTool))
    for cls in harness.own_classes(module, object):
        if issubclass(cls, AgentTool):
            yield cls.__name__, cls()
        for name, value in vars(cls).items():
            if isinstance(value, AgentTool):
                yield f"{cls.__name__}.{name}", getattr(cls(), name)


def agent_with(tool):
    client = {"base_url": harness.model().url, "api_key": "mock"}
    return Agent(OpenAIModel(client_args=client, model_id="gpt-4o", stream=False), tools=[tool], callback_handler=None)


def definitions(folder):
    for file, module in harness.modules_in(folder):
        for symbol, tool in tools_in(module):
            agent = agent_with(tool)
            sent = agent.model.format_request([], agent.tool_registry.get_all_tool_specs())["tools"][0]["function"]
            yield {
                "file": file,
                "symbol": symbol,
                "name": sent["name"],
                "description": "" if sent["description"] == symbol else sent["description"],  # It has no docstring.
                "parameters": list(sent["parameters"]["properties"]),
                "required": sent["parameters"]["required"],
                "sent": sent,
            }


def observe(folder, case):
    module, symbol = harness.load(folder, case)
    agent, model = agent_with(dict(tools_in(module))[symbol]), harness.model()
    try:
        return model.observe(case["args"], lambda: agent("Go."))
    except Exception:
        assert len(model.requests) == 1, "the agent did not reach the model"
        return ""  # The exception ends the agent, and the model is never told.


harness.main(definitions, observe)
