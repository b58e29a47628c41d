"""Calls a tool on the in-process MCP server through which the Claude Agent SDK offers it to Claude Code."""

from __future__ import annotations

import asyncio
import json
import logging
import pkgutil
from importlib import import_module
from typing import Any, NoReturn

from ..calls import Call, UnableError
from ..channel import Message
from . import loading
from .function_tools import FunctionToolAdapter, Reply
from .mcp import versions
from .skip_agents import AgentApi
from .spy import Attribute, Spy

_TRANSPORT = "_internal.transport.subprocess_cli:SubprocessCLITransport"


class ClaudeAgentSdk(FunctionToolAdapter):
    package = "claude-agent-sdk"
    tool_classes = ("claude_agent_sdk.SdkMcpTool", "claude_code_sdk.SdkMcpTool")

    def warm(self, root: str, order: Message) -> None:
        loading.import_library(root, order, _module_of(order))

    def prepare(self, call: Call) -> None:
        super().prepare(call)
        logging.getLogger("mcp").setLevel(logging.WARNING)  # Version 1 logs each request.
        module = _module_of(call.order)
        # This is the one way in which the SDK starts the program.
        pkgutil.resolve_name(f"{module}.{_TRANSPORT}").connect = _refuse_to_start
        self.agent_api = AgentApi(
            factories=(f"{module}.query", f"{module}.ClaudeSDKClient"), stops=(f"{module}.{_TRANSPORT}.connect",)
        )

    def function_attributes(self, tool: Any) -> list[Attribute]:
        if not hasattr(tool, "handler"):
            raise UnableError("exception", "this is not a tool\nWrite @tool(name, description, input_schema) above it.")
        return [(tool, "handler")]

    def schema(self, tool: Any) -> Any:
        if _has_json_schema(tool):
            return tool.input_schema

        async def listed() -> Any:
            async with _client_for(tool) as client:
                return (await client.list_tools()).tools[0].model_dump(by_alias=True)["inputSchema"]

        return asyncio.run(listed())

    async def run(self, tool: Any, call: Call, spy: Spy) -> Reply:
        _check_schema(tool)
        async with _client_for(tool) as client:
            answer = await versions.call_tool(client, tool.name, call.order["arguments"])
        blocks = answer.get("content", [])
        text = "\n".join(block["text"] if "text" in block else f"[{block['mimeType']}]" for block in blocks)
        details = {"content": blocks} if any("text" not in block for block in blocks) else {}
        return _explained(Reply(text, failed=bool(answer.get("isError")), details=details), call, spy)

    def output(self, tool: Any, spy: Spy, reply: Reply) -> Any:
        return reply.text


def _module_of(order: Message) -> str:
    return str(order["recipe"].get("module", "claude_agent_sdk"))


async def _refuse_to_start(transport: Any) -> NoReturn:
    problem = "the tool starts an agent of its own, and toolkit never starts Claude Code"
    raise Call.current.fail("environment", f"{problem}\nMove the rest of its work to a tool that can be tested.")


def _client_for(tool: Any) -> Any:
    """Returns an async context manager that gives a client of a server with this one tool."""
    server = import_module(_module_of(Call.current.order)).create_sdk_mcp_server("toolkit", tools=[tool])
    return versions.connect(server["instance"], versions.LOW_LEVEL)


def _has_json_schema(tool: Any) -> bool:
    given = tool.input_schema
    return isinstance(given, dict) and isinstance(given.get("type"), str) and "properties" in given


def _check_schema(tool: Any) -> None:
    """With a schema that is not JSON, the server never answers a request for its tools."""
    try:
        json.dumps(tool.input_schema if _has_json_schema(tool) else None)
    except TypeError as error:
        problem = f"the schema of {tool.name} cannot be sent: {error}"
        raise UnableError("exception", f'{problem}\nName each type as in {{"type": "string"}}.') from None


def _explained(reply: Reply, call: Call, spy: Spy) -> Reply:
    """Adds what the server's answer does not show: an exception, a refusal, or a result that the SDK misread."""
    result = spy.result
    if not spy.called:
        reply.reason = reply.text if reply.text.startswith("Input validation error: ") else ""
    elif spy.error is not None:
        reply.error = spy.error
    elif asyncio.iscoroutine(result):
        pass  # A wrapper that is not async hid the outcome from the spy.
    elif not isinstance(result, dict) or reply.failed and not result.get("is_error"):
        reply.failed = True
        call.note('the SDK could not use the result; an async def must return {"content": [{"type": "text", ...}]}')
    elif not reply.failed and (result.get("is_error") or result.get("isError")):
        reply.failed = True
        call.note('Claude is not told that this is a failure; the SDK reads only "is_error", and only since 0.1.51')
    elif "content" not in result:
        call.note('the result has no "content", so the model gets nothing')
    return reply


ADAPTER = ClaudeAgentSdk()
