import os

from PIL import Image
from smolagents import Tool

TOWN = {"type": "string", "description": "A town."}


class Departures(Tool):
    name = "departures"
    description = """
    List the next trains.
    """
    inputs = {
        "town": TOWN,
        "count": {"type": "integer", "description": "How many.", "nullable": True, "minimum": 1},
        "via": {"type": "array", "items": {"type": "string"}, "description": "Stops.", "nullable": True},
    }
    output_type = "array"

    def setup(self):
        self.times = ["09:10", "09:40", "10:10"]
        self.is_initialized = True

    def forward(self, town, count=2, via=None):
        return self.times[:count]


class Arrivals(Departures):
    name = "arrivals"


class Railway(Tool):
    inputs = {"town": TOWN}


class Constructed(Railway):
    output_type = "string"

    def __init__(self, line="coast"):
        self.name = f"{line}_line"
        self.description = "Say whether a town is on the line."
        super().__init__(name="ignored")

    def forward(self, town: str) -> str:
        return {"on_line": town == "Hull"}


class OwnTypes(Tool):
    name = "own_types"
    description = "Take smolagents' own types."
    inputs = {
        "value": {"type": "any", "description": "Anything."},
        "code": {"type": ["string", "integer"], "description": "A code."},
        "photo": {"type": "image", "description": "A photo.", "nullable": True},
        "seat": {
            "type": "string",
            "anyOf": [{"type": "string", "enum": ["aisle"]}, {"type": "any"}, {"type": "null"}],
            "description": "A seat.",
            "nullable": True,
        },
    }
    output_type = "any"

    def forward(self, value, code, photo=None, seat=None):
        return value


class Map(Tool):
    name = "draw_map"
    description = "Draw the network."
    inputs = {}
    output_type = "image"

    def forward(self):
        return Image.new("RGB", (1, 1))


class Answer(Tool):
    name = "final_answer"
    description = "End the task."
    inputs = {"answer": {"type": "string", "description": "For the user."}}
    output_type = "string"

    def forward(self, answer):
        return answer


class ComputedInputs(Tool):
    name = "computed_inputs"
    description = "Take a town."
    inputs = {key: TOWN for key in os.environ.get("KEYS", "town").split()}
    output_type = "string"
    skip_forward_signature_validation = True

    def forward(self, **towns):
        return ", ".join(towns.values())
