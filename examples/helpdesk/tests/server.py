"""A small helpdesk to record against: python tests/server.py [PORT]. It forgets all changes when it ends."""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

PAGE = 2
TICKETS: dict[int, dict[str, Any]] = {
    number: {
        "id": number,
        "subject": subject,
        "status": "open",
        "priority": "normal",
        "customer": {"email": f"customer{number}@shop.test"},
    }
    for number, subject in enumerate(["The printer jams", "No sound in calls", "Cheap watches"], 1)
}


def answer(method: str, steps: list[str], query: dict[str, str], body: Any) -> tuple[int, dict[str, Any]]:
    if not steps and method == "GET":
        start = int(query.get("cursor", 0))
        found = [ticket for ticket in TICKETS.values() if ticket["status"] == query["status"]]
        cursor = str(start + PAGE) if len(found) > start + PAGE else None
        return 200, {"data": found[start : start + PAGE], "next_cursor": cursor}
    if not steps:
        number = max(TICKETS) + 1
        TICKETS[number] = {"id": number, "status": "open", **body}
        return 201, {"data": TICKETS[number]}
    ticket = TICKETS.get(int(steps[0]))
    if ticket is None:
        return 404, {"error": "no such ticket"}
    if steps[1:] == ["comments"]:
        return 201, {"data": body}
    if method == "PATCH":
        ticket.update(body)
    elif method == "DELETE":
        del TICKETS[ticket["id"]]
    return 200, {"data": ticket}


class Handler(BaseHTTPRequestHandler):
    def serve(self) -> None:
        address = urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        status, reply = 401, {"error": "unknown token"}
        if self.headers.get("Authorization") == "Bearer local-test-token":
            status, reply = answer(self.command, address.path.split("/")[3:], dict(parse_qsl(address.query)), body)
        text = json.dumps(reply, separators=(",", ":")).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PATCH = do_DELETE = serve  # noqa: N815


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8765), Handler)
    print(f"http://127.0.0.1:{server.server_port}/api", flush=True)
    server.serve_forever()
