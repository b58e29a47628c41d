from __future__ import annotations

from typing import Any, Literal

from crewai.tools import tool


@tool
def builtin_hints(size: int | None, extra: Any = 1):
    """These resolve anywhere."""


@tool
def typing_hints(unit: Literal["m", "km"]):
    """This does not."""
