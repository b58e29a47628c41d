"""Offers what the official conformance suite asks a server for, under the names that it expects."""

import asyncio
import base64
import json
import socket
import sys

import uvicorn
from fastmcp import Context, FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.prompts import Message
from mcp import types

server = FastMCP("whole", instructions="Try everything.")
BYTES = b"\x00\x01\x02 not text"
ENCODED = base64.b64encode(BYTES).decode()
PICTURE = types.ImageContent(type="image", data=ENCODED, mime_type="image/png")


def embedded(uri):
    contents = types.TextResourceContents(uri=uri, mime_type="text/plain", text="inside")
    return types.EmbeddedResource(type="resource", resource=contents)


async def ask_user(context, message, **fields):
    schema = {"type": "object", "properties": fields}
    answer = await context.session.elicit(message, schema, related_request_id=context.request_id)
    return f"{answer.action}: {answer.content}"


@server.tool
def test_simple_text() -> str:
    """Say something."""
    return "something"


@server.tool
def test_image_content():
    """Show a picture."""
    return PICTURE


@server.tool
def test_audio_content():
    """Play a sound."""
    return types.AudioContent(type="audio", data=ENCODED, mime_type="audio/wav")


@server.tool
def test_embedded_resource():
    """Hand over a resource."""
    return embedded("test://inside")


@server.tool
def test_multiple_content_types():
    """Give one of each."""
    return [types.TextContent(type="text", text="three"), PICTURE, embedded("test://inside")]


@server.tool
def test_error_handling():
    """Fail."""
    raise ToolError("as promised")


@server.tool
async def test_tool_with_logging(context: Context) -> str:
    """Log three lines."""
    for line in ("one", "two", "three"):
        await context.info(line)
    await asyncio.sleep(0.05)
    return "logged"


@server.tool
async def test_tool_with_progress(context: Context) -> str:
    """Take three steps."""
    for done in (0, 50, 100):
        await context.report_progress(done, 100)
    await asyncio.sleep(0.05)
    return "there"


@server.tool
async def test_sampling(prompt: str, context: Context) -> str:
    """Ask the client's model."""
    message = types.SamplingMessage(role="user", content=types.TextContent(type="text", text=prompt))
    reply = await context.session.create_message([message], max_tokens=20, related_request_id=context.request_id)
    return reply.content.text


@server.tool
async def test_elicitation(message: str, context: Context) -> str:
    """Ask the user."""
    return await ask_user(context, message, username={"type": "string"}, email={"type": "string"})


@server.tool
async def test_elicitation_sep1034_defaults(context: Context) -> str:
    """Ask the user, with an answer filled in."""
    return await ask_user(
        context,
        "Is this you?",
        name={"type": "string", "default": "John Doe"},
        age={"type": "integer", "default": 30},
        score={"type": "number", "default": 95.5},
        status={"type": "string", "enum": ["active", "inactive", "pending"], "default": "active"},
        verified={"type": "boolean", "default": True},
    )


@server.tool
async def test_elicitation_sep1330_enums(context: Context) -> str:
    """Ask the user to choose."""
    bare = {"type": "string", "enum": ["a", "b"]}
    titled = [{"const": letter, "title": letter.upper()} for letter in "ab"]
    return await ask_user(
        context,
        "Which?",
        untitledSingle=bare,
        titledSingle={"type": "string", "oneOf": titled},
        legacyEnum=bare | {"enumNames": ["A", "B"]},
        untitledMulti={"type": "array", "items": bare},
        titledMulti={"type": "array", "items": {"anyOf": titled}},
    )


@server.resource("test://static-text", mime_type="text/plain")
def text():
    """Some text."""
    return "text"


@server.resource("test://static-binary", mime_type="image/png")
def binary():
    """Some bytes."""
    return BYTES


@server.resource("test://template/{key}/data", mime_type="application/json")
def by_key(key: str):
    """One entry."""
    return json.dumps({"id": key})


@server.prompt
def test_simple_prompt():
    """Greet."""
    return "Hello."


@server.prompt
def test_prompt_with_arguments(arg1: str, arg2: str):
    """Greet two."""
    return f"Hello, {arg1} and {arg2}."


@server.prompt
def test_prompt_with_embedded_resource(resourceUri: str):  # noqa: N803
    """Ask about a resource."""
    return [Message(embedded(resourceUri))]


@server.prompt
def test_prompt_with_image():
    """Ask about a picture."""
    return [Message(PICTURE)]


async def complete(*_):
    return types.CompleteResult(completion=types.Completion(values=["first"]))


async def agree(*_):
    return types.EmptyResult()


server._mcp_server.add_request_handler("completion/complete", types.CompleteRequestParams, complete)
server._mcp_server.add_request_handler("resources/subscribe", types.SubscribeRequestParams, agree)
server._mcp_server.add_request_handler("resources/unsubscribe", types.UnsubscribeRequestParams, agree)

if __name__ == "__main__" and sys.argv[1:] != ["http"]:
    server.run()
elif __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(server.http_app(), log_level="error")).run([listener])
