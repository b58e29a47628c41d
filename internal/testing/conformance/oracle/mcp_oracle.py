import asyncio
import inspect
from pathlib import Path

import fastmcp
import harness
import mcp
from mcp.server.mcpserver import MCPServer


def server_of(module):
    return next((value for value in vars(module).values() if isinstance(value, fastmcp.FastMCP | MCPServer)), None)


def client_of(server):
    return mcp.Client(server if isinstance(server, MCPServer) else server._mcp_server)


async def tools_of(server):
    """Yields what a client is told of each tool, with the file and the symbol of its function."""
    async with client_of(server) as client:
        for listed in (await client.list_tools()).tools:
            own = (
                server._tool_manager.get_tool(listed.name)
                if isinstance(server, MCPServer)
                else await server.get_tool(listed.name)
            )
            function = inspect.unwrap(own.fn)
            yield listed, Path(function.__code__.co_filename), function.__qualname__.replace("<locals>.", "")


def listing(server):
    async def collect():
        return [entry async for entry in tools_of(server)]

    return asyncio.run(collect())


def definitions(folder):
    for _, module in harness.modules_in(folder):
        for listed, file, symbol in listing(server) if (server := server_of(module)) else ():
            yield {
                "file": file.relative_to(folder).as_posix(),
                "symbol": symbol,
                "name": listed.name,
                "description": listed.description or "",
                "parameters": list(listed.input_schema["properties"]),
                "required": listed.input_schema.get("required", []),
                "sent": {
                    "name": listed.name,
                    "description": listed.description or "",
                    "parameters": listed.input_schema,
                },
            }


def observe(folder, case):
    module, wanted = harness.load(folder, case)
    server = server_of(module)
    name = next(listed.name for listed, _, symbol in listing(server) if symbol == wanted)

    async def call():
        async with client_of(server) as client:
            return await client.call_tool(name, case["args"])

    return "\n".join(block.text for block in asyncio.run(call()).content)


harness.main(definitions, observe)
