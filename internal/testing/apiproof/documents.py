"""Reads JSON, and YAML as OpenAPI means it: dates and words such as "no" are text, and so is every key."""

import json
import re
from pathlib import Path

import yaml


class Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
    yaml_implicit_resolvers = {}


for kind, pattern in {
    "bool": "true|True|false|False",
    "null": "null|Null|~|",
    "int": "-?(0|[1-9][0-9]*)",
    "float": r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?",
    "merge": "<<",
}.items():
    Loader.add_implicit_resolver("tag:yaml.org,2002:" + kind, re.compile(f"(?:{pattern})$"), None)


def read(path):
    text = Path(path).read_text(encoding="utf-8-sig")
    try:
        return json.loads(text)
    except ValueError:
        return json.loads(json.dumps(yaml.load(text, Loader), default=lambda data: data.decode("latin-1")))
