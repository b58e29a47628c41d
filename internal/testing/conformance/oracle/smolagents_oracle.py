import json

import harness
from smolagents import ChatMessage, LogLevel, Model, Tool, ToolCallingAgent


class ScriptedModel(Model):
    """Calls the first tool and then ends. It keeps the requests that smolagents would make of a provider."""

    def __init__(self, arguments):
        super().__init__()
        self.arguments, self.requests = arguments, []

    def generate(self, messages, **options):
        self.requests.append(self._prepare_completion_kwargs(messages, **options))
        name, arguments = self.requests[0]["tools"][0]["function"]["name"], self.arguments
        if len(self.requests) > 1 or arguments is None:
            name, arguments = "final_answer", {"answer": "Done."}
        call = {"id": "c1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        return ChatMessage.from_dict({"role": "assistant", "tool_calls": [call]})


def requests_for(tool, arguments):
    model = ScriptedModel(arguments)
    ToolCallingAgent([tool], model, verbosity_level=LogLevel.OFF).run("Go.")
    return model.requests


def tools_in(module):
    yield from ((cls.__name__, cls()) for cls in harness.own_classes(module, Tool) if hasattr(cls, "output_type"))
    yield from ((name, value) for name, value in vars(module).items() if isinstance(value, Tool))


def definitions(folder):
    for file, module in harness.modules_in(folder):
        for symbol, tool in tools_in(module):
            sent = requests_for(tool, None)[0]["tools"][0]["function"]
            yield {
                "file": file,
                "symbol": symbol,
                "name": tool.name,
                "description": tool.description,
                "parameters": list(sent["parameters"]["properties"]),
                "required": sent["parameters"]["required"],
                "sent": sent,
            }


def observe(folder, case):
    module, symbol = harness.load(folder, case)
    requests = requests_for(dict(tools_in(module))[symbol], case["args"])
    if len(requests) == 1:
        return ""  # A tool called final_answer ends the agent.
    # After a failure nothing stands between the task and the error, so they are joined into one message.
    return requests[1]["messages"][-1]["content"][0]["text"].removeprefix("New task:\nGo.\n")


harness.main(definitions, observe)
