from __future__ import annotations

from typing import Optional

from llama_index.core import SummaryIndex
from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent
from llama_index.core.llms import MockLLM
from llama_index.core.schema import TextNode
from llama_index.core.tools import QueryEngineTool, RetrieverTool, ToolMetadata

index = SummaryIndex([TextNode(text="The line opened in 1850.")])
history = QueryEngineTool.from_defaults(
    index.as_query_engine(llm=MockLLM(max_tokens=2)), "history", "Ask about the line."
)
passages = RetrieverTool(index.as_retriever(), ToolMetadata(name="passages", description="Find passages."))


def postponed(town: str, via: Optional[list[str]] = None) -> str:  # noqa: UP045
    """Find a way."""
    return f"{town} {via}"


async def awaited() -> dict:
    """Give nothing much."""
    raise KeyError("platform")


agent = FunctionAgent(tools=[postponed, history, passages], llm=MockLLM())
workflow = AgentWorkflow.from_tools_or_functions([awaited], llm=MockLLM())
