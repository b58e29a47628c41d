import asyncio
import functools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import harness
from google.adk.agents import Agent
from google.adk.models import Gemini
from google.adk.runners import InMemoryRunner
from google.adk.tools import BaseTool, FunctionTool
from google.adk.tools.base_toolset import BaseToolset
from google.genai import Client, types


class ScriptedGemini(BaseHTTPRequestHandler):
    """Gemini's API, with a model that makes one call if there are arguments for it."""

    arguments, requests = None, []

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.requests.append(request)
        part = {"text": "Done."}
        if len(self.requests) == 1 and self.arguments is not None:
            part = {"functionCall": {"name": declaration(request)["name"], "args": self.arguments}}
        answer = {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *args):
        pass


@functools.cache
def server_url():
    server = HTTPServer(("127.0.0.1", 0), ScriptedGemini)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


class LocalGemini(Gemini):
    @functools.cached_property
    def api_client(self):
        return Client(api_key="mock", http_options={"base_url": server_url()})


def declaration(request):
    return request["tools"][0]["functionDeclarations"][0]


async def converse(tool, arguments):
    ScriptedGemini.arguments, ScriptedGemini.requests = arguments, []
    runner = InMemoryRunner(Agent(name="oracle", model=LocalGemini(model="gemini-2.5-flash"), tools=[tool]))
    session = await runner.session_service.create_session(app_name=runner.app_name, user_id="user")

    async def say(part):
        events = runner.run_async(user_id="user", session_id=session.id, new_message=types.UserContent(part))
        return [call async for event in events for call in event.get_function_calls()]

    for call in await say("Go."):
        if call.name == "adk_request_confirmation":
            await say(types.Part(function_response={"id": call.id, "name": call.name, "response": {"confirmed": True}}))
    if len(ScriptedGemini.requests) == 1:
        await say("Go on.")  # A tool may end the turn, and the model then reads its result in the next.


def tools_in(folder):
    """Yields the tools of each file's root_agent. A file with none has the tool that it is named after."""
    for file, module in harness.modules_in(folder):
        items = module.root_agent.tools if hasattr(module, "root_agent") else [getattr(module, module.__name__)]
        for item in items:
            for tool in asyncio.run(item.get_tools()) if isinstance(item, BaseToolset) else [item]:
                yield file, symbol_of(tool, module), tool


def symbol_of(tool, module):
    if not isinstance(tool, BaseTool):
        return tool.__qualname__.replace(".<locals>", "")
    if type(tool).__module__ == module.__name__:
        return type(tool).__name__
    return next((name for name, value in vars(module).items() if value is tool), tool.name)


def json_schema(sent):
    """Gemini takes JSON Schema, or a dialect of its own that has the types in capitals."""
    if "parameters" in sent:
        text = types.Schema.model_validate(sent["parameters"]).model_dump_json(by_alias=True, exclude_none=True)
        return json.loads(re.sub(r'"type":"[A-Z]+"', lambda match: match[0].lower(), text))
    return sent.get("parameters_json_schema") or sent.get("parametersJsonSchema")


def definitions(folder):
    for file, symbol, tool in tools_in(folder):
        asyncio.run(converse(tool, None))
        sent = declaration(ScriptedGemini.requests[0])
        schema = json_schema(sent)
        own = tool if isinstance(tool, BaseTool) else FunctionTool(tool)
        yield {
            "file": file,
            "symbol": symbol,
            "name": own.name,
            "description": own.description if isinstance(own, FunctionTool) else sent["description"],
            "parameters": list((schema or {}).get("properties", {})),
            "required": (schema or {}).get("required", []),
            "sent": {"name": sent["name"], "description": sent.get("description", ""), "parameters": schema},
        }


def observe(folder, case):
    tool = {f"{file}:{symbol}": tool for file, symbol, tool in tools_in(folder)}[case["tool"]]
    try:
        asyncio.run(converse(tool, case["args"]))
    except Exception as error:
        assert ScriptedGemini.requests, f"the agent did not reach the model: {error!r}"
    parts = [part for content in ScriptedGemini.requests[-1]["contents"] for part in content["parts"]]
    answers = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
    return json.dumps(answers[-1], ensure_ascii=False) if answers else ""


harness.main(definitions, observe)
