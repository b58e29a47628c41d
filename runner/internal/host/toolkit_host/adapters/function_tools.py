"""The base adapter for frameworks that make a tool from a decorator, type hints and a docstring."""

from __future__ import annotations

import functools
import inspect
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from ..calls import Call, UnableError
from ..channel import Message
from . import Adapter, inject, loading, made_tools
from .introspection import PYDANTIC_ERRORS, installed_version, is_older, loaded_classes, private
from .schemas import inline_references
from .skip_agents import AgentApi
from .spy import Attribute, Spy
from .tool_module import ToolModule

# The tools that each recipe's steps have made.
_made: dict[str, list[Any]] = {}


@dataclass
class Reply:
    """What a framework made of a call."""

    # What the model is sent.
    text: str
    # Whether the framework marks the text as a failure.
    failed: bool = False
    # The exception that the text reports.
    error: BaseException | None = None
    # Why the arguments were refused, in place of a validation error's text. With no error, it says that they were.
    reason: str = ""
    # More fields for the outcome.
    details: Message = field(default_factory=dict)


@dataclass
class SpiedTool:
    """A framework's tool object, and the spy on its function."""

    tool: Any
    spy: Spy


class FunctionToolAdapter(Adapter):
    """A subclass sets the attributes below and supplies schema and run. The other methods have defaults."""

    # The framework's name on PyPI.
    package = ""
    # The first release that this adapter can call.
    oldest = (0, 0)
    # Its modules that a call needs. Importing them does not count towards its time limit.
    modules: tuple[str, ...] = ()
    # How a script starts an agent, so that importing it for its tools does not.
    agent_api = AgentApi()
    # The dotted names of its tools' base classes, by which those that are made at run time are found.
    tool_classes: tuple[str, ...] = ()
    # The exceptions that are the framework's own way for a tool to report a failure, by their dotted names.
    intended_errors: tuple[str, ...] = ()
    # The exceptions with which it refuses arguments.
    validation_errors: tuple[str, ...] = PYDANTIC_ERRORS
    # The keys of inject whose names a tool reads things from, as in ctx.state["name"].
    inject_keys: tuple[str, ...] = ()

    def name(self, tool: Any) -> str:
        return str(getattr(tool, "name", None) or getattr(tool, "__name__", ""))

    def description(self, tool: Any) -> str:
        return str(getattr(tool, "description", tool.__doc__) or "")

    def functions(self, tool: Any) -> list[Any]:
        """Returns what may be the author's function behind a tool object."""
        names = ("func", "coroutine", "entrypoint", "_run", "_arun")
        spied = [getattr(owner, name, None) for owner, name in self.function_attributes(tool)]
        return [getattr(tool, name, None) for name in names] + spied

    def importing(self) -> AbstractContextManager[Any]:
        """Is entered while the toolkit is imported and its factories run."""
        return nullcontext()

    def factory_argument(self, name: str, hint: Any) -> Any:
        """Returns what a factory needs and only the framework can make, such as an agent to register with, or None."""
        return None

    def remedy(self, error: BaseException, call: Call) -> Message | None:
        """Returns the entry under inject that the error shows to be missing, as UnableError has it, or None."""
        return inject.remedy_for(call, error, self.inject_keys)

    def load_tool(self, module: ToolModule, call: Call) -> Any:
        """Returns the framework's tool object."""
        return module.find_tool()

    def function_attributes(self, tool: Any) -> list[Attribute]:
        """Says where the framework keeps the author's function, so that the spy can wrap it."""
        return []

    def run(self, tool: Any, call: Call, spy: Spy) -> Any:
        """Calls the tool as the framework's agent does, and returns a Reply. It may be async."""
        raise NotImplementedError

    def on_error(self, error: Exception, tool: Any, call: Call, spy: Spy) -> Reply:
        """Says what the model is told of an exception that run raised."""
        return Reply("", error=error)

    def output(self, tool: Any, spy: Spy, reply: Reply) -> Any:
        """Returns the value behind the text of a reply."""
        return spy.result if spy.returned else reply.text

    def is_from_argument_check(self, error: BaseException, tool: Any, spy: Spy) -> bool:
        """Reports whether an error arose while the framework checked the arguments."""
        return not spy.called

    def validation_error(self, error: BaseException | None, tool: Any, spy: Spy) -> BaseException | None:
        """Returns the error, or its cause, with which the framework refused the arguments."""
        if error is None or not self.is_from_argument_check(error, tool, spy):
            return None
        seen = []
        while error is not None and error not in seen:
            if isinstance(error, loaded_classes(*self.validation_errors)):
                return error
            seen.append(error)
            error = error.__cause__ or error.__context__
        return None

    def warm(self, root: str, order: Message) -> None:
        for module in self.modules:
            loading.import_library(root, order, module)

    def prepare(self, call: Call) -> None:
        self._check_version()
        loading.extend_path(call.root, call.order["file"], call.order["import_roots"])
        for module in self.modules:
            import_module(module)

    def _check_version(self) -> None:
        if self.oldest > (0, 0) and is_older(self.package, *self.oldest):
            oldest, installed = ".".join(map(str, self.oldest)), installed_version(self.package)
            problem = f"toolkit runs tools on {self.package} {oldest} and later, and this is {installed}"
            raise UnableError("environment", f'{problem}\nAsk for "{self.package}>={oldest}" in the dependency list.')

    def build(self, call: Call) -> SpiedTool:
        with self.importing():
            if call.recipe.get("by_name"):
                tool = self._made_tool(call)
            else:
                live_tools = functools.partial(self._live_tools, call)
                module = ToolModule(call, self.agent_api, live_tools=live_tools, supply=self.factory_argument)
                tool = self.load_tool(module, call)
        attributes = self.function_attributes(tool)
        for owner, name in attributes:
            private(owner, name, self.package)  # This explains one that is missing.
        return SpiedTool(tool, Spy(attributes))

    def describe(self, built: SpiedTool) -> Message:
        described = super().describe(built.tool)
        texts = {"name": self.name(built.tool), "description": self.description(built.tool)}
        return texts | {"schema": inline_references(described["schema"])}

    def list_tools(self, call: Call) -> list[Message]:
        if not self.tool_classes:
            return super().list_tools(call)
        with self.importing():
            tools = sorted(self._made_tools(call), key=self.name)
        return [self.describe(SpiedTool(tool, Spy([]))) | (self._source_of(tool, call) or {}) for tool in tools]

    def _live_tools(self, call: Call) -> list[Any]:
        """Returns the objects that are the order's tool, wherever they are kept."""
        entry = call.recipe["maker"]["function"]
        found = []
        for tool in made_tools.instances(loaded_classes(*self.tool_classes)):
            source = self._source_of(tool, call) or {}
            has_entry = not entry or [source.get("file"), source.get("symbol", "").replace(".<locals>", "")] == entry
            if has_entry and call.recipe.get("own_name", call.order["model_name"]) in ("", self.name(tool)):
                found.append(tool)
        # A file may define two functions of one name, each for its own agent.
        return sorted(found, key=lambda tool: -self._line_up_to(tool, call.recipe["maker"]["line"]))

    def _line_up_to(self, tool: Any, last: int) -> int:
        """Returns the line on which the tool's function starts, or 0 if that is below the last."""
        codes = [getattr(inspect.unwrap(function), "__code__", None) for function in self.functions(tool)]
        return next((code.co_firstlineno for code in codes if code and code.co_firstlineno <= last), 0)

    def _made_tool(self, call: Call) -> Any:
        name = call.recipe.get("own_name", call.order["model_name"])
        tool = next((tool for tool in self._made_tools(call) if self.name(tool) == name), None)
        if tool is None:
            raise UnableError("config", f"with this config, the toolkit makes no tool called {name}")
        return tool

    def _made_tools(self, call: Call) -> list[Any]:
        def own_tools() -> list[Any]:
            tools = made_tools.instances(loaded_classes(*self.tool_classes))
            return [tool for tool in tools if self._source_of(tool, call)]

        # A worker that stays loaded must not run a factory again for each of its tools.
        steps = repr(call.recipe["steps"])
        if steps not in _made:
            _made[steps] = made_tools.make_tools(call, self.agent_api, own_tools)
        return _made[steps]

    def _source_of(self, tool: Any, call: Call) -> Message | None:
        functions = filter(callable, self.functions(tool))
        return next(filter(None, (made_tools.source_of(function, call.root) for function in functions)), None)

    def invoke(self, built: SpiedTool, call: Call) -> Message:
        tool, spy = built.tool, built.spy
        try:
            with spy.watching():
                started = self.run(tool, call, spy)
                reply: Reply = (
                    call.watchdog.run_on_persistent_loop(started) if inspect.iscoroutine(started) else started
                )
        except UnableError:
            raise
        except Exception as error:
            reply = self.on_error(error, tool, call, spy)
        return self._outcome(reply, tool, call, spy) | reply.details

    def _outcome(self, reply: Reply, tool: Any, call: Call, spy: Spy) -> Message:
        invalid = self.validation_error(reply.error, tool, spy)
        if invalid is not None or reply.reason and reply.error is None:
            return call.rejected(reply.reason or str(invalid), reply.text)
        if reply.error is not None:
            is_intended = isinstance(reply.error, loaded_classes(*self.intended_errors))
            return call.raised(reply.error, reply.text, is_intended) | {"remedy": self.remedy(reply.error, call)}
        return call.returned(self.output(tool, spy, reply), reply.text, reply.text, reply.failed)
