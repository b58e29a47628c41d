"""Each way in which a call can end."""

from claude_agent_sdk import tool
from pydantic import BaseModel


class Fare(BaseModel):
    price: float


TEXT = {"type": "text", "text": "première"}
RESULTS = {
    "blocks": {
        "content": [
            TEXT,
            {"type": "image", "data": "AA==", "mimeType": "image/png"},
            {"type": "resource_link", "name": "map", "uri": "https://rail.test/map"},
            {"type": "json", "json": {}},
        ]
    },
    "failure": {"content": [TEXT], "is_error": True},
    "misspelt": {"content": [TEXT], "isError": True},
    "dict": {"price": 9.5},
    "text": "York",
    "model": Fare(price=9.5),
    "none": None,
}


@tool("returns", "Returns a result of some kind.", {"kind": str})
async def returns(args):
    return RESULTS[args["kind"]]


@tool("named", "Takes its parameters by name.", {"town": str, "nights": int})
async def named(town, nights):
    return {"content": [TEXT]}
