"""The one place that talks to the helpdesk."""

import json
import os
import urllib.error
import urllib.parse
import urllib.request
import uuid
from typing import Any


class HelpdeskError(Exception):
    """A failure in words that a model can act on."""


def send(method: str, path: str, *, query: dict[str, Any] | None = None, body: Any = None) -> dict[str, Any]:
    base, token = os.environ.get("HELPDESK_URL"), os.environ.get("HELPDESK_TOKEN")
    if not base or not token:
        raise HelpdeskError("HELPDESK_URL and HELPDESK_TOKEN must be set.")
    url = base.rstrip("/") + path + ("?" + urllib.parse.urlencode(query) if query else "")
    request = urllib.request.Request(url, method=method, headers={"Authorization": f"Bearer {token}"})
    if body is not None:
        request.data = json.dumps(body).encode()
        request.add_header("Content-Type", "application/json")
    if method == "POST":
        request.add_header("Idempotency-Key", str(uuid.uuid4()))
    try:
        with urllib.request.urlopen(request, timeout=10) as response:
            answer = json.load(response)
    except urllib.error.HTTPError as error:
        raise HelpdeskError(f"The helpdesk answered {error.code} {error.reason} to {method} {path}.") from None
    except OSError:
        raise HelpdeskError("The helpdesk did not answer. Try again later.") from None
    except ValueError:
        raise HelpdeskError("The helpdesk's answer is not JSON. Try again later.") from None
    if not isinstance(answer, dict) or "data" not in answer:
        raise HelpdeskError("The helpdesk's answer has no data. Try again later.")
    return answer
