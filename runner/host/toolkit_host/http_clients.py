"""Sends each HTTP library's requests to the mocks, and reports those that go out for real."""

from __future__ import annotations

from . import hooks, mock_server

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .network import Network


def install(network: Network) -> None:
    hooks.on_import("http.client", lambda module: _patch_http_client(module, network))
    hooks.on_import("urllib3.connection", lambda module: _patch_connect(module, network))
    hooks.on_import("httpx", lambda module: _patch_httpx(module, network))
    hooks.on_import("aiohttp", lambda module: _patch_aiohttp(module, network))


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
            if not network.mocks(host, port):
                real(self)
                return
            self.sock = mock_server.connect(network, scheme, host, port)
            self.is_verified = True  # or urllib3 warns of an unchecked certificate

        connection_class.connect = connect

    for name in ("HTTPConnection", "HTTPSConnection"):
        if hasattr(getattr(module, name, None), "connect"):
            patch(getattr(module, name))


def _patch_http_client(module: Any, network: Network) -> None:
    _patch_connect(module, network)
    connection_class = module.HTTPConnection
    real_put, real_get = connection_class.putrequest, connection_class.getresponse

    def putrequest(self: Any, method: str, url: str, *args: Any, **options: Any) -> None:
        self._toolkit_request = method, url
        real_put(self, method, url, *args, **options)

    def getresponse(self: Any) -> Any:
        response = real_get(self)
        scheme, host, port = _destination(self)
        if network.allows(host, port):
            method, target = self._toolkit_request
            network.observe(method, mock_server.full_url(scheme, host, port, target), response.status)
        return response

    connection_class.putrequest, connection_class.getresponse = putrequest, getresponse


def _patch_httpx(httpx: Any, network: Network) -> None:
    real_send, real_async_send = httpx.HTTPTransport.handle_request, httpx.AsyncHTTPTransport.handle_async_request

    def mocked(request: Any) -> bool:
        url = request.url
        return network.mocks(url.host, url.port or (443 if url.scheme == "https" else 80))

    def address(request: Any) -> str:
        """The URL as it is sent, without credentials or fragment."""
        url = request.url
        return f"{url.scheme}://{url.netloc.decode()}{url.raw_path.decode()}"

    def answer(request: Any, body: bytes) -> Any:
        found = network.exchange(request.method, address(request), request.headers.multi_items(), body)
        if found is None:
            raise httpx.ConnectError("no mock matches this request", request=request)
        status, _, pairs, content = found
        headers = [(name.encode(), value.encode()) for name, value in pairs]
        return httpx.Response(status, headers=headers, stream=httpx.ByteStream(content))

    def observed(request: Any, response: Any) -> Any:
        network.observe(request.method, address(request), response.status_code)
        return response

    def send(self: Any, request: Any) -> Any:
        return answer(request, request.read()) if mocked(request) else observed(request, real_send(self, request))

    async def async_send(self: Any, request: Any) -> Any:
        if mocked(request):
            return answer(request, await request.aread())
        return observed(request, await real_async_send(self, request))

    httpx.HTTPTransport.handle_request, httpx.AsyncHTTPTransport.handle_async_request = send, async_send


def _patch_aiohttp(aiohttp: Any, network: Network) -> None:
    real_connect, real_start = aiohttp.TCPConnector._create_connection, aiohttp.ClientResponse.start

    async def create_connection(self: Any, request: Any, *args: Any, **options: Any) -> Any:
        url = request.url
        if not network.mocks(url.raw_host, url.port):
            return await real_connect(self, request, *args, **options)
        sock = mock_server.connect(network, url.scheme, url.raw_host, url.port)
        _, protocol = await self._loop.create_connection(self._factory, sock=sock)
        return protocol

    async def start(self: Any, *args: Any, **options: Any) -> Any:
        response = await real_start(self, *args, **options)
        if network.allows(self.url.raw_host, self.url.port):
            network.observe(self.method, str(self.url), self.status)
        return response

    aiohttp.TCPConnector._create_connection, aiohttp.ClientResponse.start = create_connection, start
