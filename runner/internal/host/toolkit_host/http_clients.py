"""Sends each HTTP library's requests to the mocks, and reports those that go out for real."""

from __future__ import annotations

import errno
import os

from . import hooks, mock_server

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Iterator
    from typing import Any

    from .channel import Message
    from .network import Network


def install(network: Network) -> None:
    hooks.on_import("http.client", lambda module: _patch_http_client(module, network))
    hooks.on_import("urllib3.connection", lambda module: _patch_connect(module, network))
    for name in ("httpx", "httpx2"):
        hooks.on_import(name, lambda module: _patch_httpx(module, network))
    hooks.on_import("aiohttp", lambda module: _patch_aiohttp(module, network))
    hooks.on_import("http.client", lambda module: _recording().copy_http_client(module, network))
    hooks.on_import("aiohttp", lambda module: _recording().copy_aiohttp(module, network))


def _recording() -> Any:
    from . import recording

    return recording


def _origin() -> Message:
    from . import request_origin

    return request_origin.current()


def skip_certificates(ssl: Any) -> None:
    """Reading the trusted certificates takes longer than all the rest of a mocked call, which checks none."""
    import functools

    load = ssl.SSLContext.load_verify_locations

    def load_verify_locations(self: Any, cafile: Any = None, *args: Any, **options: Any) -> None:
        if not str(cafile).endswith(os.path.join("certifi", "cacert.pem")):
            load(self, cafile, *args, **options)

    ssl.SSLContext.load_verify_locations = load_verify_locations
    ssl.SSLContext.set_default_verify_paths = lambda self: None
    ssl._create_default_https_context = functools.cache(ssl._create_default_https_context)


def _refusal() -> OSError:
    return ConnectionRefusedError(errno.ECONNREFUSED, os.strerror(errno.ECONNREFUSED))


def _destination(connection: Any) -> tuple[str, str, int]:
    scheme = "https" if connection.default_port == 443 else "http"
    if connection._tunnel_host:
        return scheme, connection._tunnel_host, connection._tunnel_port
    return scheme, connection.host, connection.port


def _patch_connect(module: Any, network: Network) -> None:
    """Serves urllib through http.client, and requests through urllib3's subclasses of it."""

    def patch(connection_class: Any) -> None:
        real = connection_class.connect

        def connect(self: Any) -> None:
            scheme, host, port = _destination(self)
            # A subclass may call its parent's connect, and the route is then already chosen.
            route = "real" if getattr(self, "_toolkit_connecting", False) else network.route(host, port)
            self._toolkit_mock = None
            if route == "real":
                self._toolkit_connecting = True
                try:
                    with network.watch:
                        real(self)
                finally:
                    self._toolkit_connecting = False
            elif route == "mock":
                self._toolkit_mock = mock_server.Connection(network, scheme, host, port, _origin())
                self.sock = self._toolkit_mock.socket
                self.is_verified = True  # or urllib3 warns of an unchecked certificate
            elif hasattr(module, "NewConnectionError"):
                message = f"Failed to establish a new connection: {_refusal()}"
                raise module.NewConnectionError(self, message) from _refusal()
            else:
                raise _refusal()

        connection_class.connect = connect

    for name in ("HTTPConnection", "HTTPSConnection"):
        if hasattr(getattr(module, name, None), "connect"):
            patch(getattr(module, name))


def _patch_http_client(module: Any, network: Network) -> None:
    _patch_connect(module, network)
    connection_class = module.HTTPConnection
    real_put, real_get = connection_class.putrequest, connection_class.getresponse

    def putrequest(self: Any, method: str, url: str, *args: Any, **options: Any) -> None:
        self._toolkit_request = method, url, _origin()
        vars(self).pop("_toolkit_sent", None)
        real_put(self, method, url, *args, **options)

    def getresponse(self: Any) -> Any:
        mock = getattr(self, "_toolkit_mock", None)
        try:
            with network.watch:
                response = real_get(self)
        except ConnectionError:
            if mock and mock.timed_out:
                raise TimeoutError("timed out") from None
            raise
        if not mock:
            url = mock_server.full_url(*_destination(self), self._toolkit_request[1])
            with network.watch:
                _recording().of_http_client(network, self, url, response)
        return response

    connection_class.putrequest, connection_class.getresponse = putrequest, getresponse


