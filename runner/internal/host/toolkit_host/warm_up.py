"""Makes a few pretend requests in a fork server, so that its forks do not each pay for an HTTP client's first use."""

from __future__ import annotations

import _thread
import sys
import time
from contextlib import suppress

from .network import Network

# Python specialises a function only after several calls.
_ROUNDS = 10
_ADDRESS = "https://warm-up.test/path?key=value"


def make_requests(network: Network) -> None:
    threads = _thread._count()
    network.warming_up = True
    for _ in range(_ROUNDS):
        with suppress(Exception):  # It was only to save time.
            _request()
    deadline = time.monotonic() + 1
    while _thread._count() > threads and time.monotonic() < deadline:
        time.sleep(0.001)
    network.warming_up = False


def _request() -> None:
    if urllib := sys.modules.get("urllib.request"):
        with urllib.build_opener().open(_ADDRESS, timeout=1) as response:
            response.read()
    if requests := sys.modules.get("requests"):
        requests.get(_ADDRESS, timeout=1).json()
    if httpx := sys.modules.get("httpx"):
        httpx.Client().close()  # This imports its transport.
