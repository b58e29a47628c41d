"""Calls a tool in a run of a real ADK agent, whose model is scripted to ask for that one call."""

from __future__ import annotations

import json
import logging
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager
from importlib import import_module
from typing import Any

from ..calls import Call
from ..channel import Message
from . import inject
from .function_tools import FunctionToolAdapter, Reply
from .introspection import is_older, private
from .skip_agents import AgentApi
from .spy import Spy, replacing
from .tool_module import ToolModule

_CONFIRMATION = "adk_request_confirmation"
# An agent makes tools of its functions only as it runs. These stand for them, so that --load finds them.
_wrapped: list[Any] = []


def _adk(module: str) -> Any:
    return import_module(f"google.adk.{module}")


class GoogleAdk(FunctionToolAdapter):
    package = "google-adk"
    oldest = (1, 0)
    # ADK would import the last two, and much else with them, in the middle of its first run.
    modules = ("google.adk.runners", "google.adk.tools.agent_tool", "google.adk.auth.auth_preprocessor")
    tool_classes = ("google.adk.tools.base_tool.BaseTool",)
    agent_api = AgentApi(classes=("google.adk.runners.Runner", "google.adk.runners.InMemoryRunner"), methods=("run",))
    validation_errors = ()
    inject_keys = ("state",)

    def prepare(self, call: Call) -> None:
        # ADK logs each step of a run, and each exception that it then raises.
        logging.getLogger("google_adk").setLevel(logging.CRITICAL)
        super().prepare(call)
        if not call.setup["live"]:
            # Many agents ask for these as they are imported, which would search the disk and a metadata server.
            auth: Any = import_module("google.auth")
            credentials = import_module("google.oauth2.credentials").Credentials("mock-token")
            auth.default = lambda *args, **options: (credentials, "mock-project")

    def importing(self) -> AbstractContextManager[Any]:
        cls = _adk("agents.llm_agent").LlmAgent
        post_init = cls.model_post_init

        def wrap_functions(agent: Any, context: Any) -> None:
            post_init(agent, context)
            _wrapped.extend(_as_tool(item) for item in agent.tools if callable(item))

        return replacing([(cls, "model_post_init", wrap_functions)])

    def load_tool(self, module: ToolModule, call: Call) -> Any:
        return _as_tool(module.find_tool())

    def functions(self, tool: Any) -> list[Any]:
        function = getattr(tool, "func", None)
        return [function, type(function).__call__ if function else tool.run_async]

    def description(self, tool: Any) -> str:
        return str((_declaration(tool) or tool).description or "")

    def schema(self, tool: Any) -> Any:
        declaration = _declaration(tool)
        if declaration and declaration.parameters:
            text = declaration.parameters.model_dump_json(by_alias=True, exclude_none=True)
            return json.loads(text, object_hook=_with_json_type)
        return getattr(declaration, "parameters_json_schema", None) or {"type": "object", "properties": {}}

    async def run(self, tool: Any, call: Call, spy: Spy) -> Reply:
        declaration = _declaration(tool)
        response = await _respond(tool, declaration.name if declaration else tool.name, call, spy)
        if spy.error is not None:
            return self.on_error(spy.error, tool, call, spy)
        if response is None:
            call.note("a long-running tool that returns nothing pauses the run, so the model is told nothing yet")
            return Reply("")
        sent = _as_sent(response, call)
        result = response.response
        error = result.get("error") or result.get("error_message")
        if str(error).startswith(f"Invoking `{tool.name}()` failed"):
            return Reply(sent, reason=str(error).partition("\nYou could retry")[0])
        status = str(result.get("status")).lower()
        failed = status in ("error", "failed", "failure") or bool(error) and status not in ("success", "ok")
        return Reply(spy.result if isinstance(spy.result, str) else sent, failed, details={"model_sees": sent})

    def on_error(self, error: Exception, tool: Any, call: Call, spy: Spy) -> Reply:
        call.note("an exception ends the run unless the agent has an on_tool_error_callback, so the model gets nothing")
        return Reply("", error=error)


