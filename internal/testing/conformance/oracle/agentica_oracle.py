import inspect
import sys
from pathlib import Path
from types import SimpleNamespace

import agentica
import harness
import tiktoken
from agentica import Agent, Function, OpenAIChat, Tool


def instances(cls):
    """Yields the class as it is by default, then with each of its flags on."""
    parameters = list(inspect.signature(cls.__init__).parameters.values())[1:]
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    needed = {
        p.name: "mock" if p.annotation in (str, "str") else harness.stub(p.name)()
        for p in named
        if p.default is p.empty
    }
    keys = {p.name: "mock" for p in named if p.default is None and p.name.endswith(("key", "token", "_url"))}
    for more in ({}, keys, {p.name: True for p in named if p.default is False} | keys):
        try:
            yield cls(**needed | more)
        except Exception as error:
            print(f"cannot construct {cls.__name__}: {error!r}", file=sys.stderr)


def functions_in(module):
    for cls in harness.own_classes(module, Tool):
        found = {}
        for instance in instances(cls):
            found = {f"{cls.__name__}.{f.entrypoint.__name__}": f for f in instance.functions.values()} | found
        yield from found.items()
    for name, value in vars(module).items():
        if isinstance(value, Function) or (hasattr(value, "_tool_metadata") and hasattr(value, "__wrapped__")):
            yield name, value
    yield from ((f.__name__, f) for f in getattr(module, "TOOLS", []) if not hasattr(f, "_tool_metadata"))


def definitions(folder):
    harness.StubMissing(Path(agentica.__file__).parent)
    harness.forbid_programs()
    for file, module in harness.modules_in(folder):
        for symbol, tool in functions_in(module):
            model = OpenAIChat(api_key="mock")
            try:
                model.add_tool(tool)
            except Exception as error:
                print(f"Agentica refuses {symbol}: {error!r}", file=sys.stderr)
                continue
            for function in model.functions.values():
                sent = function.to_dict()
                yield {
                    "file": file,
                    "symbol": symbol,
                    "description": sent.get("description", ""),
                    "parameters": list(sent["parameters"]["properties"]),
                    "required": sent["parameters"].get("required", []),
                    "sent": sent,
                }


def observe(folder, case):
    module, symbol = harness.load(folder, case)
    owner, _, method = symbol.partition(".")
    tool = getattr(module, owner)
    if method:
        tool = tool().functions[method]
    # The agent counts tokens, with a vocabulary that it would download.
    tiktoken.encoding_for_model = lambda name: SimpleNamespace(encode=lambda text, **options: text.split())
    agent = Agent(model=OpenAIChat(id="gpt-4o", base_url=harness.model().url, api_key="mock"), tools=[tool])
    return harness.model().observe(case["args"], lambda: agent.run_sync("Go."))


harness.main(definitions, observe)
