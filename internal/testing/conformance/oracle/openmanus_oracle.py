"""Runs in a copy of upstream's checkout, with its real base classes and agent."""

import asyncio
import json
import os
import sys
from pathlib import Path

import harness

example = Path("config/config.example.toml").read_text()
Path("config/config.toml").write_text(example + '\n[daytona]\ndaytona_api_key = "mock"\n')
sys.path.insert(0, os.getcwd())
harness.StubMissing(os.getcwd())

from app.agent.manus import Manus  # noqa: E402
from app.agent.toolcall import ToolCallAgent  # noqa: E402
from app.schema import Memory, ToolCall  # noqa: E402
from app.tool import BaseTool, ToolCollection  # noqa: E402


def definitions(folder):
    harness.forbid_programs()
    is_upstream = (folder / "app/tool/base.py").exists()
    source, prefix = (Path("app").resolve(), "app/") if is_upstream else (folder, "")
    for file, module in harness.modules_in(source):
        for cls in harness.own_classes(module, BaseTool):
            if cls.__abstractmethods__ or cls.model_fields["name"].is_required():
                continue
            try:
                tool, unconstructed = cls(), False
            except Exception:
                tool, unconstructed = cls.model_construct(), True
            schema = tool.parameters or {}
            yield {
                "file": prefix + file,
                "symbol": cls.__name__,
                "name": tool.name,
                "description": tool.description,
                "parameters": list(schema.get("properties", {})),
                "required": schema.get("required", []),
                "sent": tool.to_param()["function"],
                "unconstructed": unconstructed,
            }


def observe(folder, case):
    module, symbol = harness.load(folder, case)
    tool = getattr(module, symbol)()
    agent = ToolCallAgent.model_construct(
        available_tools=ToolCollection(tool),
        max_observe=Manus.model_fields["max_observe"].default,
        memory=Memory(),
        tool_calls=[ToolCall(id="c1", function={"name": tool.name, "arguments": json.dumps(case["args"])})],
    )
    asyncio.run(agent.act())
    return agent.memory.messages[-1].content


harness.main(definitions, observe)
