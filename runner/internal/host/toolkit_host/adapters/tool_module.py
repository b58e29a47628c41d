"""Gets from a symbol to a framework's tool object: imports, lookups and constructor arguments."""

from __future__ import annotations

import functools
import inspect
import os
import traceback
import types
from collections.abc import Callable, Container
from typing import Any

from ..calls import Call, UnableError
from ..channel import Message
from . import factories, objects, skip_agents
from .introspection import PYDANTIC_ERRORS, loaded_classes

# The variables of the factories that have run, each after its place and its init. A tool's function may hold only weak
# references to them.
_factory_runs: list[tuple[Any, dict[str, Any]]] = []


class ToolModule:
    """The imported file of the order's tool. Without a namespace, it imports that file itself."""

    def __init__(
        self,
        call: Call,
        agent_api: skip_agents.AgentApi | None = None,
        namespace: dict[str, Any] | None = None,
        *,
        live_tools: Callable[[], list[Any]] = list,
        supply: Callable[[str, Any], Any] = lambda name, hint: None,
    ) -> None:
        """The last two are as FunctionToolAdapter's _live_tools and factory_argument."""
        self._call, self._live_tools, self._supply = call, live_tools, supply
        self._agent_api = agent_api or skip_agents.AgentApi()
        self._namespace = namespace or self._import(call.order)

    def _import(self, place: dict[str, Any], until_line: int | None = None) -> dict[str, Any]:
        return skip_agents.import_file(self._call, self._agent_api, place["file"], place["import_roots"], until_line)

    def find_tool(self, get_method: Callable[[Any, str], Any] | None = getattr) -> Any:
        """Returns the order's tool. A class is constructed, and so is a method's class if get_method is given."""
        if "maker" in self._call.recipe:
            return self._find_made(self._call.recipe["maker"])
        owner, _, method = self._call.order["symbol"].rpartition(".")
        if owner and get_method and "expression" not in self._call.recipe:
            cls = self.find(owner)
            if isinstance(cls, type):
                return get_method(self.construct(cls), method)
        found = self.find()
        if isinstance(found, type):
            return self.construct(found)
        if self._call.order["init"] and not owner:
            self._call.note("init: is for a class or a factory, so it was not used; a context goes under inject:")
        return found

    def _find_made(self, maker: dict[str, Any]) -> Any:
        """Returns a tool that is registered with an agent or is inside a factory, which is called if no import did."""
        is_here = maker["file"] == self._call.order["file"]
        namespace = self._namespace if is_here else self._import(maker)
        imported = self._live_tools()
        if imported and not (maker["within"] and self._call.order["init"]):
            return imported[0]
        # Tools that come from one call of a factory share its variables, as they do in the agent.
        key = (maker["file"], maker["within"], self._call.order["init"])
        held = [value for run, variables in _factory_runs if run == key for value in variables.values()]
        if shared := [tool for tool in imported if any(tool is value for value in held)]:
            return shared[0]
        variables = self._run_factory(namespace, maker["within"]) if maker["within"] else {}
        _factory_runs.append((key, variables))
        made = [tool for tool in self._live_tools() if all(tool is not other for other in imported)]
        if made:
            return made[0]
        recipe = self._call.recipe
        if "expression" in recipe:
            return variables.get(recipe["variable"]) or self._evaluate(recipe["expression"], variables)
        found = variables.get(self._call.order["symbol"].rpartition(".")[2])
        if found is None:
            raise self._not_made(maker["within"]) if maker["within"] else self.not_defined()
        return found

    def _not_made(self, within: str) -> UnableError:
        name = self._call.order["symbol"].rpartition(".")[2]
        advice = "If that depends on an argument, give it under init: in toolkit.yaml. See its condition: toolkit list"
        return UnableError("config", f"{within}() ran, and did not make {name}\n{advice}")

    def _run_factory(self, namespace: dict[str, Any], within: str) -> dict[str, Any]:
        """Calls each function in a dotted name, from the outside in, and returns all their variables."""
        first, *rest = within.split(".")
        outer = namespace.get(first)
        if not callable(outer):
            raise self.not_defined()
        self._call.note(f"{within}() was called to make the tool")
        if isinstance(outer, type) and rest[:1] != ["__init__"]:
            # The manifest's init holds the arguments of both the class and its method.
            of_method = objects.fields_of(getattr(outer, rest[0], None)) if rest else None
            instance = self.construct(outer, set(of_method or {}) - set(objects.fields_of(outer) or {}))
            variables = {rest[0]: _unbound_property(instance, rest[0])} if rest else vars(outer).copy()
        else:
            function = inspect.getattr_static(outer, "__init__") if isinstance(outer, type) else outer
            variables = factories.variables_of(self._call, self._agent_api, function, lambda: self.construct(outer))
            rest = rest[isinstance(outer, type) :]
        for name in rest:
            inner = variables.get(name)
            if not callable(inner):
                raise self.not_defined()
            fields = objects.fields_of(inner) or {}
            init = {key: value for key, value in self._call.order["init"].items() if key in fields}
            start = functools.partial(inner, **self._factory_keywords(inner, [], {}, init))
            variables |= factories.variables_of(self._call, self._agent_api, inner, start)
        return variables

    def find(self, symbol: str | None = None) -> Any:
        """Looks a dotted name up. By default that is the order's symbol, or the expression in its recipe."""
        recipe = self._call.recipe
        if "expression" in recipe:
            return self._namespace.get(recipe["variable"]) or self._evaluate(recipe["expression"])
        first, *rest = (symbol or self._call.order["symbol"]).split(".")
        found = self._namespace.get(first)
        for name in rest:
            found = getattr(found, name, None) if isinstance(found, type) else None
        if found is None:
            raise self.not_defined()
        return found

    def _evaluate(self, expression: str, variables: dict[str, Any] | None = None) -> Any:
        try:
            return eval(f"({expression})", self._namespace | variables if variables else self._namespace)
        except NameError:
            raise self.not_defined() from None

    def not_defined(self) -> UnableError:
        order = self._call.order
        return UnableError(
            "usage",
            f"importing {order['file']} does not define {order['symbol']}, so it cannot be called on its own\n"
            "Move it to the top level of the file, outside any function or __main__ guard and before an agent starts.",
        )

    def construct(self, cls: Callable[..., Any], skipped: Container[str] = ()) -> Any:
        """Passes the arguments that the source passes, then any switches, then the manifest's init."""
        recipe = self._call.recipe
        init = {key: value for key, value in self._call.order["init"].items() if key not in skipped}
        args, keywords = self._source_arguments(cls, recipe["instantiation"]) if "instantiation" in recipe else ([], {})
        for switch, value in recipe.get("switches", {}).items():
            keywords[switch] = value
            self._call.note(f"{cls.__name__} offers this tool only with {switch}={value}, so that was passed")
        if not isinstance(cls, type):
            return cls(*args, **self._factory_keywords(cls, args, keywords, init))
        init = self._with_objects(cls, init)
        try:
            return cls(*args, **keywords | init)
        except (TypeError, ValueError) as error:
            # Python has no exception of its own for this, and the name may have been passed on to a parent class.
            if any(f"unexpected keyword argument {key!r}" in str(error) for key in init):
                raise UnableError("manifest", f"{error}\nCorrect that name under init: in toolkit.yaml.") from None
            missing = _missing_arguments(error, cls, args, keywords | init)
            if not missing:
                raise
        raise _needs_init(cls, f"the constructor of {cls.__name__} needs {', '.join(missing)}", missing)

    def _with_objects(self, cls: Any, init: Message) -> Message:
        """Makes each mapping in init that stands for an object. A constructor gets all else as it is written."""
        fields = objects.fields_of(cls) or {} if any(isinstance(value, dict) for value in init.values()) else {}
        hints = {name: fields.get(name, (Any,))[0] for name in init}
        try:
            return {
                name: objects.build(self._call, hints[name], value) if objects.is_object(hints[name], value) else value
                for name, value in init.items()
            }
        except objects.MisfitError as error:
            raise _misfit(error) from None

    def _factory_keywords(self, factory: Any, args: list[Any], keywords: Message, init: Message) -> Message:
        """Adds init to the source's arguments, and then what the framework's adapter can supply, such as an agent."""
        fields = list((objects.fields_of(factory) or {}).items())[len(args) :]
        lacking = {name: hint for name, (hint, required) in fields if required and name not in keywords | init}
        supplied = {name: value for name, hint in lacking.items() if (value := self._supply(name, hint)) is not None}
        if missing := [name for name in lacking if name not in supplied]:
            problem = f"the tool is made by {factory.__name__}(), which needs {', '.join(missing)}"
            raise _needs_init(factory, problem, missing)
        try:
            return keywords | supplied | objects.arguments(self._call, factory, init)
        except objects.MisfitError as error:
            raise _misfit(error) from None

    def _source_arguments(self, cls: Callable[..., Any], site: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        """Evaluates the arguments at a site where the source constructs the class."""
        place = f"{site['file']}:{site['line']}"
        whose = "constructor" if isinstance(cls, type) else "factory"
        self._call.note(f"the {whose}'s arguments come from {place} and, unless they read config, are not mocked")
        args, keywords, of_instance = [], {}, []
        # Once a positional argument is left out, those after it would land on the wrong parameters.
        positions_hold = True
        for position, argument in enumerate(site["arguments"]):
            try:
                value = self._source_value(argument, site)
            except NameError as error:
                if error.name == "self":
                    of_instance.append(argument["expression"])
                else:
                    self._call.note(f"the argument {argument['expression']} was left out: {error}")
                positions_hold = positions_hold and bool(argument["name"])
                continue
            except (Exception, SystemExit) as error:
                problem = f"working out {argument['expression']} for {cls.__name__} at {place} ended in {error!r}"
                parameter_here = list(inspect.signature(cls).parameters)[position : position + 1]
                names = [argument["name"]] if argument["name"] else parameter_here
                raise _needs_init(cls, problem, names) from None
            if argument["name"]:
                keywords[argument["name"]] = value
            elif positions_hold:
                args.append(value)
        if of_instance:
            self._call.note(f"these arguments need the caller's instance, and were left out: {', '.join(of_instance)}")
        return args, keywords

    def _source_value(self, argument: dict[str, Any], site: dict[str, Any]) -> Any:
        if "expression" not in argument:
            return os.environ.get(argument.get("variable", ""), argument["value"])
        is_here = site["file"] == self._call.order["file"]
        namespace = self._namespace if is_here else self._import(site, until_line=site["line"])
        return _LazyLocals(namespace, site["locals"]).evaluate(argument["expression"])


def _unbound_property(instance: Any, name: str) -> Any:
    """Returns a method or, for a property, its function, so that the caller can run either."""
    found = inspect.getattr_static(type(instance), name, None)
    getter = getattr(found, "fget", None) or getattr(found, "func", None)
    return types.MethodType(getter, instance) if getter else getattr(instance, name, None)


def _misfit(error: objects.MisfitError) -> UnableError:
    return UnableError("manifest", f"{error}\nCorrect that under init: in toolkit.yaml.")


def _needs_init(maker: Any, problem: str, names: list[str]) -> UnableError:
    fields = objects.fields_of(maker) or {}
    remedy = {"init": {name: objects.sample(fields.get(name, (Any,))[0]) for name in names}}
    advice = "Give its arguments in toolkit.yaml."
    if any(fields.get(name, (Any,))[0] is Any or remedy["init"][name] is None for name in names):
        advice += " For an object or a callback of your own, write {use: FILE.py:NAME}."
    return UnableError("config", f"{problem}\n{advice}", remedy)


class _LazyLocals(dict[str, Any]):
    """Works out the variables of a function that never ran, as an expression asks for them."""

    def __init__(self, namespace: dict[str, Any], expressions: dict[str, str]) -> None:
        self._namespace, self._expressions = namespace, dict(expressions)

    def evaluate(self, expression: str) -> Any:
        return eval(f"({expression})", self._namespace, self)

    def __missing__(self, name: str) -> Any:
        expression = self._expressions.pop(name)
        try:
            self[name] = self.evaluate(expression)
        except KeyError as error:  # which eval would take for a name that is not local
            raise LookupError(f"{expression} lacks {error}") from None
        return self[name]


def _missing_arguments(error: Any, cls: Any, args: list[Any], keywords: dict[str, Any]) -> list[str]:
    """Names the arguments that a constructor lacked. It names none if the error is a fault in the class itself."""
    if not isinstance(error, TypeError):
        problems = error.errors() if issubclass(type(error), loaded_classes(*PYDANTIC_ERRORS)) else []
        missing = [str(problem["loc"][0]) for problem in problems if problem["type"] == "missing"]
        return missing if set(missing) - {"name", "description"} else []
    # A framework may wrap the constructor, so what counts is whether the author's own code was entered.
    code = getattr(inspect.unwrap(cls.__init__), "__code__", None)
    if code is None or any(frame.f_code is code for frame, _ in traceback.walk_tb(error.__traceback__)):
        return []
    _, *parameters = inspect.signature(cls.__init__).parameters.values()
    required = [p for p in parameters[len(args) :] if p.default is p.empty and p.name not in keywords]
    return [p.name for p in required if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
