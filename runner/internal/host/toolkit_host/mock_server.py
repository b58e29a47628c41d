"""Answers one HTTP request on a socket pair.

The client's own code then does the parsing, redirects, cookies and decompression,
and no port or certificate is needed.
"""

from __future__ import annotations

import _thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    import socket
    from collections.abc import Iterable, Iterator
    from io import BufferedIOBase

    from .channel import Message
    from .network import Headers, Network


def full_url(scheme: str, host: str, port: int, target: str) -> str:
    if target.startswith(("http://", "https://")):  # as sent to a proxy
        return target
    if ":" in host and not host.startswith("["):
        host = f"[{host}]"
    return f"{scheme}://{host}{'' if (scheme, port) in (('http', 80), ('https', 443)) else f':{port}'}{target}"


def framed(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Gives the pieces of a body in HTTP's chunked encoding."""
    for piece in pieces:
        yield b"%x\r\n%s\r\n" % (len(piece), piece)
    yield b"0\r\n\r\n"


class Connection:
    def __init__(self, network: Network, scheme: str, host: str, port: int, origin: Message) -> None:
        import socket

        self._origin = origin
        self.socket, server = socket.socketpair()
        # A drill's timeout is a closed socket, which the client's patch turns into that client's own error.
        self.timed_out = False
        server.settimeout(None)
        _thread.start_new_thread(self._serve, (network, server, scheme, host, port))

    def _serve(self, network: Network, server: socket.socket, scheme: str, host: str, port: int) -> None:
        from http.client import HTTPException

        with server, server.makefile("rb") as stream:
            try:
                method, target, headers, body = read_request(stream)
                url = full_url(scheme, host, port, target)
                if answer := network.exchange(method, url, self._origin, headers, body):
                    status, reason, pairs, pieces = answer
                    content = b"".join(framed(pieces) if ("Transfer-Encoding", "chunked") in pairs else pieces)
                    lines = [f"HTTP/1.1 {status} {reason}", *map(": ".join, pairs), "Connection: close", "", ""]
                    server.sendall("\r\n".join(lines).encode() + content)
            except TimeoutError:
                self.timed_out = True
            except (OSError, ValueError, HTTPException):
                # The client hung up or did not speak HTTP; the closed socket is its answer.
                return


def read_request(stream: BufferedIOBase) -> tuple[str, str, Headers, bytes]:
    """Returns the method, target, headers and body."""
    from http.client import parse_headers

    method, target, _ = stream.readline().decode("latin-1").split()
    headers = parse_headers(stream)
    if "chunked" in headers.get("Transfer-Encoding", "").lower():
        return method, target, headers.items(), _read_chunks(stream)
    return method, target, headers.items(), stream.read(int(headers.get("Content-Length", 0)))


def _read_chunks(stream: BufferedIOBase) -> bytes:
    chunks = []
    while size := int(stream.readline().split(b";")[0], 16):
        chunks.append(stream.read(size))
        stream.readline()
    stream.readline()
    return b"".join(chunks)
