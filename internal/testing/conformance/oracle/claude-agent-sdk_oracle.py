import asyncio
import json

import harness
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, SdkMcpTool, Transport, create_sdk_mcp_server


class ScriptedProgram(Transport):
    """Stands in for Claude Code. Given a prompt, it connects to the server, makes one request and ends the turn."""

    def __init__(self, method, params):
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "oracle", "version": "1"}}
        self.script = [
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": method, "params": params},
        ]
        self.outbox, self.answer = asyncio.Queue(), None

    async def write(self, data):
        message = json.loads(data)
        if message["type"] == "control_request":
            response = {"subtype": "success", "request_id": message["request_id"], "response": {}}
            await self.outbox.put({"type": "control_response", "response": response})
        elif self.script:
            rpc = {"jsonrpc": "2.0"} | self.script.pop(0)
            request = {"subtype": "mcp_message", "server_name": "oracle", "message": rpc}
            await self.outbox.put({"type": "control_request", "request_id": rpc["method"], "request": request})
        else:
            self.answer = message["response"]["response"]["mcp_response"]["result"]
            counts = {"duration_ms": 0, "duration_api_ms": 0, "num_turns": 1}
            await self.outbox.put(
                {"type": "result", "subtype": "success", "is_error": False, "session_id": ""} | counts
            )

    async def read_messages(self):
        while True:
            yield await self.outbox.get()

    def is_ready(self):
        return True

    async def connect(self):
        pass

    close = end_input = connect


async def ask(tool, method, params):
    program = ScriptedProgram(method, params)
    options = ClaudeAgentOptions(mcp_servers={"oracle": create_sdk_mcp_server("oracle", tools=[tool])})
    async with ClaudeSDKClient(options, transport=program) as client:
        await client.query("Go.")
        async for _ in client.receive_response():
            pass
    return program.answer


def definitions(folder):
    for file, module in harness.modules_in(folder):
        for symbol, tool in vars(module).items():
            if isinstance(tool, SdkMcpTool):
                [sent] = asyncio.run(ask(tool, "tools/list", {}))["tools"]
                schema = sent["inputSchema"]
                yield {
                    "file": file,
                    "symbol": symbol,
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": list(schema["properties"]),
                    "required": schema.get("required", []),
                    "sent": {"name": sent["name"], "description": sent["description"], "parameters": schema},
                }


def observe(folder, case):
    module, symbol = harness.load(folder, case)
    tool = getattr(module, symbol)
    answer = asyncio.run(ask(tool, "tools/call", {"name": tool.name, "arguments": case["args"]}))
    return "\n".join(block["text"] if "text" in block else f"[{block['mimeType']}]" for block in answer["content"])


harness.forbid_programs()
harness.main(definitions, observe)
