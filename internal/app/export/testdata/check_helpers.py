"""Checks the helpers that an export copies, where a framework's own validation would hide what they do."""

import asyncio
import contextlib
import datetime
import enum
import json
import os
import sys
import tempfile
import threading
import unittest
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from annotated_types import Ge, MaxLen
from pydantic import BaseModel, Field, RootModel, SecretStr
from typing_extensions import NotRequired, TypedDict

sys.path.append(str(Path(__file__).resolve().parents[4] / "templates/common/export"))
sys.path.append(str(Path(__file__).resolve().parents[4] / "templates/superagi/export"))

import _bridge
import _settings


class Colour(enum.Enum):
    RED = 1


class Point(NamedTuple):
    x: int
    y: int = 0


class Line(BaseModel):
    count: int = 3
    note: str | None = "none"
    extras: dict[str, int] = {}


class Order(BaseModel):
    lines: list[Line | int]


class Visit(BaseModel, strict=True):
    day: datetime.date


class ByName(TypedDict):
    name: str


class ByDay(TypedDict):
    day: datetime.date
    name: "NotRequired[str]"


class OwnError(Exception):
    pass


class NarrowError(OwnError):
    pass


def received(hint, value):
    def tool(given):
        seen.append(given)

    seen = []
    tool.__annotations__ = {"given": hint}
    _bridge.call(tool, {"given": value}, [])
    return seen[0]


class Arguments(unittest.TestCase):
    def test_values_get_their_types(self):
        day = datetime.date(2030, 1, 2)
        for hint, value, want in [
            (float, 2, 2.0),
            (int, "7", 7),
            (int | str, "7", "7"),
            (bool, "true", True),
            (Decimal, 0.1, Decimal("0.1")),
            (Colour, 1, Colour.RED),
            (Literal[1, 2], "2", 2),
            ("list[Point]", [{"x": 1}], [Point(1, 0)]),
            (dict[int, datetime.date], {"1": "2030-01-02"}, {1: day}),
            (dict[str, Any] | None, '{"a": 1}', {"a": 1}),
            (frozenset[Path], ["a"], frozenset([Path("a")])),
            (datetime.date | str, "2030-01-02", "2030-01-02"),
            (ByName | ByDay, {"name": "a", "day": "2030-01-02"}, {"name": "a", "day": day}),
            (ByDay, {"day": "2030-01-02", "name": None}, {"day": day}),
            (Order, {"lines": [{"count": None, "note": None}]}, Order(lines=[Line(note=None)])),
            (Line, {"extras": '{"a": 1}'}, Line(extras={"a": 1})),
            (Visit, {"day": "2030-01-02"}, Visit(day=day)),
            (RootModel[list[int]], [1], RootModel[list[int]]([1])),
            ("NotImported", {"a": 1}, {"a": 1}),
        ]:
            self.assertEqual(repr(received(hint, value)), repr(want))

    def test_misfits_are_told_with_their_place(self):
        for hint, value, want in [
            (int, 2.5, "given: it must be a whole number"),
            (int, True, "given: it must be a number"),
            (str, None, "given: it must be text"),
            (SecretStr, None, "given: it must not be null"),
            (Literal["a"] | None, "b", 'given: it must be one of ["a"]'),
            (Annotated[int, Ge(1)] | None, 0, "given: it must be at least 1"),
            (Annotated[list[int] | None, MaxLen(1)], [1, 2], "given: it must have a length of at most 1"),
            (Annotated[str, Field(pattern="^a")], "b", "given: it must match ^a"),
            (list[ByDay], [{}], "given.0.day: it is required"),
            (tuple[int, int], [1], "given: it must have 2 items"),
            (Point, {"x": 1, "z": 1}, "given.z: there is no such name; the names are: x, y"),
            (Line, {"count": "many"}, "given.count: Input should be a valid integer"),
            (datetime.date, "2030-13-01", "given: month must be in 1..12"),
        ]:
            with self.assertRaises(_bridge.ToolError) as caught:
                received(hint, value)
            self.assertIn(want, str(caught.exception))

    def test_null_stands_for_a_default_unless_the_hint_takes_it(self):
        def tool(a: int = 1, b: int | None = 2, c: int = Field(default=3), **more):
            return [a, b, c, more]

        self.assertEqual(_bridge.call(tool, {"a": None, "b": None, "c": None, "d": 4}, []), [1, None, 3, {"d": 4}])


class Calls(unittest.IsolatedAsyncioTestCase):
    async def test_async_from_sync_within_a_loop_keeps_one_loop(self):
        async def tool():
            return id(asyncio.get_running_loop())

        self.assertEqual(_bridge.call(tool, {}, []), _bridge.call(tool, {}, []))

    async def test_sync_does_not_hold_the_loop(self):
        released = threading.Event()
        asyncio.get_running_loop().call_soon(released.set)
        self.assertTrue(await _bridge.acall(lambda: released.wait(30), {}, []))

    async def test_generators_are_collected(self):
        async def later():
            yield 1

        self.assertEqual(_bridge.call(later, {}, []), [1])
        self.assertEqual(await _bridge.acall(lambda: (n for n in [1]), {}, []), [1])

    async def test_only_expected_errors_are_for_the_model(self):
        def tool(kind: str):
            if kind == "library":
                json.loads("{")
            raise {"own": NarrowError, "built-in": ValueError, "other": KeyError}[kind]("No.")

        for kind, want in [
            ("own", _bridge.ToolError),
            ("built-in", _bridge.ToolError),
            ("other", KeyError),
            ("library", json.JSONDecodeError),
        ]:
            with self.assertRaises(want):
                await _bridge.acall(tool, {"kind": kind}, ["check_helpers.OwnError", "ValueError"])


class Results(unittest.TestCase):
    def test_they_become_json_with_no_secret(self):
        @dataclass
        class Account:
            token: str = field(repr=False)
            key: SecretStr
            rest: Any

        rest = {Colour.RED: {2, 1}, "wait": datetime.timedelta(minutes=90), "odd": [float("nan"), b"\xff"]}
        want = {"1": [1, 2], "wait": "PT1H30M", "odd": ["NaN", "/w=="]}
        hidden = "**********"
        got = _bridge.to_json(Account("t", SecretStr("k"), rest))
        self.assertEqual(got, {"token": hidden, "key": hidden, "rest": want})


class Settings(unittest.TestCase):
    def test_one_calls_values_do_not_reach_another(self):
        def key_in(values, folder):
            with _settings.applied(values, [folder], ["own_client"]):
                import own_client

                return own_client.KEY, os.environ.get("OWN_KEY")

        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "own_client.py").write_text("import os\nKEY = os.environ.get('OWN_KEY')\n")
            for key in ("first", "second", None, "first"):
                self.assertEqual(key_in({"OWN_KEY": key}, folder), (key, key))
            with contextlib.suppress(OwnError), _settings.applied({"OWN_KEY": "last"}, [folder], []):
                raise OwnError
            self.assertFalse("OWN_KEY" in os.environ or "own_client" in sys.modules or folder in sys.path)


unittest.main()
