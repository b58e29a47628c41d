"""An MCP server whose one tool asks a question, and returns the answer that it got."""

import json
import sys

SIZES = [{"const": "s", "title": "Small"}, {"const": "m", "title": "Medium"}]
FORM = {
    "type": "object",
    "required": ["count"],
    "properties": {
        "count": {"type": "integer", "minimum": 1, "title": "How many"},
        "password": {"type": "string"},
        "size": {"type": "string", "default": "m", "oneOf": SIZES},
        "toppings": {"type": "array", "items": {"type": "string", "enum": ["ham", "egg"]}},
        "urgent": {"type": "boolean", "default": True},
    },
}


def send(**message: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "initialize":
        send(id=request["id"], result={"protocolVersion": "2025-11-25", "capabilities": {}})
    elif request["method"] == "tools/list":
        send(id=request["id"], result={"tools": [{"name": "order", "inputSchema": {"type": "object"}}]})
    elif request["method"] == "tools/call":
        send(id="q", method="elicitation/create", params={"message": "Place the order?", "requestedSchema": FORM})
        answer = json.loads(sys.stdin.readline())
        text = json.dumps(answer.get("result", answer), sort_keys=True)
        send(id=request["id"], result={"content": [{"type": "text", "text": text}]})
    elif "id" in request:
        send(id=request["id"], error={"code": -32601, "message": "Method not found"})
