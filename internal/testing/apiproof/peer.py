"""Prints the Listing of FastMCP.from_openapi for a document."""

import asyncio
import json
import sys
import time

import documents
import fastmcp
import httpx2


def required(route, schema):
    for name in schema.get("required", []):
        place = route.parameter_map.get(name, {"location": "body", "openapi_name": name})
        field = schema.get("properties", {}).get(name, {})
        defined = schema.get("$defs", {}).get(field.get("$ref", "").rpartition("/")[2], {})
        body = next(iter(route.request_body.content_schema.values()), {}) if route.request_body else {}
        if place["location"] == "body" and not body.keys() & {"properties", "allOf"}:
            yield "body *"  # The whole body is one parameter.
        elif not field.get("readOnly") and not defined.get("readOnly"):
            yield f"{place['location']} {place['openapi_name']}"


async def listing(read):
    routes, start = {}, time.perf_counter()
    server = fastmcp.FastMCP.from_openapi(
        read(),
        httpx2.AsyncClient(base_url="https://api.test"),  # It is never used.
        mcp_component_fn=lambda route, tool: routes.update({tool.name: route}),
    )
    async with fastmcp.Client(server) as client:
        listed = await client.list_tools()
    seconds, tools = time.perf_counter() - start, {}
    for tool in listed:
        route, entry = routes[tool.name], tool.model_dump(mode="json", by_alias=True, exclude_none=True)
        tools[f"{route.method} {route.path}"] = {"entry": entry, "required": [*required(route, entry["inputSchema"])]}
    return {"seconds": seconds, "tools": tools}


# FastMCP imports much of itself on first use, which is not to be timed.
paths = {"/a": {"get": {"responses": {"204": {"description": "Done."}}}}}
asyncio.run(listing(lambda: {"openapi": "3.1.0", "info": {"title": "A", "version": "1"}, "paths": paths}))
try:
    print(json.dumps(asyncio.run(listing(lambda: documents.read(sys.argv[1])))))
except Exception as error:
    print(json.dumps({"error": f"{type(error).__name__}: {error}"}))
