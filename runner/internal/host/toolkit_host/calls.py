"""One request from Go about a tool, and the ways in which it can end."""

from __future__ import annotations

import json
import types

from .stacks import current_frames, describe_exception

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .channel import Channel, Message
    from .stacks import Watchdog


class UnableError(Exception):
    """The tool cannot be called as things are. The kind is that of the error in JSON output.

    The remedy has what the manifest should gain, under "init", "inject" or "server". What is under "own_inject" is
    for this tool alone, in place of what the others get. Go words that as an edit of the file.
    """

    def __init__(self, kind: str, message: str, remedy: Message | None = None) -> None:
        super().__init__(message)
        self.kind, self.remedy = kind, remedy


class Call:
    # A stand-in is called by the tool, and finds its way back to Go through this.
    current: Call

    def __init__(self, setup: Message, order: Message, channel: Channel, watchdog: Watchdog) -> None:
        self.setup, self.order, self.watchdog, self.channel = setup, order, watchdog, channel
        self.root: str = setup["root"]
        self.recipe: Message = order["recipe"]
        # Only a traced call knows where its result came from.
        self.return_place: Callable[[], list[Message]] = list
        Call.current = self

    def tell(self, event: Message) -> None:
        self.channel.tell(event)

    def ask(self, question: Message) -> Message:
        return self.channel.ask(question["type"], question)

    def note(self, text: str) -> None:
        self.tell({"type": "note", "text": text})

    def fail(self, kind: str, text: str, deletion: str = "") -> UnableError:
        """Fails the call even if the tool catches the error that this returns. A deletion is a path."""
        frames = current_frames()
        self.tell({"type": "interference", "kind": kind, "text": text, "frames": frames, "deletion": deletion})
        return UnableError(kind, text)

    def returned(self, result: Any, text: str, model_sees: str, failed: bool = False) -> Message:
        """The text is the result without the framework's own words around it."""
        if isinstance(result, (types.CoroutineType, types.AsyncGeneratorType)):
            self.note("the framework does not await this tool, so its body did not run and the model gets only a repr")
            getattr(result, "close", bool)()
        try:
            json.dumps(result, allow_nan=False)
        except (TypeError, ValueError, RecursionError):
            result = self._as_data(result) if self.order["structured"] else text
        outcome = {"type": "returned", "output": result, "text": text, "failed": failed}
        return outcome if model_sees == text else outcome | {"model_sees": model_sees}

    def _as_data(self, result: Any) -> Any:
        from .adapters import json_result

        return json_result.to_json(result, self.note)

    def raised(self, error: BaseException, model_sees: str, intended: bool = False) -> Message:
        """An intended error is the framework's own way for a tool to report a failure."""
        exception = describe_exception(error)
        return {"type": "raised", "exception": exception, "model_sees": model_sees, "intended": intended}

    def rejected(self, reason: str, model_sees: str) -> Message:
        """The framework's own validation refused the arguments."""
        return {"type": "invalid", "text": reason, "model_sees": model_sees}
