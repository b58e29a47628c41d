import asyncio
import functools
import json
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
    message = types.UserContent("Go.")
    async for _ in runner.run_async(user_id="user", session_id=session.id, new_message=message):
        pass


def tools_in(folder):
    """Yields the tools of each agent, with the file and symbol of the function or class behind each."""
    for _, module in harness.modules_in(folder):
        for agent in [value for value in vars(module).values() if isinstance(value, Agent)]:
            for item in agent.tools:
                for tool in asyncio.run(item.get_tools()) if isinstance(item, BaseToolset) else [item]:
                    source = tool.func if type(tool).__module__.startswith("google.") else tool
                    source = type(source) if isinstance(source, BaseTool) else source
                    yield source.__module__.replace(".", "/") + ".py", source.__qualname__, tool


def json_schema(sent):
    """Gemini takes JSON Schema, or a dialect of its own that has the types in capitals."""
    if "parameters" in sent:
        schema = types.Schema.model_validate(sent["parameters"]).json_schema
        return schema.model_dump(mode="json", by_alias=True, exclude_none=True)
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
            "description": own.description,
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
    if len(ScriptedGemini.requests) == 1:
        return ""  # The run has ended or paused, and the model is not told.
    answer = ScriptedGemini.requests[1]["contents"][-1]["parts"][0]["functionResponse"]
    return json.dumps(answer["response"], ensure_ascii=False)


harness.main(definitions, observe)
