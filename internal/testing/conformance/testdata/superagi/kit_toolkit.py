from abc import ABC

from superagi.tools.base_tool import BaseToolkit, ToolConfiguration
from superagi.tools.external_tools.superagi.kit_tools import Echo, Injected, Outcomes


class Helper(ABC):  # noqa: B024
    pass


class Kit(Helper, BaseToolkit):
    name = "Kit"
    description = "Fixtures."

    def get_tools(self):
        return [Echo(), Outcomes(), Injected()]

    def get_env_keys(self):
        return ["KIT_URL", ToolConfiguration("KIT_REGION", is_required=True)]
