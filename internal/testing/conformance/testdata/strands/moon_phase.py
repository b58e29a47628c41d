TOOL_SPEC = {
    "name": "moon_phase",
    "description": "Give the phase of the moon.",
    "inputSchema": {
        "json": {
            "type": "object",
            "properties": {
                "day": {"type": "string", "description": "A date."},
                "place": {"type": "object", "properties": {"north": {"type": "number"}, "name": {}}},
                "unit": {"anyOf": [{"type": "string"}, {"type": "null"}]},
                "exact": True,
            },
            "required": ["day"],
        }
    },
}


def moon_phase(tool, **kwargs):
    text = f"Full on {tool['input']['day']}, says {kwargs['agent'].name}."
    return {"toolUseId": tool["toolUseId"], "status": "success", "content": [{"text": text}]}
