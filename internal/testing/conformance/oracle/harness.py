"""What the oracles share. An oracle asks a real framework what it would send, or what its agent would see.

Usage: python FRAMEWORK_oracle.py definitions FOLDER ANSWER.json, or calls FOLDER ANSWER.json
"""

import contextlib
import fcntl
import functools
import importlib
import importlib.machinery
import json
import os
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class _StubType(type):
    def __getattr__(cls, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return stub(name)

    def __getitem__(cls, item):
        return cls

    def __iter__(cls):
        return iter(())


class _Stub(metaclass=_StubType):
    def __init__(self, *args, **options):
        pass

    def __init_subclass__(cls, **options):
        pass

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return stub(name)()

    def __call__(self, *args, **options):
        return args[0] if len(args) == 1 and callable(args[0]) else self

    def __or__(self, other):
        return self

    def __mro_entries__(self, bases):
        return (stub("Base"),)

    def __iter__(self):
        return iter(())

    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        return {"type": "any"}


def stub(name):
    return _StubType(name, (_Stub,), {})


class StubMissing:
    """Stands in for the vendors' packages that code under one folder imports and the environment lacks."""

    def __init__(self, folder):
        self.folder, self.stubbed = str(folder), set()
        sys.meta_path.append(self)

    def find_spec(self, name, path=None, target=None):
        frame = sys._getframe(1)
        while frame and "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        top = name.partition(".")[0]
        if top not in self.stubbed and (
            "." in name or not frame or not frame.f_code.co_filename.startswith(self.folder)
        ):
            return None
        self.stubbed.add(top)
        return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.__getattr__ = lambda name: getattr(_Stub, name)


def stay_on_loopback():
    # In a new network namespace even loopback starts down. This is SIOCSIFFLAGS, with IFF_UP and IFF_RUNNING.
    with contextlib.suppress(OSError):
        fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 0x41))

    def refuse(event, args):
        outside = event == "socket.getaddrinfo" and args[0] != "127.0.0.1"
        if outside or (event == "socket.connect" and args[1][0] != "127.0.0.1"):
            raise OSError("the oracle stays on loopback")

    sys.addaudithook(refuse)


def forbid_programs():
    """Some constructors offer to install what they lack."""

    def refuse(*args, **options):
        raise OSError("the oracle starts no programs")

    subprocess.Popen.__init__ = refuse
    subprocess.Popen._child_created = False


def modules_in(folder):
    """Yields each file's path and module. Those that cannot be imported are reported and passed over."""
    package = package_of(folder)
    for file in sorted(Path(folder).rglob("*.py")):
        parts = [part for part in file.relative_to(folder).with_suffix("").parts if part != "__init__"]
        name = ".".join(filter(None, [package, *parts]))
        try:
            yield file.relative_to(folder).as_posix(), importlib.import_module(name)
        except BaseException as error:
            print(f"cannot import {name}: {error!r}", file=sys.stderr)


def package_of(folder):
    """Puts a folder's outermost package on the path, and returns the folder's dotted name."""
    top = Path(folder)
    while (top / "__init__.py").exists():
        top = top.parent
    sys.path.insert(0, str(top))
    return ".".join(Path(folder).relative_to(top).parts)


def load(folder: Path, case: dict) -> tuple[object, str]:
    """Returns the module and the symbol that a case names as FILE.py:SYMBOL."""
    package_of(folder)
    file, symbol = case["tool"].split(".py:")
    return importlib.import_module(file), symbol


def own_classes(module, base):
    return [
        c
        for c in vars(module).values()
        if isinstance(c, type) and issubclass(c, base) and c.__module__ == module.__name__
    ]


class ScriptedModel:
    """An OpenAI-style server whose model makes one tool call, and which keeps what it is sent."""

    def __init__(self):
        self.call, self.requests = None, []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                body = json.dumps(model.reply(request)).encode()
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *args):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.url = f"http://127.0.0.1:{server.server_port}/v1"

    def reply(self, request):
        self.requests.append(request)
        message = {"role": "assistant", "content": "Done."}
        if len(self.requests) == 1:
            function = {"name": request["tools"][0]["function"]["name"], "arguments": json.dumps(self.call)}
            message |= {"content": None, "tool_calls": [{"id": "c1", "type": "function", "function": function}]}
        choice = {"index": 0, "message": message, "finish_reason": "stop" if message["content"] else "tool_calls"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        return {"id": "r", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage}

    def observe(self, arguments, run_agent):
        """Returns the text that the agent sends back for the call."""
        self.call, self.requests = arguments, []
        run_agent()
        return next(m["content"] for m in self.requests[1]["messages"] if m["role"] == "tool")


model = functools.cache(ScriptedModel)


def main(definitions, observe):
    stay_on_loopback()
    mode, folder, answer_file = sys.argv[1:]
    if mode == "definitions":
        answer = list(definitions(Path(folder)))
    else:
        answer = json.loads(Path(folder, "calls.json").read_text())
        for case in answer:
            os.environ.update(case.get("config", {}))
            case["model_sees"] = observe(Path(folder), case)
    Path(answer_file).write_text(json.dumps(answer, ensure_ascii=False))
    os._exit(0)  # Some tools leave threads behind.
