"""Current weather from OpenWeatherMap."""

import json
import os
from http.client import HTTPException
from typing import Literal
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

DEFAULT_API_URL = "https://api.openweathermap.org/data/2.5"
TIMEOUT_SECONDS = 10


def weather(city: str, units: Literal["metric", "imperial"] = "metric") -> str:
    """Get the current weather in a city: conditions, temperature, humidity and wind.

    Use this when the user asks what the weather is like somewhere right now.
    Do not use it for forecasts or past dates. Returns one line of text.

    Args:
        city: The city's name, with a country code if it is ambiguous, such as "London" or "Paris,FR".
        units: "metric" for °C and m/s, or "imperial" for °F and mph.
    """
    try:
        return _look_up(city, units, os.environ.get("WEATHER_API_KEY"), os.environ.get("WEATHER_API_URL"))
    except WeatherError as error:
        return f"Error: {error}"


class WeatherError(Exception):
    """Its message tells a model what went wrong and what to do next."""


def _look_up(city: str, units: str, key: str | None, api_url: str | None) -> str:
    if not city.strip():
        raise WeatherError("city is empty. Give a city's name, such as London.")
    if not key:
        raise WeatherError("WEATHER_API_KEY is not set. Ask the user for an OpenWeatherMap key.")
    query = urlencode({"q": city, "units": units, "appid": key})
    url = f"{(api_url or DEFAULT_API_URL).rstrip('/')}/weather?{query}"

    # The URL holds the key and an exception's text can hold the URL, so that text is never passed on.
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            return _summary(json.load(response), units)
    except HTTPError as error:
        problem = _refusal(error.code, city)
    except (OSError, HTTPException):
        problem = "the weather service could not be reached. Try again shortly."
    except (ValueError, LookupError, TypeError):
        problem = "the weather service gave no usable answer. Check WEATHER_API_URL, or try again shortly."
    raise WeatherError(problem)


def _summary(report: dict, units: str) -> str:
    degrees, speed = ("°F", "mph") if units == "imperial" else ("°C", "m/s")
    place = ", ".join(filter(None, [report["name"], report["sys"].get("country")]))
    now = report["main"]
    return (
        f"{place}: {report['weather'][0]['description']}, {now['temp']}{degrees} "
        f"(feels like {now['feels_like']}{degrees}), humidity {now['humidity']}%, "
        f"wind {report['wind']['speed']} {speed}."
    )


def _refusal(status: int, city: str) -> str:
    if status == 404:
        return f"no city called {city!r} was found. Check the spelling, or add a country code."
    if status == 401:
        return "the weather service rejected WEATHER_API_KEY. Ask the user to check it."
    if status == 429:
        return "the weather service's rate limit was reached. Wait a minute, then try again."
    return f"the weather service failed with HTTP {status}. Try again shortly."
