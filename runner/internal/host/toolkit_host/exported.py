"""Calls a tool through its export, and reports the outcome as the plain function's, so that a case means the same.

That is done only if the framework has passed the wrapper's text on to the model. Otherwise the outcome stays the
framework's own.
"""

from __future__ import annotations

import importlib
import json
from typing import Any

from .adapters import Adapter, json_result
from .adapters.spy import replacing
from .calls import Call
from .channel import Message


def invoke(adapter: Adapter, tool: Any, call: Call) -> Message:
    bridge = importlib.import_module(call.recipe["bridge"])
    to_json, errors, results = bridge.to_json, [], []
    arguments = call.order["arguments"]
    for key in call.recipe["as_text"] or ():  # The wrapper's schema asks a model for these as JSON text.
        if arguments.get(key) is not None:
            arguments[key] = json.dumps(arguments[key])

    def keep_result(result: Any) -> Any:
        results.append((result, to_json(result)))
        return results[-1][1]

    def keep_error(error: Exception, *args: Any) -> None:
        errors.append(error)

    with replacing([(bridge, "to_json", keep_result), (bridge.ToolError, "__init__", keep_error)]):
        outcome = adapter.invoke(tool, call)
    sent = str(outcome.get("model_sees", outcome.get("text", "")))
    is_failure = outcome["type"] != "returned" or outcome["failed"]
    # The OpenAI Agents SDK has no mark for a failure.
    if errors and (is_failure or sent.startswith("Error: ")) and _has_text(sent, text := str(errors[-1])):
        cause = errors[-1].__cause__
        return call.raised(cause, text) if cause else call.rejected(text.partition(": ")[2], text)
    if outcome["type"] == "raised" and not errors:
        name, text = outcome["exception"]["name"], outcome["exception"]["text"]
        if sent and _has_text(sent, text):
            return outcome | {"model_sees": f"{name}: {text}".removesuffix(": ")}
        call.note(f"an export tells the model of {name} only if it is under test.expected_errors in toolkit.yaml")
    if results and not errors and not is_failure:
        result, data = results[-1]
        if _has_text(outcome["text"], text := bridge.as_text(data)):
            stored = {} if result == data else {"repr": json_result.repr_text(result)[: call.setup["max_output"]]}
            return call.returned(data, text, text) | stored
    return outcome


def _has_text(sent: str, text: str) -> bool:
    """A framework may put the text in words of its own, or in JSON."""
    text = text.strip()
    return text in sent or any(json.dumps(text, ensure_ascii=flag)[1:-1] in sent for flag in (False, True))
