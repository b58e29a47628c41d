"""Gives a tool what its agent's own code would: a context, dependencies or state, from inject in the YAML."""

from __future__ import annotations

import ast
import copy
import inspect
import linecache
import os
import textwrap
import traceback
import types
import typing
from collections.abc import Callable
from typing import Any, TypeVar

from ..calls import Call, UnableError
from ..channel import Message
from . import objects
from .introspection import parameter_types, refers_to

T = TypeVar("T")

# What has been made in this process. An agent keeps one context for a whole run, so a case's steps share theirs.
_kept: dict[tuple[Any, str], Any] = {}


def kept(call: Call, name: Any, make: Callable[[], T]) -> T:
    """Returns the same object to each call that has the same name and the same inject."""
    key = (name, repr(call.order["inject"]))
    if key not in _kept:
        _kept[key] = make()
    made: T = _kept[key]
    return made


def mapping(call: Call, key: str) -> Message:
    """Returns a copy of a key that is plain data, such as a state."""
    given = call.order["inject"].get(key) or {}
    if not isinstance(given, dict):
        raise UnableError("manifest", f"{key} under inject must be a mapping\nWrite it as in {key}: {{name: VALUE}}.")
    return copy.deepcopy(given)


def context(
    call: Call, key: str, function: Any, wrappers: tuple[type, ...], attribute: str, declared: Any = Any
) -> Any:
    """Returns the author's object for a function that takes it in a wrapper, as ctx.deps is in RunContext[Deps].

    Its class is the declared one if the hint does not say.
    """
    for name, hint in parameter_types(inspect.unwrap(function)).items():
        if refers_to(hint, wrappers):
            inner = next(iter(typing.get_args(objects.bare(hint))), Any)
            is_given = key in call.order["inject"]
            inner = declared if inner is Any else inner
            return instance(call, key, inner) if is_given or _may_read(function, name, attribute) else None
    return instance(call, key, Any)


def instance(call: Call, key: str, hint: Any) -> Any:
    """Makes an object of a hint from a key. If that lacks anything, the error has an entry that works."""
    return kept(call, (key, repr(hint)), lambda: _make(call, key, hint))


def _make(call: Call, key: str, hint: Any) -> Any:
    given = call.order["inject"].get(key)
    name = getattr(objects.bare(hint), "__name__", hint)
    if key not in call.order["inject"]:
        if hint in (Any, object, type(None)) or isinstance(hint, TypeVar):
            return None
        given = objects.sample(hint)
        if given not in ({}, []):
            needs = f"needs {', '.join(given)}" if isinstance(given, dict) else "has no value"
            raise _needs(f"the tool's {key}, {name}, {needs}", {"inject": {key: given}})
    try:
        _refuse_unknown_fields(call, hint, given)
        if lacking := objects.missing(hint, given):
            raise _needs(f"the tool's {key}, {name}, needs {', '.join(lacking)}", {"inject": {key: lacking}})
        return objects.build(call, hint, given)
    except objects.MisfitError as error:
        problem = f"{key} under inject does not fit: {error}\nCorrect it there, or give this tool an entry of its own."
        raise UnableError("config", problem, {"own_inject": {key: objects.sample(hint)}}) from None
    except UnableError:
        raise
    except Exception as error:
        raise UnableError("config", f"making {name} from {key} under inject ended in {error!r}\n{_use(key)}") from None


def _refuse_unknown_fields(call: Call, hint: Any, given: Any) -> None:
    """A misspelt field is also a missing one, and is better named as misspelt."""
    maker = objects.bare(hint)
    if isinstance(given, dict) and "use" not in given and objects.fields_of(maker) is not None:
        objects.arguments(call, typing.get_origin(maker) or maker, dict.fromkeys(given))


def _needs(problem: str, remedy: Message) -> UnableError:
    (key,) = remedy["inject"]
    return UnableError("config", f"{problem}\nGive that under inject. {_use(key)}", remedy)


def _use(key: str) -> str:
    return f"To make it with your own code, write {key}: {{use: FILE.py:FUNCTION}}."


def _may_read(function: Any, parameter: str, attribute: str) -> bool:
    """It is false only if the function takes nothing but other attributes from the parameter."""
    if hasattr(function, "__wrapped__"):
        return True
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return True
    others = [node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute) and node.attr != attribute]
    return any(isinstance(node, ast.Name) and node.id == parameter and node not in others for node in ast.walk(tree))


def remedy_for(call: Call, error: BaseException, keys: tuple[str, ...]) -> Message | None:
    """Gives an entry for an error that came of reading something which a state or a context lacks."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame.f_code, line) for frame, line in frames if _is_own(call, frame.f_code.co_filename)]
    if not own:
        return None
    code, line = own[-1]
    reads = [read for key in keys for read in _reads(code, key)]
    here = [read for read in reads if read.line == line]
    if isinstance(error, AttributeError | TypeError) and str(error).startswith("'NoneType' object"):
        key = next((read.key for read in here if read.key not in call.order["inject"]), None)
        names = [read.name for read in reads if read.key == key and read.name]
        return {"inject": {key: dict.fromkeys(names, "VALUE")}} if key else None
    if isinstance(error, KeyError) and error.args and isinstance(error.args[0], str):
        name = error.args[0]
    elif isinstance(error, AttributeError) and error.name and isinstance(error.obj, objects.Fields):
        name = error.name
    else:
        return None
    # The key that stands last before the name is what was read, as is state in tool_context.state["name"].
    before = linecache.getline(code.co_filename, line).rpartition(name)[0]
    places = [(before.rfind(key) + len(key), len(key), key) for key in keys if key in before]
    key = max(places)[2] if places else next((read.key for read in here if read.name == name), None)
    return {"inject": {key: {name: "VALUE"}}} if key else None


class _Read(typing.NamedTuple):
    key: str
    name: str  # It is "" for a method of dict, or a subscript that is computed.
    line: int


def _reads(code: types.CodeType, key: str) -> list[_Read]:
    """Lists what a function takes from an attribute such as ctx.deps, or from a variable that holds it."""
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(code)))))
    except (OSError, SyntaxError):
        return []
    holders = [node for node in nodes if isinstance(node, ast.Attribute) and node.attr == key]
    variables = {key}
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value in holders:
            variables.add(ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target))
    reads = []
    for node in nodes:
        if not isinstance(node, ast.Attribute | ast.Subscript):
            continue
        if node.value in holders or isinstance(node.value, ast.Name) and node.value.id in variables:
            name = node.attr if isinstance(node, ast.Attribute) else getattr(node.slice, "value", "")
            is_field = isinstance(name, str) and not (isinstance(node, ast.Attribute) and hasattr(dict, name))
            reads.append(_Read(key, name if is_field else "", code.co_firstlineno + node.lineno - 1))
    return sorted(reads, key=lambda read: read.line)


def _is_own(call: Call, file: str) -> bool:
    return file.startswith(call.root + os.sep) and "site-packages" not in file[len(call.root) :]
