"""Reshapes the JSON Schemas that pydantic writes."""

from typing import Any


def inline_references(schema: dict[str, Any]) -> dict[str, Any]:
    """Writes a pydantic schema's definitions in place, where flags can see them."""
    definitions = schema.get("$defs") or schema.get("definitions") or {}

    def expand(node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [expand(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        wrapped = node.get("allOf")
        if isinstance(wrapped, list) and len(wrapped) == 1:
            node = wrapped[0] | {key: value for key, value in node.items() if key != "allOf"}
        if isinstance(node.get("$ref"), str):
            name = node["$ref"].rpartition("/")[2]
            target = {"type": "object"} if name in within else definitions.get(name, {})
            node, within = target | {key: value for key, value in node.items() if key != "$ref"}, (*within, name)
        return {key: expand(value, within) for key, value in node.items()}

    expanded: dict[str, Any] = expand({key: value for key, value in schema.items() if value is not definitions}, ())
    return expanded
