"""Copies real exchanges for Go. Each client makes its own connection, so its proxies and certificates apply."""

from __future__ import annotations

import io

from . import mock_server

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Callable, Iterator
    from typing import Any

    from .channel import Message
    from .network import Headers, Network

    Keep = Callable[[bytes], None]

# Secrets must be found in a body, so the server is asked only for what Go can unpack.
_ENCODINGS = "gzip, deflate"
_SWITCHING_PROTOCOLS = 101


def _accepted(encodings: Any) -> Any:
    return _ENCODINGS if isinstance(encodings, str) and ("br" in encodings or "zstd" in encodings) else encodings


def _is_read_whole(network: Network, headers: Headers) -> bool:
    """An answer is read before the tool gets it, so that all of it is kept. A stream may never end, so it is not."""
    named = {name.lower(): value for name, value in headers}
    length = named.get("content-length", "")
    if length.isdecimal():
        return int(length) <= network.max_body
    return named.get("content-type", "").partition(";")[0].strip() == "application/json"


class _Sent(bytearray):
    """The start of what a client has written. Past the limit it is too large to keep anyway."""

    def add(self, data: Any, network: Network) -> None:
        if len(self) <= 2 * network.max_body:
            self.extend(memoryview(data).cast("B")[: 2 * network.max_body])


def copy_http_client(module: Any, network: Network) -> None:
    connection = module.HTTPConnection
    real_header, real_send = connection.putheader, connection.send

    def putheader(self: Any, header: Any, *values: Any) -> None:
        real_header(self, header, *(map(_accepted, values) if str(header).lower() == "accept-encoding" else values))

    def send(self: Any, data: Any) -> None:
        real_send(self, data)
        if isinstance(data, bytes | bytearray | memoryview) and not getattr(self, "_toolkit_mock", None):
            sent = vars(self).setdefault("_toolkit_sent", _Sent())
            if sent or not (self._tunnel_host and bytes(data[:8]) == b"CONNECT "):
                sent.add(data, network)

    connection.send = send
    if network.recording:
        connection.putheader = putheader


def of_http_client(network: Network, connection: Any, url: str, response: Any) -> None:
    from http.client import HTTPException

    method, _, origin = connection._toolkit_request
    written = bytes(vars(connection).pop("_toolkit_sent", b""))
    try:
        _, _, headers, sent = mock_server.read_request(io.BytesIO(written))
    except (ValueError, HTTPException):  # It was cut short, as too large.
        headers, sent = [], written
    keep = network.observe(method, url, origin, headers, sent, response.status, response.getheaders())
    if not keep or response.length == 0 or response.status == _SWITCHING_PROTOCOLS:
        return
    kind: Any = type(response)
    source = kind.__new__(kind)
    vars(source).update(vars(response))
    pieces = _kept(iter(lambda: source.read1(1 << 20), b""), keep)
    if _is_read_whole(network, response.getheaders()):
        pieces = iter(list(pieces))
        if source.length:  # The client will find this out for itself.
            network.watch.report()
    # urllib3 reads the chunks itself, so the copy has to be framed as the original was.
    response.fp = io.BufferedReader(_Relay(mock_server.framed(pieces) if response.chunked else pieces, source))


def _kept(pieces: Iterator[bytes], keep: Keep) -> Iterator[bytes]:
    for piece in pieces:
        keep(piece)
        yield piece


class _Relay(io.RawIOBase):
    """A file that holds a response's pieces, and asks for each only when it is read."""

    def __init__(self, pieces: Iterator[bytes], source: Any) -> None:
        self._pieces, self._source, self._unread = pieces, source, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._unread = self._unread or next(self._pieces, b"")
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def close(self) -> None:
        self._source.close()
        super().close()


