from strands import tool
from strands.tools import PythonAgentTool
from strands.types.tools import AgentTool


class Hotel:
    def __init__(self, rooms=3):
        self.rooms = rooms

    @tool
    def free_rooms(self, floor: int) -> str:
        """Count the free rooms.

        Args:
            floor: Which floor.
        """
        return f"{self.rooms} on floor {floor}"


class Bell(AgentTool):
    tool_type = "python"

    @property
    def tool_name(self):
        return "ring"

    @property
    def tool_spec(self):
        schema = {"type": "object", "properties": {"times": {"type": "integer"}}}
        return {"name": self.tool_name, "description": "Ring the bell.", "inputSchema": {"json": schema}}

    async def stream(self, tool_use, invocation_state, **kwargs):
        text = "ding " * tool_use["input"]["times"]
        yield {"toolUseId": tool_use["toolUseId"], "status": "success", "content": [{"text": text}]}


def forget_id(tool, **kwargs):
    return {"status": "success", "content": [{"text": "Done."}]}


unwrapped = PythonAgentTool("unwrapped", {"name": "unwrapped", "description": "Do it.", "inputSchema": {}}, forget_id)
