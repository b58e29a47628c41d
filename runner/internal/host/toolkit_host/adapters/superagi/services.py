"""What SuperAGI hands to a tool that declares a field for it."""

from __future__ import annotations

import csv
import io
import json
import os
from types import SimpleNamespace
from typing import Any

from ...calls import Call, UnableError
from ..standins import unusable
from .base import BaseToolkitConfiguration


class ToolkitConfiguration(BaseToolkitConfiguration):
    toolkit_id = 1
    session = unusable(
        "Session",
        "toolkit_config.session is a connection to SuperAGI's database, which a local run does not have\n"
        "Test this tool in SuperAGI itself, or use get_tool_config and the injected fields in its place.",
    )

    def get_tool_config(self, key: str) -> str | None:
        return os.environ.get(key) or None


class BaseLlm:
    """Asks the real model if Go has one, and otherwise gives the manifest's replies in order."""

    model = "mock-model"
    api_key = "mock-placeholder-llm-key"
    temperature = 0.4
    max_tokens = 4032

    def __init__(self, replies: list[Any] | None = None) -> None:
        self._replies = list(replies) if replies else None

    def chat_completion(self, messages: Any, max_tokens: Any = None) -> dict[str, Any]:
        if Call.current.order["model"]:
            answer = Call.current.ask({"type": "chat", "messages": json.loads(json.dumps(messages, default=str))})
            reply = {"error": "ERROR_OPENAI", "message": answer["failure"]} if answer["failure"] else answer["text"]
        elif self._replies is None:
            advice = "script the replies under inject: llm: in toolkit.yaml"
            Call.current.note(f"the tool asked its llm and got a placeholder; {advice}")
            reply = "mock-placeholder-llm-reply"
        elif self._replies:
            reply = self._replies.pop(0)
        else:
            problem = "the tool asked its llm for more replies than are scripted"
            raise Call.current.fail("mock_miss", f"{problem}\nAdd one under inject: llm: in toolkit.yaml.")
        if isinstance(reply, dict) and "error" in reply:
            return {"message": str(reply["error"])} | reply
        content = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
        message = _Fields(role="assistant", content=content)
        return {"content": content, "response": _Fields(choices=[_Fields(message=message)])}

    def get_model(self) -> str:
        return str(Call.current.order["model"] or self.model)

    def get_models(self) -> list[str]:
        return [self.get_model()]

    def get_source(self) -> str:
        return "mock"

    def get_api_key(self) -> str:
        return self.api_key

    def verify_access_key(self) -> bool:
        return True


class _Fields(dict[str, Any]):
    """Reads by key or by attribute, as the responses of the host's OpenAI client do."""

    def __getattr__(self, name: str) -> Any:
        return getattr(SimpleNamespace(**self), name)


def resource_path(file_name: str = "") -> str:
    folder: str = Call.current.order["files_folder"]
    os.makedirs(folder, exist_ok=True)
    return folder + os.sep + file_name


class FileManager:
    """As on the host, a failure comes back as text."""

    def __init__(self, session: Any = None, agent_id: int | None = None, agent_execution_id: int | None = None) -> None:
        self.session, self.agent_id, self.agent_execution_id = session, agent_id, agent_execution_id

    def get_agent_resource_path(self, file_name: str) -> str:
        return resource_path(file_name)

    def write_file(self, file_name: str, content: Any) -> str:
        return _write("write_file", file_name, "w", content) or f"{file_name} - File written successfully"

    def write_binary_file(self, file_name: str, data: Any) -> str:
        return _write("write_binary_file", file_name, "wb", data) or f"Binary {file_name} saved successfully"

    def write_csv_file(self, file_name: str, csv_data: Any) -> str:
        table = io.StringIO()
        try:
            csv.writer(table, lineterminator="\n").writerows(csv_data)
        except (csv.Error, TypeError) as error:
            return f"Error write_csv_file: {error}"
        return _write("write_csv_file", file_name, "w", table.getvalue()) or f"{file_name} - File written successfully"

    def read_file(self, file_name: str) -> str:
        try:
            with open(resource_path(file_name)) as file:
                return file.read()
        except (OSError, ValueError) as error:
            return f"Error while reading file {file_name}: {error}"

    def get_files(self) -> list[str]:
        return sorted(os.listdir(resource_path()))


def _write(method: str, file_name: str, mode: str, content: Any) -> str | None:
    try:
        with open(resource_path(file_name), mode) as file:
            file.write(content)
    except (OSError, TypeError, ValueError) as error:
        return f"Error {method}: {error}"
    return None


class ToolResponseQueryManager:
    def __init__(self, last_response: str = "") -> None:
        self._last_response = last_response

    def get_last_response(self, tool_name: str | None = None) -> str:
        return self._last_response

    def get_relevant_response(self, query: str, metadata: Any, top_k: int = 5) -> str:
        return ""


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def inject(tool: Any, call: Call) -> None:
    """Fills in the fields that the tool declares, from inject: in the manifest or the case."""
    given = call.order["inject"]
    files = given.get("files") or {}
    if not isinstance(files, dict) or any(os.path.basename(name) != name for name in files):
        raise UnableError("manifest", "inject: files: must map each file's name, without a folder, to its text")
    for name, text in files.items():
        FileManager().write_file(name, str(text))
    ids = {key: given.get(key, 1) for key in ("agent_id", "agent_execution_id")}
    tool.toolkit_config = ToolkitConfiguration()
    services = {
        "goals": [str(goal) for goal in _as_list(given.get("goals"))],
        "instructions": [str(instruction) for instruction in _as_list(given.get("instructions"))],
        "llm": BaseLlm(_as_list(given.get("llm"))),
        "resource_manager": FileManager(ToolkitConfiguration.session, **ids),
        "tool_response_manager": ToolResponseQueryManager(str(given.get("last_response") or "")),
        **ids,
    }
    for field, value in services.items():
        if hasattr(tool, field):
            setattr(tool, field, value)
