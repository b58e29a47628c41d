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
    if not city.strip():
        return "Error: city is empty. Give a city's name, such as London."
    key = os.environ.get("WEATHER_API_KEY")
    if not key:
        return "Error: WEATHER_API_KEY is not set. Ask the user for an OpenWeatherMap key."
    api_url = os.environ.get("WEATHER_API_URL") or DEFAULT_API_URL
    query = urlencode({"q": city, "units": units, "appid": key})

    # The URL holds the key and an exception's text can hold the URL, so that text is never returned.
    try:
        with urlopen(f"{api_url.rstrip('/')}/weather?{query}", timeout=TIMEOUT_SECONDS) as response:
            return _summary(json.load(response), units)
    except HTTPError as error:
        return _refusal(error.code, city)
    except (OSError, HTTPException):
        return "Error: the weather service could not be reached. Try again shortly."
    except (ValueError, LookupError, TypeError):
        return "Error: the weather service gave no usable answer. Check WEATHER_API_URL, or try again shortly."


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
        return f"Error: no city called {city!r} was found. Check the spelling, or add a country code."
    if status == 401:
        return "Error: the weather service rejected WEATHER_API_KEY. Ask the user to check it."
    if status == 429:
        return "Error: the weather service's rate limit was reached. Wait a minute, then try again."
    return f"Error: the weather service failed with HTTP {status}. Try again shortly."
