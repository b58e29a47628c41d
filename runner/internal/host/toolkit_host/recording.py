"""Copies real exchanges for Go to save. Each client makes its own connection, so its proxies and certificates apply."""

from __future__ import annotations

import io
from typing import Any

from . import hooks, mock_server
from .network import Network

# Secrets must be found in a body, so the server is asked only for what Go can unpack.
_ENCODINGS = "gzip, deflate"
_SWITCHING_PROTOCOLS = 101


def install() -> None:
    hooks.on_import("http.client", _copy_http_client_requests)
    hooks.on_import("aiohttp", _copy_aiohttp_requests)


def _accepted(encodings: Any) -> Any:
    return _ENCODINGS if isinstance(encodings, str) and ("br" in encodings or "zstd" in encodings) else encodings


def _copy_http_client_requests(module: Any) -> None:
    connection = module.HTTPConnection
    real_start, real_header, real_send = connection.putrequest, connection.putheader, connection.send

    def putrequest(self: Any, *args: Any, **options: Any) -> None:
        self._toolkit_sent = []
        real_start(self, *args, **options)

    def putheader(self: Any, header: Any, *values: Any) -> None:
        real_header(self, header, *(map(_accepted, values) if str(header).lower() == "accept-encoding" else values))

    def send(self: Any, data: Any) -> None:
        real_send(self, data)
        sent = vars(self).setdefault("_toolkit_sent", [])
        opens_tunnel = not sent and self._tunnel_host and bytes(data).startswith(b"CONNECT ")
        if isinstance(data, bytes | bytearray | memoryview) and not opens_tunnel:
            sent.append(bytes(data))

    connection.putrequest, connection.putheader, connection.send = putrequest, putheader, send


def of_http_client(network: Network, connection: Any, url: str, response: Any) -> None:
    method, _, headers, sent = mock_server.read_request(io.BytesIO(b"".join(connection._toolkit_sent)))
    body = b""
    if response.length != 0 and response.status != _SWITCHING_PROTOCOLS:
        body = response.read()
        # urllib3 reads the chunks itself, so the copy has to be framed as the original was.
        framed = (b"%x\r\n%s\r\n" % (len(body), body) if body else b"") + b"0\r\n\r\n" if response.chunked else body
        response.fp, response.chunk_left = io.BufferedReader(io.BytesIO(framed)), None
        response.length = None if response.chunked else len(body)
    network.record(method, url, headers, sent, response.status, response.getheaders(), body)


def prepare_httpx(request: Any) -> None:
    if "accept-encoding" in request.headers:
        request.headers["accept-encoding"] = _accepted(request.headers["accept-encoding"])


def of_httpx(network: Network, httpx: Any, url: str, request: Any, response: Any, body: bytes) -> Any:
    sent, received = request.headers.multi_items(), response.headers.multi_items()
    network.record(request.method, url, sent, request.content, response.status_code, received, body)
    response.stream = httpx.ByteStream(body)
    return response


def _copy_aiohttp_requests(aiohttp: Any) -> None:
    writer = aiohttp.http.StreamWriter

    def copying(real: Any) -> Any:
        async def write(self: Any, chunk: bytes = b"", **options: Any) -> None:
            vars(self._protocol).setdefault("_toolkit_sent", []).append(bytes(chunk))
            await real(self, chunk, **options)

        return write

    writer.write, writer.write_eof = copying(writer.write), copying(writer.write_eof)


async def of_aiohttp(network: Network, aiohttp: Any, response: Any, protocol: Any) -> None:
    sent, body = b"".join(vars(protocol).pop("_toolkit_sent", [])), b""
    if response.status != _SWITCHING_PROTOCOLS and (body := await response.content.read()):
        # With room for all of it, the copy never pauses a connection that is no longer its own.
        response.content = aiohttp.StreamReader(protocol, max(len(body), 1 << 16), loop=response._loop)
        response.content._protocol = _NoConnection()
        response.content.feed_data(body)
        response.content.feed_eof()
    headers = [(str(name), value) for name, value in response.request_info.headers.items()]
    received = [(str(name), value) for name, value in response.headers.items()]
    unpacked = getattr(response._session, "auto_decompress", True)
    if unpacked and response.headers.get("Content-Encoding", "gzip") != "gzip":
        received = [pair for pair in received if pair[0].lower() != "content-encoding"]
    network.record(response.method, str(response.url), headers, sent, response.status, received, body)


class _NoConnection:
    connected, _reading_paused = True, False

    def pause_reading(self, *args: Any, **options: Any) -> None:
        pass

    resume_reading = pause_reading
