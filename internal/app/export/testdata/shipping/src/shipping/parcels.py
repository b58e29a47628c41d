import asyncio
import enum
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field
from typing_extensions import NotRequired, TypedDict

from .errors import ShippingError

OMIT: Any = object()


class Speed(enum.Enum):
    SLOW = "slow"
    FAST = "fast"


class Address(BaseModel):
    town: str = Field(description="The town.")
    country: str = Field(default="GB", description="Its ISO code.")


@dataclass
class Size:
    kilos: float
    labels: list[str] = field(default_factory=list)


class Crate(TypedDict):
    kilos: Annotated[int, "Its own weight."]
    note: NotRequired[str | None]
    inside: NotRequired[list["Crate"]]


Card = TypedDict("Card", {"card-number": str, "from": NotRequired[str]})


class Voucher(TypedDict):
    code: str
    expires: date


class Money(TypedDict):
    value: int
    currency: str


@dataclass
class Receipt:
    day: date
    speed: Speed
    price: Decimal
    tags: set[str]


def book_parcel(to: Address, size: Size, day: date, speed: Speed = Speed.SLOW, tags: set[str] | None = None) -> Receipt:
    """Book a parcel, and get its receipt. Use it once the address is known.

    Args:
        to: Where it goes.
        size: How heavy it is.
        day: When it is collected.
        speed: How soon it must arrive.
        tags: Words to print on it.
    """
    seen = {to.town, to.country, type(size.kilos).__name__, day.strftime("%A"), speed.name, type(tags).__name__}
    return Receipt(day, speed, Decimal("4.50"), seen | set(size.labels))


def weigh_crate(crate: Crate) -> dict[str, Any]:
    """Add up the weight of a crate and of all that is in it. Use it before booking one.

    Args:
        crate: The outermost crate.
    """
    return {
        "kilos": crate["kilos"] + sum(weigh_crate(c)["kilos"] for c in crate.get("inside", [])),
        "keys": list(crate),
    }


def pay_postage(method: Card | Voucher, extras: dict[str, Any] | None = None) -> str:
    """Pay for the postage of the last booking. Use it after book_parcel.

    Args:
        method: A card or a voucher.
        extras: Anything else for the invoice.
    """
    return f"{ {key: type(value).__name__ for key, value in method.items()} } {extras}"


def find_lockers(
    near: tuple[float, float], limit: Annotated[int, Field(ge=1, le=50)] = 5, within: int | None = 10, /
) -> list[Any]:
    """Find the lockers around a point on the map. Use it when nobody is at home.

    Args:
        near: Latitude and longitude.
        limit: The most lockers to list.
        within: The most kilometres away, or null for any distance.
    """
    return [type(near).__name__, near, limit, within]


def change_parcel(
    number: int | None, copies: int = OMIT, note: str | None = OMIT, within: int | None = 10, crate: Crate = OMIT
) -> dict[str, Any]:
    """Change the given details of a booking, and keep the others. Use it to correct a mistake.

    Args:
        number: The booking's number, or null for the last one.
        copies: How many labels to print.
        note: Words for the driver, or null to remove them.
        within: The most days that it may take, or null for any number.
        crate: What it is packed in.
    """
    given = {"number": number, "copies": copies, "note": note, "within": within, "crate": crate}
    return {name: value for name, value in given.items() if value is not OMIT}


def insure_parcel(worth: Money) -> Money:
    """Insure the last booking against loss. Use it for anything valuable.

    Args:
        worth: What it would cost to replace.
    """
    return worth


async def cancel_parcel(number: int, reason: Literal["late", "unwanted"] = "unwanted") -> str:
    """Cancel a booking for good. Use it only when the sender asks.

    Args:
        number: The booking's number.
        reason: Why it is cancelled.
    """
    await asyncio.sleep(0)
    if number == 0:
        raise ValueError("Numbers start at 1.")
    if number > 100:
        raise ShippingError(f'There is no parcel "{number}" in Zürich.')
    return f"Cancelled {number} as {reason}."
