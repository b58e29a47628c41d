import os
import time


def nap(seconds: float = 90) -> str:
    """Sleep."""
    print("asleep in", os.getpid())
    time.sleep(seconds)
    return "awake"


def crash() -> None:
    """End the interpreter in the middle of a call."""
    os._exit(7)


def shout(text: str, times: int = 1) -> str:
    """Repeat a text, and print it too."""
    print(text)
    return text * times
