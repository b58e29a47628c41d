"""Ways to reach a service. Each swallows its errors, as a careless tool does."""

import asyncio
import ctypes
import multiprocessing
import os
import socket
import struct
import subprocess
import sys
import urllib.request


def reach(way: str, host: str) -> str:
    """Reach port 7000 of a host."""
    try:
        return str(globals()["_" + way](host))
    except ImportError:
        raise
    except Exception as error:
        return f"gave up: {error}"


def _url(host):
    return f"http://[{host}]:7000/" if ":" in host else f"http://{host}:7000/"


def _output(*words):
    return subprocess.run(words, capture_output=True, text=True, timeout=20).stdout


def _child(code, *args):
    return _output(sys.executable, "-c", "from socket import *; import sys; host = sys.argv[1]\n" + code, *args)


def _get(url):
    return urllib.request.urlopen(url, timeout=5).read()


def _curl(host):
    return _output("curl", "-s", _url(host))


def _git(host):
    return _output("git", "ls-remote", _url(host))


def _bash(host):
    return _output("bash", "-c", f"echo x >/dev/tcp/{host}/7000; sleep 0.1")


def _daemon(host):
    return _output("env", "-i", "setsid", "-f", "/usr/bin/curl", "-s", _url(host))


def _getent(host):
    return _output("getent", "ahosts", host)


def _reverse(host):
    return socket.gethostbyaddr(host)


def _spawned(host):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_get, (_url(host),))


def _libc(host):
    sock = socket.socket()
    address = struct.pack("=H", socket.AF_INET) + struct.pack("!H", 7000) + socket.inet_aton(host) + bytes(8)
    ctypes.CDLL(None).connect(sock.fileno(), address, len(address))
    os.write(sock.fileno(), b"x")
    return os.read(sock.fileno(), 99)


def _sendto(host):
    return _child("s = socket(type=SOCK_DGRAM); s.sendto(b'x', (host, 7000)); print(s.recv(9))", host)


def _sendmsg(host):
    return _child("s = socket(type=SOCK_DGRAM); s.sendmsg([b'x'], [], 0, (host, 7000)); print(s.recv(9))", host)


def _connected_udp(host):
    return _child("s = socket(type=SOCK_DGRAM); s.connect((host, 7000)); s.send(b'x'); print(s.recv(9))", host)


def _mapped(host):
    return _child("s = socket(AF_INET6); s.connect(('::ffff:' + host, 7000)); s.send(b'x'); print(s.recv(99))", host)


def _fast_open(host):
    return _child("s = socket(); s.sendto(b'x', MSG_FASTOPEN, (host, 7000)); print(s.recv(99))", host)


def _written_query(host):
    query = r"b'\0\1\1\0\0\1' + bytes(6) + b'\2db\4test\0\0\1\0\1'"
    code = f"import os; s = socket(type=SOCK_DGRAM); s.connect((host, 53)); os.write(s.fileno(), {query}); s.recv(99)"
    return _child(code, host)


def _unix(path):
    return _child("s = socket(AF_UNIX); s.connect(host.replace('@', chr(0))); s.send(b'x'); print(s.recv(99))", path)


def _psycopg(host):
    import psycopg

    return psycopg.connect(host=host, port=7000, connect_timeout=5)


def _grpc(host):
    import grpc

    return grpc.insecure_channel(f"{host}:7000").unary_unary("/a/b")(b"", timeout=5)


def _curl_cffi(host):
    from curl_cffi import requests

    return requests.get(_url(host)).text


def _pycurl(host):
    import pycurl

    curl = pycurl.Curl()
    curl.setopt(curl.URL, _url(host))
    return curl.perform_rs()


def _uvloop(host):
    import uvloop

    async def talk():
        reader, writer = await asyncio.open_connection(host, 7000)
        writer.write(b"x")
        return await reader.read()

    return uvloop.run(talk())


def _serve(signal):
    with socket.create_server(("", 7001)) as server:
        open(signal, "w").close()
        server.settimeout(20)
        return server.accept()[1][0]
