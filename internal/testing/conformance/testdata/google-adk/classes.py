from __future__ import annotations

from google.adk import Agent
from google.adk.tools import BaseTool, FunctionTool, ToolContext
from google.adk.tools.base_toolset import BaseToolset
from google.genai import types
from pydantic import BaseModel, Field


class Fare(BaseTool):
    def __init__(self):
        super().__init__(name="fare", description="Price a trip.")

    def _get_declaration(self):
        return types.FunctionDeclaration(
            name=self.name,
            description=self.description,
            parameters=types.Schema(
                type=types.Type.OBJECT,
                properties={
                    "origin": types.Schema(type=types.Type.STRING, description="Where from."),
                    "via": types.Schema(type="ARRAY", items={"type": "STRING", "enum": ["Hull"]}, max_items=2),
                    "type": types.Schema(type="integer", minimum=1, nullable=True),
                },
                required=["origin"],
            ),
        )

    async def run_async(self, *, args, tool_context):
        return {"origin": args["origin"], "pounds": 12}


class Platform(BaseTool):
    def __init__(self, name="platform"):
        super().__init__(name=name, description="For people.")

    def _get_declaration(self):
        schema = {"type": "object", "properties": {"train": {"type": "string"}}, "required": ["train"]}
        return types.FunctionDeclaration(name="platform", description="Find a platform.", parameters_json_schema=schema)

    async def run_async(self, *, args, tool_context):
        return "4b"


class Delay(BaseModel):
    train: str = Field(description="Its number.")


class Modelled(BaseTool):
    """A base, whose subclasses give a model."""

    def __init__(self):
        super().__init__(name=self.name, description=self.description)

    def _get_declaration(self):
        schema = self.model.model_json_schema()
        return types.FunctionDeclaration(name=self.name, description=self.description, parameters_json_schema=schema)

    async def run_async(self, *, args, tool_context):
        return self.model(**args)


class Delays(Modelled):
    name = "delays"
    description = "Say how late a train is."
    model = Delay


class Clock(BaseTool):
    def _get_declaration(self):
        return types.FunctionDeclaration(name=self.name, description=self.description)

    async def run_async(self, *, args, tool_context):
        return "noon"


class Lockers(FunctionTool):
    def __init__(self):
        super().__init__(func=self.free_lockers)

    def free_lockers(self, size: str, tool_context: ToolContext) -> int:
        """Count the free lockers."""
        return 3


class Cafe(BaseToolset):
    async def get_tools(self, readonly_context=None):
        return [FunctionTool(self.menu)]

    def menu(self, vegan: bool = False) -> list[str]:
        """List the dishes."""
        return ["soup"]


root_agent = Agent(
    name="station",
    model="gemini-2.5-flash",
    tools=[Fare(), Platform(), Delays(), Clock(name="clock", description="Tell the time."), Lockers(), Cafe()],
)