def prepare_httpx(network: Network, httpx: Any, request: Any) -> _Sent:
    """Gives what will hold the request's body once that has been sent."""
    if network.recording and "accept-encoding" in request.headers:
        request.headers["accept-encoding"] = _accepted(request.headers["accept-encoding"])
    sent = _Sent()
    if isinstance(request.stream, httpx.ByteStream):
        sent.add(b"".join(request.stream), network)
    else:
        request.stream = _tee(httpx, request.stream, lambda piece: sent.add(piece, network))
    return sent


def of_httpx(network: Network, httpx: Any, url: str, origin: Message, request: Any, sent: _Sent, response: Any) -> bool:
    """Says whether the response's stream is to be read whole."""
    headers, received = request.headers.multi_items(), response.headers.multi_items()
    keep = network.observe(request.method, url, origin, headers, bytes(sent), response.status_code, received)
    if not keep or response.status_code == _SWITCHING_PROTOCOLS:
        return False
    response.stream = _tee(httpx, response.stream, keep)
    return _is_read_whole(network, received)


def _tee(httpx: Any, stream: Any, keep: Keep) -> Any:
    class Tee(httpx.SyncByteStream, httpx.AsyncByteStream):  # type: ignore[misc]
        def __iter__(self) -> Iterator[bytes]:
            return _kept(iter(stream), keep)

        async def __aiter__(self) -> AsyncIterator[bytes]:
            async for piece in stream:
                keep(piece)
                yield piece

        def close(self) -> None:
            stream.close()

        async def aclose(self) -> None:
            await stream.aclose()

    return Tee()


# These are aiohttp's readers whose pieces are kept as they come, by id. Holding a reader keeps its id in use.
_tapped: dict[int, tuple[Any, Keep]] = {}


def copy_aiohttp(aiohttp: Any, network: Network) -> None:
    writer, real_feed = aiohttp.http.StreamWriter, aiohttp.StreamReader.feed_data

    def copying(real: Any) -> Any:
        async def write(self: Any, chunk: bytes = b"", **options: Any) -> None:
            if isinstance(self._protocol, aiohttp.client_proto.ResponseHandler):
                vars(self._protocol).setdefault("_toolkit_sent", _Sent()).add(chunk, network)
            await real(self, chunk, **options)

        return write

    def feed_data(self: Any, data: bytes, *args: Any, **options: Any) -> Any:
        if tap := _tapped.get(id(self)):
            tap[1](bytes(data))
        return real_feed(self, data, *args, **options)

    writer.write, writer.write_eof = copying(writer.write), copying(writer.write_eof)
    if network.recording:
        aiohttp.StreamReader.feed_data = feed_data


async def of_aiohttp(network: Network, aiohttp: Any, origin: Message, response: Any, protocol: Any) -> None:
    sent = bytes(vars(protocol).pop("_toolkit_sent", b""))
    headers = [(str(name), value) for name, value in response.request_info.headers.items()]
    received = [(str(name), value) for name, value in response.headers.items()]
    unpacked = getattr(response._session, "auto_decompress", True)
    if unpacked and response.headers.get("Content-Encoding", "gzip") != "gzip":
        received = [pair for pair in received if pair[0].lower() != "content-encoding"]
    keep = network.observe(response.method, str(response.url), origin, headers, sent, response.status, received)
    if not keep or response.status == _SWITCHING_PROTOCOLS:
        return
    if not _is_read_whole(network, received):
        for piece in getattr(response.content, "_buffer", ()):  # An answer with no body has none.
            keep(bytes(piece))
        _tapped[id(response.content)] = response.content, keep
    elif body := await response.content.read():
        keep(body)
        # With room for all of it, the copy never pauses a connection that is no longer its own.
        response.content = aiohttp.StreamReader(protocol, max(len(body), 1 << 16), loop=response._loop)
        response.content._protocol = _NoConnection()
        response.content.feed_data(body)
        response.content.feed_eof()


class _NoConnection:
    connected, _reading_paused = True, False

    def pause_reading(self, *args: Any, **options: Any) -> None:
        pass

    resume_reading = pause_reading