def _patch_httpx(httpx: Any, network: Network) -> None:
    real_send, real_async_send = httpx.HTTPTransport.handle_request, httpx.AsyncHTTPTransport.handle_async_request

    class Pieces(httpx.SyncByteStream, httpx.AsyncByteStream):  # type: ignore[misc]
        def __init__(self, pieces: list[bytes]) -> None:
            self._pieces = pieces

        def __iter__(self) -> Iterator[bytes]:
            return iter(self._pieces)

        async def __aiter__(self) -> AsyncIterator[bytes]:
            for piece in self._pieces:
                yield piece

    def mocked(request: Any, refusal: str) -> bool:
        url = request.url
        route = network.route(url.host, url.port or (443 if url.scheme == "https" else 80))
        if route == "refused":
            raise httpx.ConnectError(refusal, request=request) from _refusal()
        return route == "mock"

    def address(request: Any) -> str:
        """The URL as it is sent, without credentials or fragment."""
        url = request.url
        return f"{url.scheme}://{url.netloc.decode()}{url.raw_path.decode()}"

    def answer(request: Any, body: bytes, timeout: str) -> Any:
        try:
            found = network.exchange(request.method, address(request), _origin(), request.headers.multi_items(), body)
        except TimeoutError:
            raise httpx.ReadTimeout(timeout, request=request) from None
        if found is None:
            raise httpx.ConnectError("no mock matches this request", request=request)
        status, _, pairs, pieces = found
        headers = [(name.encode(), value.encode()) for name, value in pairs]
        return httpx.Response(status, headers=headers, stream=Pieces(pieces))

    def send(self: Any, request: Any) -> Any:
        if mocked(request, str(_refusal())):
            return answer(request, request.read(), "timed out")
        origin, sent = _origin(), _recording().prepare_httpx(network, httpx, request)
        with network.watch:
            response = real_send(self, request)
        if _recording().of_httpx(network, httpx, address(request), origin, request, sent, response):
            stream = response.stream
            try:
                with network.watch:
                    response.stream = Pieces(list(stream))
            finally:
                stream.close()
        return response

    async def async_send(self: Any, request: Any) -> Any:
        # The async client's errors say less, and a tool that returns their text may return nothing.
        if mocked(request, "All connection attempts failed"):
            return answer(request, await request.aread(), "")
        origin, sent = _origin(), _recording().prepare_httpx(network, httpx, request)
        with network.watch:
            response = await real_async_send(self, request)
        if _recording().of_httpx(network, httpx, address(request), origin, request, sent, response):
            stream = response.stream
            try:
                with network.watch:
                    response.stream = Pieces([piece async for piece in stream])
            finally:
                await stream.aclose()
        return response

    httpx.HTTPTransport.handle_request, httpx.AsyncHTTPTransport.handle_async_request = send, async_send


def _patch_aiohttp(aiohttp: Any, network: Network) -> None:
    import asyncio

    from .adapters.introspection import private

    real_connect = private(aiohttp.TCPConnector, "_create_connection", "aiohttp")
    real_start = aiohttp.ClientResponse.start

    async def create_connection(self: Any, request: Any, *args: Any, **options: Any) -> Any:
        url = request.url
        route = network.route(url.raw_host, url.port)
        if route == "real":
            with network.watch:
                return await real_connect(self, request, *args, **options)
        if route == "refused":
            raise aiohttp.ClientConnectorError(request.connection_key, _refusal()) from _refusal()
        mock = mock_server.Connection(network, url.scheme, url.raw_host, url.port, _origin())
        protocol_factory = private(self, "_factory", "aiohttp")
        _, protocol = await asyncio.get_running_loop().create_connection(protocol_factory, sock=mock.socket)
        protocol._toolkit_mock = mock
        return protocol

    async def start(self: Any, connection: Any) -> Any:
        protocol, origin = connection.protocol, _origin()
        mock = getattr(protocol, "_toolkit_mock", None)
        try:
            with network.watch:
                response = await real_start(self, connection)
        except aiohttp.ClientError:
            if mock and mock.timed_out:
                raise asyncio.TimeoutError from None
            raise
        if not mock:
            with network.watch:
                await _recording().of_aiohttp(network, aiohttp, origin, self, protocol)
        return response

    aiohttp.TCPConnector._create_connection, aiohttp.ClientResponse.start = create_connection, start
