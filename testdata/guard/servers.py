"""Servers that note whatever reaches them: TCP and UDP on port 7000, and DNS, which knows every name as 192.0.2.2."""

import socket
import sys
import threading

hits, name = sys.argv[1:]


def note(what):
    with open(hits, "a") as file:
        print(name.split()[0], what, file=file)


def tcp(server):
    while True:
        connection, _ = server.accept()
        note("tcp")
        with connection:
            connection.settimeout(1)
            try:
                connection.recv(9999)
                connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\nConnection: close\r\n\r\nreal")
            except OSError:
                pass


def udp(server):
    while True:
        _, peer = server.recvfrom(9999)
        note("udp")
        server.sendto(b"real", peer)


def dns(server):
    while True:
        query, peer = server.recvfrom(9999)
        question = query[12 : query.index(b"\0", 12) + 5]
        note("dns " + "".join(chr(byte) if byte > 32 else "." for byte in question[1:-5]))
        answer = b"\xc0\x0c\0\1\0\1\0\0\0\0\0\4\xc0\0\2\2" if question.endswith(b"\0\1\0\1") else b""
        header = query[:2] + b"\x81\x80\0\1\0" + bytes([bool(answer)]) + bytes(4)
        server.sendto(header + question + answer, peer)


def start(serve, family, kind, address):
    server = socket.socket(family, kind)
    server.bind(address)
    if kind == socket.SOCK_STREAM:
        server.listen()
    threading.Thread(target=serve, args=[server], daemon=True).start()


start(tcp, socket.AF_INET6, socket.SOCK_STREAM, ("::", 7000))
start(udp, socket.AF_INET6, socket.SOCK_DGRAM, ("::", 7000))
start(dns, socket.AF_INET, socket.SOCK_DGRAM, ("192.0.2.2" if name == "far" else "127.0.0.53", 53))
if name != "far":
    start(tcp, socket.AF_UNIX, socket.SOCK_STREAM, hits + ".sock")
    start(tcp, socket.AF_UNIX, socket.SOCK_STREAM, "\0service")
print(name, flush=True)
sys.stdin.read()
