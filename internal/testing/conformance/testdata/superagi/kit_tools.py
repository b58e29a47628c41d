from typing import Optional, Type  # noqa: UP035

from kit_inputs import Requiredness
from pydantic import BaseModel, Field, validator
from superagi.resource_manager.file_manager import FileManager
from superagi.tools.base_tool import BaseTool


class Town(BaseModel):
    town: str


class Empty(BaseModel):
    pass


class Base(BaseTool):
    def key(self):
        return self.get_tool_config(key="KIT_REGION")


class Echo(Base):
    name = "First Name"
    name = "Echo Arguments"
    description = """Indented text
    stays as it is."""
    args_schema: Type[Requiredness] = Requiredness  # noqa: UP006

    def _execute(self, town, days=99, **rest):
        return {"town": town, "days": days, **rest}


class Outcomes(Base):
    name: str = Field("Outcomes")
    description: str = "Ends " + "in several ways."
    args_schema: Optional[type[BaseModel]] = Town  # noqa: UP045

    def _execute(self, town):
        if town == "raise":
            raise LookupError("no such town")
        if town == "own model":
            Town()
        if town == "undeclared":
            self.visited = True
        return {"none": None, "text": "Error: no such town", "key": self.key()}[town]


class Injected(BaseTool):
    name = "Injected"
    description = "Uses what the host hands it."
    args_schema: type[BaseModel] = Empty
    goals: list[str] = ["overwritten"]
    agent_id: int = None
    resource_manager: FileManager | None = None

    def _execute(self):
        files = self.resource_manager
        return [
            *(self.goals, self.agent_id, self.max_token_limit, hasattr(self, "llm")),
            files.write_file("a.txt", "text"),
            files.write_binary_file("b.bin", b"1"),
            files.write_csv_file("c.csv", [["x", "y, z"]]),
            files.read_file("c.csv"),
            files.write_file("d.txt", 5),
            sorted(files.get_files()),
        ]


class NoSchema(BaseTool):
    name = "No Schema"
    description = "Validates nothing."

    def _execute(self, count: int):
        return repr(count)


class UnannotatedSchema(NoSchema):
    name = "Unannotated Schema"
    args_schema = Town


class Computed(NoSchema):
    name = "computed".title()
    args_schema: type[BaseModel] = type("Made", (BaseModel,), {"__annotations__": {"count": int}})


class IgnoredOverParent(Outcomes):
    name = "Ignored Over Parent"
    args_schema = Empty


class ComputedByValidator(Outcomes):
    name = "By Validator"

    @validator("description", always=True, allow_reuse=True)
    def shout(cls, text):
        return text.upper()
