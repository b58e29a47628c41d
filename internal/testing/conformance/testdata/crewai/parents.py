from crewai.tools import BaseTool
from pydantic import BaseModel, Field


class Paged(BaseModel):
    page: int = Field(1, description="Which page.")


class Searching(BaseTool):
    description: str = "From a base class in another file."
    args_schema: type[BaseModel] = Paged

    def _run(self, page):
        return None
