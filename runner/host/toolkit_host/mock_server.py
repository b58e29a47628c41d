"""Answers one HTTP request on a socket pair.

The client's own code then does the parsing, redirects, cookies and decompression,
and no port or certificate is needed.
"""

from __future__ import annotations

import _thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    import socket
    from io import BufferedReader

    from .network import Network


def full_url(scheme: str, host: str, port: int, target: str) -> str:
    if target.startswith(("http://", "https://")):  # as sent to a proxy
        return target
    if ":" in host and not host.startswith("["):
        host = f"[{host}]"
    return f"{scheme}://{host}{'' if (scheme, port) in (('http', 80), ('https', 443)) else f':{port}'}{target}"


def connect(network: Network, scheme: str, host: str, port: int) -> socket.socket:
    import socket

    client, server = socket.socketpair()
    server.settimeout(None)
    _thread.start_new_thread(_serve, (network, server, scheme, host, port))
    return client


def _serve(network: Network, server: socket.socket, scheme: str, host: str, port: int) -> None:
    from http.client import HTTPException, parse_headers

    try:
        with server, server.makefile("rb") as stream:
            method, target, _ = stream.readline().decode("latin-1").split()
            headers = parse_headers(stream)
            if "chunked" in headers.get("Transfer-Encoding", "").lower():
                body = _read_chunks(stream)
            else:
                body = stream.read(int(headers.get("Content-Length", 0)))
            if answer := network.exchange(method, full_url(scheme, host, port, target), headers.items(), body):
                status, reason, pairs, content = answer
                lines = [f"HTTP/1.1 {status} {reason}", *map(": ".join, pairs), "Connection: close", "", ""]
                server.sendall("\r\n".join(lines).encode() + content)
    except (OSError, ValueError, HTTPException):
        # The client hung up or did not speak HTTP; the closed socket is its answer.
        return


def _read_chunks(stream: BufferedReader) -> bytes:
    chunks = []
    while size := int(stream.readline().split(b";")[0], 16):
        chunks.append(stream.read(size))
        stream.readline()
    stream.readline()
    return b"".join(chunks)
