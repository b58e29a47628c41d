"""Runs in a copy of upstream's checkout, with its real loader, builder, prompt and executor, and no database."""

import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import harness

Path("config.yaml").write_text(f"ENCRYPTION_KEY: {'k' * 32}\nRESOURCES_OUTPUT_ROOT_DIR: output/\n")
Path("output").mkdir(exist_ok=True)
sys.path.insert(0, os.getcwd())
harness.StubMissing(os.getcwd())

from superagi.agent import tool_builder, tool_executor  # noqa: E402
from superagi.agent.agent_prompt_builder import AgentPromptBuilder  # noqa: E402
from superagi.helper.tool_helper import get_classes_in_file  # noqa: E402
from superagi.resource_manager import file_manager  # noqa: E402
from superagi.tools.base_tool import BaseTool, BaseToolkit  # noqa: E402


def install(folder):
    """Puts a toolkit where the host downloads it to."""
    place = Path("superagi/tools/external_tools", folder.name).resolve()
    shutil.copytree(folder, place, dirs_exist_ok=True)
    sys.path += [str(place), str(place.parent)]
    return place


def build(folder, file, symbol):
    builder = tool_builder.ToolBuilder(mock.MagicMock(), agent_id=1, agent_execution_id=1)
    return builder, builder.build_tool(
        SimpleNamespace(folder_name=folder.name, file_name=file, class_name=symbol, toolkit_id=1)
    )


def definitions_of_kit(place):
    files = [file for file in sorted(place.glob("*.py")) if not file.name.startswith("__init__")]
    registered = {
        t.name for f in files for kit in get_classes_in_file(str(f), BaseToolkit) for t in kit["toolkit_tools"]
    }
    for file in files:
        for found in get_classes_in_file(str(file), BaseTool):
            _, tool = build(place, file.name, found["class_name"])
            if tool.name is None or Path(sys.modules[type(tool).__module__].__file__).name != file.name:
                continue
            declared = tool.args_schema.schema() if tool.args_schema else {}
            yield {
                "file": file.name,
                "symbol": found["class_name"],
                "name": tool.name,
                "description": tool.description,
                "parameters": list(tool.args),
                "required": declared.get("required", []),
                "prompt": AgentPromptBuilder.add_tools_to_prompt([tool], add_finish=False).removesuffix("\n\n"),
                "unregistered": tool.name not in registered,
            }


def definitions(folder):
    kits = [folder] if any("BaseToolkit)" in f.read_text() for f in folder.glob("*.py")) else sorted(folder.glob("*/"))
    for kit in filter(Path.is_dir, kits):
        built_in = Path("superagi/tools", kit.name).resolve()
        for found in definitions_of_kit(built_in if folder.name == "tools" else install(kit)):
            yield found | {"file": (kit / found["file"]).relative_to(folder).as_posix()}


def observe(folder, case):
    file, symbol = case["tool"].split(":")
    builder, tool = build(install(folder), file, symbol)
    settings = case.get("config", {})
    for key in settings:  # What is saved in the UI never reaches the environment.
        del os.environ[key]
    builder.session.query().filter_by = lambda key, toolkit_id: mock.Mock(
        first=lambda: SimpleNamespace(value=settings.get(key))
    )
    with (
        mock.patch.multiple(tool_builder, Agent=mock.DEFAULT, get_model=mock.DEFAULT, is_encrypted=lambda value: False),
        mock.patch.multiple(file_manager, Agent=mock.DEFAULT, AgentExecution=mock.DEFAULT),
        mock.patch.object(file_manager.FileManager, "write_to_s3"),
        mock.patch.object(tool_executor, "EventHandler"),
    ):
        execution = {"goal": ["Plan a trip"], "instruction": []}
        builder.set_default_params_tool(tool, {"agent_id": 1, "model": "m"}, execution, "mock")
        return tool_executor.ToolExecutor(1, 1, [tool], 1).execute(builder.session, tool.name, case["args"]).result


harness.main(definitions, observe)
