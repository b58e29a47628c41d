"""Prints what the server.py in the working directory lists, with any version of FastMCP or the SDK."""

import asyncio
import json
import runpy
import sys

import harness


async def listed(server):
    if "fastmcp" not in sys.modules:
        return await server.list_tools()
    async with sys.modules["fastmcp"].Client(server) as client:
        return await client.list_tools()


harness.stay_on_loopback()
tools = [tool.model_dump(by_alias=True) for tool in asyncio.run(listed(runpy.run_path("server.py")["mcp"]))]
sent = [{"name": t["name"], "description": t["description"] or "", "parameters": t["inputSchema"]} for t in tools]
print("[\n" + ",\n".join(json.dumps(tool, sort_keys=True, separators=(",", ":")) for tool in sent) + "\n]")
