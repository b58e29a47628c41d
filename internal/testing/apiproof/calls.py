"""Calls each tool of a generated toolkit against a server on this machine, and prints a Call for each request."""

import importlib
import itertools
import json
import os
import re
import subprocess
import sys
import threading
import warnings
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import documents
import httpx
from validators import Invalid, Validator

numbers = itertools.count()


class Handler(BaseHTTPRequestHandler):
    last, wants_digest = None, False

    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        Handler.last = self
        self.send_response(401 if self.wants_digest and "Authorization" not in self.headers else 200)
        self.send_header("WWW-Authenticate", 'Digest realm="api", nonce="1"')
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else b'{"access_token": "granted-token"}')

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_TRACE = answer

    def log_message(self, *_):
        pass


def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        raise OSError(f"the tool tried to reach {arguments[0]}")


def filled(schema, root, depth=0):
    """Makes a value with every member that a schema has, down to some depth. Each of its texts is unlike any other."""
    while "$ref" in schema:
        schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
    if "const" in schema or "enum" in schema:
        return [value for value in schema.get("enum", [schema.get("const")]) if value is not None][-1]
    if "anyOf" in schema:
        return filled([choice for choice in schema["anyOf"] if choice.get("type") != "null"][0], root, depth)
    kind, members = schema.get("type"), schema.get("properties", {})
    if kind == "array":
        return [filled(schema.get("items") or {}, root, depth + 1) for _ in range(2 if depth < 2 else int(depth < 9))]
    if kind == "object" and members.keys() == {"name", "text", "base64"}:
        return {"name": "notes.txt", "text": filled({"type": "string"}, root)}
    if kind == "object" and (members or schema.get("additionalProperties", True) not in (True, {})):
        required = schema.get("required", [])
        optional = {name: members[name] for name in members if name not in required and depth < 5}
        return {name: filled(members[name], root, depth + 1) for name in required} | fillable(optional, root, depth + 1)
    if kind in (None, "object"):
        raise NotImplementedError("the tool's schema allows any value")
    return {"integer": 7, "number": 7.0, "boolean": True, "null": None}.get(kind, f"text{next(numbers)}x")


def fillable(members, root, depth=0):
    values = {}
    for name, member in members.items():
        try:
            values[name] = filled(member, root, depth)
        except (NotImplementedError, RecursionError):
            pass
    return values


def before_encoding(client, arguments):
    """Gives the values that a tool passed to request(), by their place. A file is its text."""

    def plain(value, has_files=False):
        if isinstance(value, client.Styled):
            return plain(value.value, has_files and value.style != "json")
        if isinstance(value, list):
            return [plain(item, has_files) for item in value]
        if isinstance(value, dict) and has_files and "name" in value and value.keys() <= {"name", "text", "base64"}:
            return value.get("text") or value.get("base64")
        if isinstance(value, dict):
            return {name: plain(item) for name, item in value.items()}
        return None if value is client.OMIT else value

    places = {"path": "path", "query": "query", "headers": "header", "cookies": "cookie"}
    places |= {keyword: "formData" for keyword in ("form", "multipart") if keyword in arguments}
    given = {}
    for keyword, place in places.items():
        values = {name: plain(value, keyword == "multipart") for name, value in (arguments.get(keyword) or {}).items()}
        given[place] = {name: value for name, value in values.items() if value is not None}
    given["body"] = plain(arguments.get("json", arguments.get("content")))
    return given


def names_sent(given, sent):
    """Also gives the names that only the request has, such as those of credentials."""
    names = [f"{place} {name}" for place in ("path", "query", "header", "cookie") for name in given[place]]
    names += [f"query {unquote(name)}" for name in re.findall(r"[?&]([^=&]+)", sent.path)]
    names += [f"header {name}" for name in sent.headers]
    fields = given.get("formData", given["body"])
    if isinstance(fields, dict) and b"{" in sent.body[:1]:
        fields = json.loads(sent.body)
    names += [f"body {name}" for name in fields] if isinstance(fields, dict) else []
    return names + ["body *"] * bool(sent.body)


def call(tool, arguments, validator):
    module = importlib.import_module(tool["file"].removesuffix(".py").replace("/", "."))
    client = importlib.import_module(".client", module.__package__)
    result, passed = {"tool": tool["name"], "verdict": "valid"}, {}

    def request(method, route, **keywords):
        passed.update(keywords, route=route)
        result["operation"] = f"{method} {route}"
        choices = validator.security(method, route)
        Handler.wants_digest = any(scheme.get("scheme") == "digest" for choice in choices for scheme in choice)
        return client.request(method, route, **keywords)

    module.request = request
    try:
        getattr(module, tool["symbol"])(**arguments)
        sent, given = Handler.last, before_encoding(client, passed)
        result["sent"] = names_sent(given, sent)
        whole = f"{sent.path} {sent.headers} {sent.body}"
        for name, value in arguments.items():
            if any(text not in whole for text in re.findall(r"text\d+x", json.dumps(value))):
                raise Invalid(f"the argument {name} is not in the request")
        unjudged = validator.judge(passed["route"], given, sent)
    except (Invalid, client.ApiError, TypeError) as error:
        return result | {"verdict": "invalid", "reason": str(error)}
    except Exception as error:
        unjudged = [f"the validator cannot read the document: {type(error).__name__}: {str(error)[:200]}"]
    return result | ({"verdict": "unjudged", "reason": "; ".join(unjudged)} if unjudged else {})


def main(document, folder, binary):
    listed = subprocess.run([binary, "-C", folder, "list", "--format", "json"], check=True, stdout=subprocess.PIPE)
    cases = {}
    for path in Path(folder, "tests").glob("*.cases.yaml"):
        cases |= {case["tool"]: case.get("args") or {} for case in documents.read(path)}
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    config = documents.read(Path(folder, "toolkit.yaml"))["config"]
    for name, key in config.items():
        os.environ[name] = re.sub(r"^https://[^/]+", f"http://127.0.0.1:{server.server_port}", key["mock"])
    sys.addaudithook(refuse_other_hosts)
    sys.path.insert(0, folder)
    # Loading the certificates for each request would take most of the time.
    context = httpx.create_ssl_context()
    httpx._transports.default.create_ssl_context = lambda **_: context

    tools, calls = json.loads(listed.stdout)["tools"], []
    validator = Validator(document, is_loose=False)
    for tool in tools:
        calls.append(call(tool, cases[tool["name"]], validator) | {"arguments": "case"})
    for name, key in config.items():
        if "CLIENT_ID" in key["description"]:
            del os.environ[name]  # Without this token, the client asks for one.
    validator = Validator(document, is_loose=True)
    for tool in tools:
        arguments = cases[tool["name"]] | fillable(tool["input_schema"]["properties"], tool["input_schema"])
        calls.append(call(tool, arguments, validator) | {"arguments": "filled"})
    print(json.dumps(calls))


warnings.simplefilter("ignore")
main(*sys.argv[1:])
