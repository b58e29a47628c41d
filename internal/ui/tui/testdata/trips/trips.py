"""Tools that plan a trip."""

import json
import os
from typing import Annotated, Literal, TypedDict
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

__all__ = ["find_trains", "plan_trip", "查天气"]


def find_trains(origin: str, destination: str = "Paris") -> dict:
    """Find today's direct trains between two cities, with their times and fares.

    Use this when the user wants to travel by rail today. Do not use it for flights or later dates.
    Returns a list of trains.

    Args:
        origin: The city to leave from, such as "London".
        destination: The city to arrive in, such as "Brussels".
    """
    print(f"asking for {origin} to {destination}")
    url = f"{os.environ['RAIL_API_URL']}/trains?{urlencode({'from': origin, 'to': destination})}"
    try:
        with urlopen(Request(url, headers={"X-Key": os.environ["RAIL_API_KEY"]}), timeout=10) as response:
            trains = json.load(response)["trains"]
    except (URLError, TimeoutError):
        return {"problem": "The timetable could not be reached. Try again shortly."}
    return {"route": f"{origin} to {destination}", "trains": trains[:1]}


class Budget(TypedDict):
    amount: int
    currency: str


def plan_trip(
    city: str,
    nights: Annotated[int, "How many nights to stay."] = 2,
    flexible: bool = False,
    pace: Literal["slow", "steady", "packed"] = "steady",
    interests: list[str] | None = None,
    budget: Budget | None = None,
    api_key: str | None = None,
) -> dict:
    """Draft a day-by-day plan for a stay in one city.

    Args:
        city: Where to stay.
        flexible: Whether the dates may move.
        pace: How much to do each day.
        interests: What the traveller likes.
        budget: The most to spend.
    """
    return {
        "city": city,
        "nights": nights,
        "flexible": flexible,
        "pace": pace,
        "interests": interests,
        "budget": budget,
    }


def 查天气(城市: str) -> str:
    """查询一个城市今天的天气 🌦️，返回一行文字。用户问到当前天气时使用，不要用于天气预报。

    Args:
        城市: 城市的名称，例如“北京”。
    """
    return f"{城市}：多云转小雨 🌧️，气温十一度 🌡️，出门请带伞 ☂️。" * 3 + "👨‍👩‍👧 一家人出行愉快！🇨🇳"
