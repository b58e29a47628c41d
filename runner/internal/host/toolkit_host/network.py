"""Decides where connections may go, and refuses the other sockets in mock mode."""

from __future__ import annotations

import _thread
import binascii
import errno
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .channel import Channel, Message
    from .drills import Drill

    Headers = list[tuple[str, str]]

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# With this flag sendto sends nothing. Go's guard has it succeed if the tool's own processes have a socket there.
_ASK_IF_OWN = 0x10


def _canonical(host: Any) -> str:
    name = (host.decode() if isinstance(host, bytes) else str(host or "localhost")).strip("[]").lower()
    return "localhost" if name in _LOOPBACK else name


def _needs_no_dns(host: Any) -> bool:
    name = _canonical(host)
    is_address = ":" in name or name.replace(".", "").isdigit()
    return is_address or name in ("localhost", sys.modules["socket"].gethostname().lower())


def _encoded(body: bytes) -> str:
    return binascii.b2a_base64(body, newline=False).decode()


class _FailureWatch:
    """Surrounds work on a real connection, so that Go learns of a failure that the tool goes on to hide."""

    def __init__(self, channel: Channel, is_wanted: bool) -> None:
        self._channel, self._is_wanted = channel, is_wanted

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: BaseException | None, trace: Any) -> None:
        if isinstance(error, Exception):
            self.report()

    def report(self) -> None:
        if self._is_wanted:
            self._channel.tell({"type": "lost"})


