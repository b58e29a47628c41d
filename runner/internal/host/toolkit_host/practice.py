"""Makes a few pretend requests in a warm worker, so that its forks do not each pay for a client's first use."""

from __future__ import annotations

import _thread
import sys
import time
from contextlib import suppress

from .network import Network

# Python specialises a function only after several calls.
_ROUNDS = 10
_ADDRESS = "https://practice.test/path?key=value"


def practise(network: Network) -> None:
    threads = _thread._count()
    network.practising = True
    for _ in range(_ROUNDS):
        with suppress(Exception):  # It was only to save time.
            _request()
    while _thread._count() > threads:
        time.sleep(0.001)
    network.practising = False


def _request() -> None:
    if urllib := sys.modules.get("urllib.request"):
        with urllib.urlopen(_ADDRESS, timeout=1) as response:
            response.read()
    if requests := sys.modules.get("requests"):
        requests.get(_ADDRESS, timeout=1).json()