def _as_tool(found: Any) -> Any:
    return found if isinstance(found, _adk("tools").BaseTool) else _adk("tools").FunctionTool(found)


def _declaration(tool: Any) -> Any:
    return private(tool, "_get_declaration", "google-adk")()


def _with_json_type(schema: Message) -> Message:
    """Gemini's own dialect has the types in capitals."""
    return schema | {"type": schema["type"].lower()} if isinstance(schema.get("type"), str) else schema


async def _respond(tool: Any, name: str, call: Call, spy: Spy) -> Any:
    """Runs an agent that has only this tool, and returns the last FunctionResponse for the call, or None."""
    types = import_module("google.genai.types")
    state = inject.mapping(call, "state")

    def before(tool_context: Any, **others: Any) -> None:
        # A session does not keep these.
        tool_context.state.update({key: value for key, value in state.items() if key.startswith("temp:")})

    def after(tool_response: Any, **others: Any) -> None:
        if spy.error is None:
            spy.keep(tool_response)

    def failed(error: Exception, **others: Any) -> Message:
        spy.error = error
        return {"error": repr(error)}

    # Version 2 would raise the exception anew, and so hide its cause behind one of ADK's own.
    catching = {} if is_older("google-adk", 2, 0) else {"on_tool_error_callback": failed}
    model = _scripted_model(types.Part.from_function_call(name=name, args=call.order["arguments"]))
    agent = _adk("agents").LlmAgent(
        name="agent", model=model, tools=[tool], before_tool_callback=before, after_tool_callback=after, **catching
    )
    # A case's steps share the session, the artifacts and the memory.
    kept = inject.kept(call, "google-adk", lambda: _adk("runners").InMemoryRunner(agent, app_name="agents"))
    services = {key: getattr(kept, key) for key in ("session_service", "artifact_service", "memory_service")}
    runner = _adk("runners").Runner(agent=agent, app_name="agents", **services)
    session = {"user_id": str(call.order["inject"].get("user_id", "user")), "session_id": "session"}
    if not await kept.session_service.get_session(app_name="agents", **session):
        await kept.session_service.create_session(app_name="agents", state=state, **session)

    async def send(part: Any) -> list[Any]:
        return [event async for event in runner.run_async(new_message=types.UserContent(part), **session)]

    events = await send("Go.")
    for asked in [made for event in events for made in event.get_function_calls() if made.name == _CONFIRMATION]:
        call.note("ADK asks the user to confirm this call, and the answer was taken to be yes")
        answer = {"confirmed": True, "payload": asked.args["toolConfirmation"].get("payload")}
        events = await send(types.Part(function_response={"id": asked.id, "name": _CONFIRMATION, "response": answer}))
    responses = [response for event in events for response in event.get_function_responses()]
    return responses[-1] if responses else None


def _scripted_model(part: Any) -> Any:
    types = import_module("google.genai.types")
    parts = [part]

    async def generate(model: Any, request: Any, stream: bool = False) -> AsyncIterator[Any]:
        yield _adk("models").LlmResponse(content=types.ModelContent(parts.pop() if parts else "Done."))

    return type("ScriptedModel", (_adk("models").BaseLlm,), {"generate_content_async": generate})(model="scripted")


def _as_sent(response: Any, call: Call) -> str:
    """Writes a FunctionResponse as Gemini's client does, which takes less than pydantic would."""
    common = import_module("google.genai._common")
    data = private(common, "convert_to_dict", "google-genai")(response)
    data = private(common, "encode_unserializable_types", "google-genai")(data)
    try:
        return json.dumps(data["response"], ensure_ascii=False)
    except TypeError:
        call.note("the tool returned something that Gemini's client cannot send; return only what JSON can hold")
        raise


ADAPTER = GoogleAdk()
