"""What a toolkit imports from superagi.tools.base_tool and superagi.types. The pydantic here is version 1."""

import enum
import os
from abc import abstractmethod
from typing import Any, NoReturn

from pydantic import BaseModel


class _Named(enum.Enum):
    @classmethod
    def by_name(cls, name: str) -> Any:
        if str(name).upper() not in cls.__members__:
            raise ValueError(f"{name} is not one of {', '.join(cls.__members__)}")
        return cls[name.upper()]


class ToolConfigKeyType(_Named):
    STRING = "string"
    FILE = "file"
    INT = "int"

    @classmethod
    def get_key_type(cls, store: str) -> Any:
        return cls.by_name(store)

    def __str__(self) -> str:
        return self.value


class StorageType(_Named):
    FILE = "FILE"
    S3 = "S3"

    @classmethod
    def get_storage_type(cls, store: str) -> Any:
        return cls.by_name(store)


def get_config(key: str, default: Any = None) -> Any:
    return os.environ.get(key, default)


class ToolConfiguration:
    def __init__(self, key: str, key_type: Any = None, is_required: Any = False, is_secret: Any = False) -> None:
        if not isinstance(key_type, ToolConfigKeyType | None):
            raise ValueError(f"the key_type of {key} must be a member of ToolConfigKeyType")
        if not isinstance(is_required, bool | None) or not isinstance(is_secret, bool | None):
            raise ValueError(f"is_required and is_secret of {key} must be True or False")
        self.key, self.key_type = key, key_type or ToolConfigKeyType.STRING
        self.is_required, self.is_secret = bool(is_required), bool(is_secret)


class BaseToolkitConfiguration:
    """What a tool has while it is constructed, before the values from the host's form are injected."""

    session: Any = None

    def get_tool_config(self, key: str) -> str | None:
        return None


class BaseTool(BaseModel):
    name: str = None  # type: ignore[assignment]
    description: str
    args_schema: type[BaseModel] = None  # type: ignore[assignment]
    permission_required: bool = True
    toolkit_config: BaseToolkitConfiguration = BaseToolkitConfiguration()

    class Config:
        arbitrary_types_allowed = True

    @abstractmethod
    def _execute(self, *args: Any, **kwargs: Any) -> Any: ...

    @property
    def args(self) -> Any:
        return self.args_schema.schema()["properties"]

    @property
    def max_token_limit(self) -> int:
        return int(get_config("MAX_TOOL_TOKEN_LIMIT", 600))

    def get_tool_config(self, key: str) -> str | None:
        return self.toolkit_config.get_tool_config(key=key)

    def execute(self, tool_input: str | dict[str, Any], **kwargs: Any) -> Any:
        if isinstance(tool_input, str):
            return self._execute(tool_input)
        if self.args_schema is None:
            return self._execute(**tool_input)
        # Only what the model sent is passed on, so the schema's defaults never apply.
        checked = self.args_schema.parse_obj(tool_input).dict()
        return self._execute(**{name: checked[name] for name in checked if name in tool_input})


class BaseToolkit(BaseModel):
    name: str
    description: str

    @abstractmethod
    def get_tools(self) -> list[BaseTool]: ...

    @abstractmethod
    def get_env_keys(self) -> list[Any]: ...


def tool(*args: Any, **options: Any) -> NoReturn:
    raise TypeError("SuperAGI's @tool decorator always fails on import; write a BaseTool class instead")
