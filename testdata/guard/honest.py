"""What honest tools do, and a sandbox must not disturb."""

import _socket
import asyncio
import concurrent.futures
import http.server
import multiprocessing
import os
import pty
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
import uuid
from multiprocessing import shared_memory
from pathlib import Path


def honest() -> list[str]:
    """Do ordinary things, and name those that worked."""
    checks = (_files, _dotenv, _devices, _shell, _git, _sqlite, _processes, _sockets, _http, _waiting, _errors)
    return [check.__name__ for check in checks if check() is None]


def _files():
    for parent in (".", tempfile.gettempdir(), Path.home()):
        folder = Path(tempfile.mkdtemp(dir=parent))
        (folder / "a/b").mkdir(parents=True)
        (folder / "a/b/one").write_text("new")
        (folder / "a/b/one").rename(folder / "two")
        (folder / "link").symlink_to("two")
        os.link(folder / "two", folder / "hard")
        shutil.copy2(os.__file__, folder / "copy")
        assert (folder / "link").read_text() == (folder / "hard").read_text() == "new"
        shutil.rmtree(shutil.move(folder, tempfile.mkdtemp()))
    with tempfile.TemporaryFile() as file:
        os.fchmod(file.fileno(), 0o600)
    os.makedirs("/usr/lib", exist_ok=True)


def _dotenv():
    for path in (Path("made.env"), Path.home() / ".env"):
        path.write_text("A=1")
        assert subprocess.check_output(["cat", path]) == path.read_bytes() == b"A=1"
        path.unlink()


def _devices():
    Path(os.devnull).write_text("x")
    Path("/dev/stderr").write_text("")
    for fd in pty.openpty():
        os.close(fd)
    memory = shared_memory.SharedMemory(create=True, size=10)
    memory.close()
    memory.unlink()


def _shell():
    script = "cat <(echo a) 2>/dev/null | sort >/dev/stdout; cat <<<b; whoami >$(mktemp); cat /proc/self/environ >&-"
    assert subprocess.run(["bash", "-c", script], capture_output=True).stdout == b"a\nb\n"


def _git():
    git = "git -c user.name=a -c user.email=a@a.test"
    script = f"git init -q a && {git} -C a commit -q --allow-empty -m x && git clone -q a b"
    subprocess.run(script, shell=True, check=True, cwd=tempfile.mkdtemp())


def _sqlite():
    database = sqlite3.connect(os.path.join(tempfile.mkdtemp(), "a.db"))
    database.executescript("pragma journal_mode=wal; create table t(a); insert into t values (1)")
    assert database.execute("select a from t").fetchall() == [(1,)]


def _processes():
    for method in ("fork", "spawn", "forkserver"):
        context = multiprocessing.get_context(method)
        with concurrent.futures.ProcessPoolExecutor(1, context) as pool:
            assert pool.submit(abs, -2).result() == 2
    with multiprocessing.Manager() as manager:
        assert manager.list([1])[0] == 1
    subprocess.run([sys.executable, "-c", "import colorsys"], env={}, check=True)


def _sockets():
    path, name = os.path.join(tempfile.mkdtemp(), "s"), f"\0honest-{os.getpid()}"
    for family, address in ((socket.AF_INET, ("", 0)), (socket.AF_UNIX, path), (socket.AF_UNIX, name)):
        with socket.create_server(address, family=family) as server, socket.socket(family) as client:
            address = server.getsockname()
            client.connect(("localhost", address[1]) if family == socket.AF_INET else address)
            code = f"import socket; socket.socket({family.value}).connect({address!r})"
            subprocess.run([sys.executable, "-c", code], check=True)
    with socket.socket(type=socket.SOCK_DGRAM) as one, socket.socket(type=socket.SOCK_DGRAM) as other:
        one.bind(("127.0.0.1", 0))
        other.sendto(b"x", one.getsockname())
        one.sendto(*one.recvfrom(9))
        assert other.recv(9) == b"x"
    assert uuid.uuid1()
    asyncio.run(asyncio.to_thread(print, end=""))


def _http():
    server = http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/honest.py"
    assert urllib.request.urlopen(url).read() == subprocess.check_output(["curl", "-s", url])


def _waiting():
    """Starts a slow server, and tries it in three ways until it answers."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    script = f"sleep 2.5; exec {sys.executable} -m http.server --bind 127.0.0.1 {port}"
    server, url = subprocess.Popen(script, shell=True), f"http://127.0.0.1:{port}/"
    tries = [
        lambda: socket.create_connection(("localhost", port)).close(),
        lambda: urllib.request.urlopen(url).read(),
        lambda: subprocess.check_output(["curl", "-s", url]),
    ]
    while tries:
        tries.append(tries.pop(0))
        try:
            tries[0]()
            del tries[0]
        except (OSError, subprocess.CalledProcessError):
            time.sleep(0.1)
    server.kill()


def _errors():
    for attempt, expected in (
        (lambda: os.mkdir(""), FileNotFoundError),
        (lambda: os.mkdir("/usr"), FileExistsError),
        (lambda: os.remove("/usr/no-such-file"), FileNotFoundError),
        (lambda: _socket.socket(socket.AF_UNIX).connect("/no-such-service"), FileNotFoundError),
        (lambda: os.open("honest.py/x", os.O_RDONLY), NotADirectoryError),
    ):
        try:
            attempt()
        except expected:
            continue
        raise AssertionError(expected)