class Network:
    def __init__(self, channel: Channel, setup: Message) -> None:
        self._channel, self._live = channel, setup["live"]
        self.recording: bool = setup["keeps_answers"]
        self.max_body: int = setup["max_body"]
        self.watch = _FailureWatch(channel, self.recording)
        self._numbers = iter(range(1 << 62))
        self.drill: Drill | None = None
        self.warming_up = False
        self._allowed = {(_canonical(host), port) for host, port in setup["allow"]}
        self._pairing: set[int] = set()
        self._guarded: bool = setup["guarded"]

    def allows(self, host: Any, port: Any) -> bool:
        return bool(self._live) or (_canonical(host), str(port)) in self._allowed

    def route(self, host: Any, port: Any) -> str:
        """Says whether a new HTTP connection is "real", to a "mock", or "refused" by a drill."""
        if self.warming_up:
            return "mock"
        if not self._channel.is_listening():
            return "real"  # Go's answer would not be heard, so the request meets the socket guard.
        if self.drill and (fault := self.drill.fault()):
            return fault
        return "real" if self.allows(host, port) or self._is_own_server(host, port) else "mock"

    def _is_own_server(self, host: Any, port: Any) -> bool:
        """A server that the tool has started answers for itself, unless a mock is written for it."""
        if not self._guarded or not _needs_no_dns(host):
            return False
        has_mock = self._channel.ask("has_mock", {"address": f"{_canonical(host)}:{port}"})["found"]
        return not has_mock and self._is_own((host, port), sys.modules["socket"].SOCK_STREAM)

    def _is_own(self, address: Any, kind: int) -> bool:
        """Only the kernel's guard knows the sockets of all the tool's processes."""
        import _socket

        family = _socket.AF_UNIX
        if isinstance(address, tuple):
            if not _needs_no_dns(address[0]):
                return False
            host = _canonical(address[0])
            family, address = _socket.AF_INET6 if ":" in host else _socket.AF_INET, (host, address[1])
        probe = _socket.socket(family, kind)
        try:
            return probe.sendto(b"", _ASK_IF_OWN, address) == 0
        except OSError:
            return False
        finally:
            probe.close()

    def exchange(
        self, method: str, url: str, origin: Message, headers: Headers, body: bytes
    ) -> tuple[int, str, Headers, list[bytes]] | None:
        """Returns the mock's status, reason, headers and pieces, or None for a miss. A drill may make it time out."""
        if self.warming_up:
            return 200, "OK", [("Content-Type", "application/json"), ("Content-Length", "2")], [b"{}"]
        request = {"method": method, "url": url, "origin": origin, "headers": headers, "body": _encoded(body)}
        answer = self._channel.ask("http", request | {"ended": time.monotonic_ns()})
        if answer["fault"] == "timeout":
            raise TimeoutError("timed out")
        if not answer["status"]:
            return None
        pairs = [(name, value) for name, value in answer["headers"]]
        return answer["status"], answer["reason"], pairs, [binascii.a2b_base64(piece) for piece in answer["pieces"]]

    def observe(
        self, method: str, url: str, origin: Message, headers: Headers, sent: bytes, status: int, received: Headers
    ) -> Callable[[bytes], None] | None:
        """Reports a request that went out for real. If answers are kept, it returns what takes this one's pieces."""
        number, size = f"{os.getpid()} {next(self._numbers)}", 0
        exchange: Message = {"type": "exchange", "number": number, "method": method, "url": url, "status": status}
        exchange |= {"origin": origin, "ended": time.monotonic_ns(), "headers": headers, "size": len(sent)}
        exchange |= {"response_headers": received, "body": _encoded(sent if len(sent) <= self.max_body else b"")}
        self._channel.tell(exchange)

        def keep(piece: bytes) -> None:
            nonlocal size
            if piece and size <= self.max_body:
                size += len(piece)
                body = _encoded(piece if size <= self.max_body else b"")
                self._channel.tell({"type": "piece", "number": number, "size": size, "body": body})

        return keep if self.recording else None

    def guard_sockets(self, socket: Any) -> None:
        for method, address_position in (("connect", 0), ("connect_ex", 0), ("sendto", -1), ("sendmsg", 3)):
            if hasattr(socket.socket, method):
                self._guard_method(socket.socket, method, address_position)
        self._guard_lookups(socket)
        real_pair = socket.socketpair

        def socketpair(*args: Any, **options: Any) -> Any:
            # Windows builds a pair out of a loopback connection.
            self._pairing.add(_thread.get_ident())
            try:
                return real_pair(*args, **options)
            finally:
                self._pairing.discard(_thread.get_ident())

        socket.socketpair = socketpair

    def _guard_method(self, socket_class: Any, method: str, address_position: int) -> None:
        real = getattr(socket_class, method)

        def guarded(sock: Any, *args: Any) -> Any:
            if args and len(args) > address_position and _thread.get_ident() not in self._pairing:
                self._check(args[address_position], sock.type)
            return real(sock, *args)

        setattr(socket_class, method, guarded)

    def _check(self, address: Any, kind: int = 0) -> None:
        def is_own() -> bool:
            return self._guarded and self._is_own(address, kind)

        if isinstance(address, tuple):
            host, port = _canonical(address[0]), address[1]
            if not self.allows(host, port) and not is_own():
                self._refuse(f"[{host}]:{port}" if ":" in host else f"{host}:{port}")
        elif address is not None:
            path = os.fsdecode(address)
            # These are the forms that --allow-host takes. Linux has sockets with a name and no file.
            path = "@" + path[1:] if path.startswith("\0") else os.path.abspath(path)
            # multiprocessing talks to its own helpers through sockets in a pymp- folder.
            if "pymp-" not in path and not self.allows(path, "") and not is_own():
                self._refuse(path)

    def _refuse(self, address: str) -> None:
        self._channel.tell({"type": "blocked", "address": address, "forked": not self._channel.is_listening()})
        if self.drill and self._channel.is_listening():
            self.drill.count_failure()
        raise ConnectionRefusedError(errno.ECONNREFUSED, f"toolkit's mock mode refused a connection to {address}")

    def _guard_lookups(self, socket: Any) -> None:
        real_lookup = socket.getaddrinfo

        def check_name(host: Any) -> None:
            if not _needs_no_dns(host) and all(name != _canonical(host) for name, _ in self._allowed):
                self._channel.tell({"type": "lookup", "address": _canonical(host)})
                raise socket.gaierror(socket.EAI_NONAME, f"toolkit's mock mode does not look up {host}")

        def getaddrinfo(host: Any, port: Any, *args: Any, **options: Any) -> Any:
            if port and not _needs_no_dns(host):
                self._check((host, port))
            check_name(host)
            found = real_lookup(host, port, *args, **options)
            if self.allows(host, port):
                self._allowed |= {(_canonical(entry[4][0]), str(port)) for entry in found}
            return found

        def by_name(real: Any) -> Any:
            def lookup(host: Any) -> Any:
                check_name(host)
                found = real(host)
                addresses = [found] if isinstance(found, str) else found[2]
                ports = [port for name, port in self._allowed if name == _canonical(host)]
                self._allowed |= {(_canonical(address), port) for address in addresses for port in ports}
                return found

            return lookup

        socket.getaddrinfo = getaddrinfo
        socket.gethostbyname, socket.gethostbyname_ex = by_name(socket.gethostbyname), by_name(socket.gethostbyname_ex)
