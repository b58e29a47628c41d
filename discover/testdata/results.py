# Each function returns an awkward value of its type. Its docstring is the schema that must be read.
import dataclasses
import datetime as dt
import enum
import functools
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from string import Template
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    RootModel,
    computed_field,
    field_serializer,
    model_serializer,
)
from pydantic.alias_generators import to_camel
from typing_extensions import NotRequired, TypedDict

T = TypeVar("T")
Tree = int | list["Tree"]


class Level(enum.Enum):
    LOW = 1
    HIGH = 2


class Account(BaseModel):
    kind: ClassVar[str] = "account"
    _cache: int = 0
    user_id: int = Field(alias="userId")
    token: str = Field("t", exclude=True)
    note: str = None
    age: int = Field(-1, ge=0)

    @computed_field
    @property
    def known(self) -> bool:
        return True


class Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, serialize_by_alias=True, populate_by_name=True)
    line_1: int = 1
    zip_code: int = Field(2, serialization_alias="zip")
    town_name: int = 3


class Stamped(BaseModel):
    at: dt.date
    seen: dt.date
    code: Annotated[int, PlainSerializer(str)]

    @field_serializer("at")
    def write_at(self, at: dt.date) -> int:
        return at.year

    @field_serializer("seen")
    def write_seen(self, seen):
        return [seen.year]


class Flat(BaseModel):
    x: int = 1

    @model_serializer
    def write(self):
        return "flat"


class Node(BaseModel):
    children: list["Node"] = []


class Page(BaseModel, Generic[T]):
    items: list[T]


class Names(Page[str]):
    pass


class Ids(RootModel[list[int]]):
    pass


@dataclasses.dataclass
class Login:
    seed: dataclasses.InitVar[int]
    key: int = dataclasses.field(repr=False)
    late: int = dataclasses.field(init=False)


class Point(NamedTuple):
    x: int
    y: str


class Row(TypedDict):
    a: int
    b: NotRequired[Template]


def _caught(function):
    @functools.wraps(function)
    def wrapper():
        try:
            return function()
        except ValueError:
            return "failed"

    return wrapper


def _passed(function):
    @functools.wraps(function)
    def wrapper():
        return function()

    return wrapper


def number() -> int:
    """{"type":"integer"}"""
    return 1


def texts() -> tuple[Decimal, Fraction, dt.datetime, dt.timedelta, bytes]:
    """{"type":"array","prefixItems":[{"type":"string"},{"type":"string"},{"type":"string"},{"type":"string"},
    {"type":"string"}],"minItems":5,"maxItems":5}"""
    return Decimal("1.5"), Fraction(1, 3), dt.datetime(2020, 1, 1), dt.timedelta(1), b"\xff"


def choices() -> dict[int, set[Level] | Literal["all"] | None]:
    """{"type":"object","additionalProperties":{"anyOf":[{"type":"array","items":{"type":"integer","enum":[1,2]}},
    {"type":"string","enum":["all"]},{"type":"null"}]}}"""
    return {1: {Level.LOW}, 2: "all", 3: None}


def account() -> "Account":
    """{"type":"object","properties":{"user_id":{"type":"integer"},"note":{"anyOf":[{"type":"string"},{"type":"null"}]},
    "age":{"type":"integer"},"known":{"type":"boolean"}},"required":["user_id","note","age","known"]}"""
    return Account(userId=1)


def camel() -> Camel:
    """{"type":"object","properties":{"zip":{"type":"integer"},"townName":{"type":"integer"},
    "line1":{"type":"integer"}},"required":["line1","zip","townName"]}"""
    return Camel()


def stamped() -> Stamped:
    """{"type":"object","properties":{"at":{"type":"integer"},"seen":{},"code":{}},"required":["at","seen","code"]}"""
    return Stamped(at=dt.date.min, seen=dt.date.min, code=1)


def flat() -> list[Flat]:
    """{"type":"array","items":{}}"""
    return [Flat()]


def node() -> Node:
    """{"type":"object","properties":{"children":{"type":"array","items":{"$ref":"#/$defs/Node"}}},
    "required":["children"],"$defs":{"Node":{"type":"object","properties":{"children":{"type":"array",
    "items":{"$ref":"#/$defs/Node"}}},"required":["children"]}}}"""
    return Node(children=[Node()])


def tree() -> Tree:
    """{"anyOf":[{"type":"integer"},{"type":"array","items":{}}]}"""
    return [[1]]


def pages() -> Page[Names]:
    """{"type":"object","properties":{"items":{"type":"array","items":{"type":"object","properties":{"items":{
    "type":"array","items":{"type":"string"}}},"required":["items"]}}},"required":["items"]}"""
    return Page[Names](items=[Names(items=["a"])])


def ids() -> Ids:
    """{"type":"array","items":{"type":"integer"}}"""
    return Ids([1])


def login() -> Login:
    """{"type":"object","properties":{"key":{"anyOf":[{"type":"integer"},{"type":"string"}]},"late":{"type":"integer"}},
    "required":["key"]}"""
    return Login(1, 2)


def point() -> Point:
    """{"type":"array","prefixItems":[{"type":"integer"},{"type":"string"}],"minItems":2,"maxItems":2}"""
    return Point(1, "a")


def row() -> Row:
    """{"type":"object","properties":{"a":{"type":"integer"},"b":{}},"required":["a"]}"""
    return {"a": 1}


@_passed
@functools.cache
def passed() -> int:
    """{"type":"integer"}"""
    return 1


@_caught
def caught() -> int:
    """null"""
    raise ValueError


def anything() -> Any:
    """null"""


def unhinted():
    """null"""


def foreign() -> Template | None:
    """null"""


def generated() -> Iterator[int]:
    """null"""
    yield 1
