"""The host's light modules, by the names under which tools import them."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..standins import Logger, Modules
from . import base, services

_logger = Logger("superagi")


class TokenCounter:
    """Estimates, since the host's tokenizer downloads its vocabulary."""

    def __init__(self, session: Any = None, organisation_id: int | None = None) -> None:
        pass

    def token_limit(self, model: str = "") -> int:
        return 8092

    @staticmethod
    def count_text_tokens(message: str) -> int:
        return (len(message) + 3) // 4

    @staticmethod
    def count_message_tokens(messages: list[Any], model: str = "") -> int:
        texts = [message["content"] if isinstance(message, dict) else str(message) for message in messages]
        return sum(TokenCounter.count_text_tokens(text) + 4 for text in texts) + 3


class ErrorHandler:
    @staticmethod
    def handle_openai_errors(session: Any, agent_id: Any, agent_execution_id: Any, error_message: str) -> None:
        _logger.error(error_message)


class PromptReader:
    @staticmethod
    def read_tools_prompt(current_file: str, prompt_file: str) -> str:
        return Path(current_file).resolve().with_name("prompts").joinpath(prompt_file).read_text()

    read_agent_prompt = read_tools_prompt


class AgentPromptBuilder:
    @staticmethod
    def add_list_items_to_string(items: list[str]) -> str:
        return "".join(f"{number}. {item}\n" for number, item in enumerate(items, 1))


class ResourceHelper:
    """Input and output share the one scratch folder."""

    @staticmethod
    def get_resource_path(file_name: str = "", agent: Any = None, agent_execution: Any = None) -> str:
        return services.resource_path(file_name)

    get_root_input_dir = get_root_output_dir = get_resource_path
    get_agent_read_resource_path = get_agent_write_resource_path = get_resource_path


def _module(*members: Any) -> dict[str, Any]:
    return {member.__name__: member for member in members}


MODULES: Modules = {
    "superagi.tools.base_tool": _module(
        *(base.BaseTool, base.BaseToolkit, base.BaseToolkitConfiguration, base.ToolConfiguration, base.tool),
        *(base.ToolConfigKeyType, base.get_config),
    ),
    "superagi.types.key_type": _module(base.ToolConfigKeyType),
    "superagi.types.storage_types": _module(base.StorageType),
    "superagi.config.config": _module(base.get_config),
    "superagi.lib.logger": {"logger": _logger},
    "superagi.llms.base_llm": _module(services.BaseLlm),
    "superagi.resource_manager.file_manager": _module(services.FileManager),
    "superagi.tools.tool_response_query_manager": _module(services.ToolResponseQueryManager),
    "superagi.helper.token_counter": _module(TokenCounter),
    "superagi.helper.error_handler": _module(ErrorHandler),
    "superagi.helper.prompt_reader": _module(PromptReader),
    "superagi.helper.resource_helper": _module(ResourceHelper),
    "superagi.agent.agent_prompt_builder": _module(AgentPromptBuilder),
}
