"""Hands a request to openapi-core or bravado-core, a part at a time."""

import email
import json
import re
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, quote, unquote, urlsplit
from urllib.request import url2pathname

import documents
from bravado_core.operation import Operation
from bravado_core.param import unmarshal_param
from bravado_core.spec import Spec
from jsonschema_path import SchemaPath
from openapi_core import V30RequestValidator, V31RequestValidator
from openapi_core.datatypes import RequestParameters
from referencing.exceptions import Unresolvable
from werkzeug.datastructures import Headers, MultiDict

BOUNDS = {"pattern", "uniqueItems", "multipleOf", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}
BOUNDS |= {end + what for end in ("min", "max") for what in ("Length", "Items", "Properties")}
CANNOT_READ = RecursionError, re.error, Unresolvable


class Invalid(Exception):
    pass


def loosened(node):
    """Drops what a value that is made from a tool's schema cannot be expected to meet."""
    if isinstance(node, list):
        return [loosened(item) for item in node]
    if not isinstance(node, dict):
        return node
    return {
        "anyOf" if key == "oneOf" and isinstance(value, list) else key: loosened(value)
        for key, value in node.items()
        if isinstance(value, dict) or not (key in BOUNDS or (key == "format" and value != "binary"))
    }


def is_nested(value):
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict | list) for v in value))


def is_plain(schema):
    """Reports whether a validator can tell from a schema which type a text stands for."""
    kind = (schema / "type").read_value() if "type" in schema else None
    if kind == "array":
        return "items" in schema and is_plain(schema / "items")
    return kind in ("string", "integer", "number", "boolean", "file")


def explain(error):
    """Gives the first cause of an error. Where that is the document, it raises."""
    while error.__cause__ is not None:
        error = error.__cause__
    text = str(error)
    if "Unknown JSON Schema dialect" in text or "could not be resolved" in text or isinstance(error, CANNOT_READ):
        raise error
    found = [*getattr(error, "schema_errors", [])] or [error]
    if hasattr(found[0], "json_path"):
        message = found[0].message
        return f"{found[0].json_path}: {message if len(message) < 300 else message[:150] + '...' + message[-150:]}"
    return f"{type(error).__name__}: {str(error)[:300]}"


class Validator:
    def __init__(self, path, is_loose):
        def read(uri):
            document = documents.read(url2pathname(urlsplit(uri).path))
            return loosened(document) if is_loose else document

        self.is_loose = is_loose
        uri = Path(path).resolve().as_uri()
        document = read(uri)
        # To SchemaPath, "#" starts the next step.
        document["paths"] = {route.replace("#", "%23"): item for route, item in document["paths"].items()}
        self.spec = SchemaPath.from_dict(document, base_uri=uri, handlers={"file": read})
        self.schemes = document.get("securityDefinitions") or document.get("components", {}).get("securitySchemes", {})
        kind = V31RequestValidator if str(document.get("openapi")).startswith("3.1") else V30RequestValidator
        json_types = re.findall(r'"([\w.-]+/[\w.+-]*json)(?:;[^"]*)?": \{', json.dumps(document))
        readers = dict.fromkeys(json_types, lambda value, **_: json.loads(value))
        readers["*/*"] = lambda value, **_: json.loads(value) if value[:1] in (b"[", b"{") else value
        if kind is V31RequestValidator:  # It would give bytes, which its schemas then refuse as a string.
            readers["application/octet-stream"] = lambda value, **_: value.decode("latin-1")
        self.core = kind(self.spec, extra_media_type_deserializers=readers)
        self.bravado = None
        if "swagger" in document:
            self.bravado = Spec(document, uri, config={"validate_swagger_spec": False, "use_models": False})

    def operation(self, method, route):
        item = self.spec / "paths" / route.replace("#", "%23")
        return item, item / method.lower()

    def security(self, method, route):
        """Lists the choices of schemes."""
        owners = [owner for owner in (self.operation(method, route)[1], self.spec) if "security" in owner]
        choices = (owners[0] / "security").read_value() if owners else []
        return [[self.schemes.get(name, {}) for name in choice] for choice in choices]

    def judge(self, route, given, sent):
        """Raises Invalid, or lists the parts that cannot be judged. Given holds the arguments before encoding."""
        item, operation = self.operation(sent.command, route)
        declared = {}
        for owner in item, operation:
            for parameter in owner / "parameters" if "parameters" in owner else []:
                declared[parameter["in"], parameter["name"]] = parameter
        wire = read_request(route, sent)
        self.check_security(self.security(sent.command, route), wire)
        self.check_names(declared, given, wire, route)
        unjudged = []
        for (place, name), parameter in declared.items():
            value = given["body"] if place == "body" else given.get(place, {}).get(name)
            is_ignored = place == "header" and name.lower() in ("accept", "content-type", "authorization")
            if (value is not None or parameter.get("required")) and not is_ignored:
                unjudged += self.check_parameter(parameter, value, wire, route)
        if "requestBody" in operation:
            unjudged += self.check_body(operation, given, wire)
        elif wire.body and not any(place in ("body", "formData") for place, _ in declared):
            raise Invalid("the operation takes no body")
        return unjudged

    def check_security(self, choices, wire):
        def is_met(scheme):
            if scheme.get("type") == "apiKey":
                return scheme["name"] in getattr(wire, scheme["in"])
            word = "basic" if scheme.get("type") == "basic" else scheme.get("scheme", "bearer")
            return not scheme or wire.header.get("Authorization", "").lower().startswith(word.lower() + " ")

        if choices and not any(all(map(is_met, choice)) for choice in choices):
            raise Invalid("the credentials are missing")

    def check_names(self, declared, given, wire, route):
        """Neither library minds a parameter that it does not know, as a misspelt optional one would be."""
        for place in "query", "header", "cookie", "formData":
            for name in given.get(place, {}) if place != "formData" or self.bravado else []:
                if (place, name) not in declared:
                    raise Invalid(f"{place} {name} is not in the document")
        for place in "query", "header", "cookie":
            for name, value in given[place].items():
                if (
                    not is_nested(value)
                    and value != []
                    and not any(
                        key.lower().partition("[")[0] == name.lower().partition("[")[0]
                        for key in dict(getattr(wire, place))
                    )
                ):
                    raise Invalid(f"{place} {name} was not sent")

    def check_parameter(self, parameter, value, wire, route):
        place, name = parameter["in"], parameter["name"]
        schema = parameter / "schema" if "schema" in parameter else parameter if self.bravado else None
        style = parameter.get("style", "form" if place in ("query", "cookie") else "simple")
        is_exploded = parameter.get("explode", style == "form")
        try:
            if self.bravado:
                self.ask_bravado(parameter, wire, route)
            elif isinstance(value, dict) and schema is not None and style == "form" and is_exploded:
                raise NotImplementedError("openapi-core does not look for the members of an exploded object")
            else:
                parameters = RequestParameters(wire.query.copy(), wire.header, wire.cookie, dict(wire.path))
                # It looks for these two under the names of RFC 6570, and for spaces that are still encoded.
                if style in ("matrix", "label") and name in wire.path:
                    mark = ";" if style == "matrix" else "."
                    parameters.path[mark + name + "*" * is_exploded] = wire.path[name]
                if style == "spaceDelimited" and name in wire.query:
                    parameters.query[name] = wire.query[name].replace(" ", "%20")
                self.core._get_parameter(parameters, parameter)
        except Exception as error:
            if place == "path" and "read-only" in explain(error):
                return [f"path {name}: openapi-core applies readOnly, which is for properties, to a parameter"]
            is_json = schema is None or (place == "body" and "json" in wire.media_type)
            is_undefined = style.endswith("Delimited") and (is_exploded or not isinstance(value, list))
            is_undefined |= style == "deepObject" and not isinstance(value, dict)
            is_readable = is_json or (is_plain(schema) and not is_nested(value) and not is_undefined)
            if value is None or (is_readable and place != "body") or is_json:
                raise Invalid(f"{place} {name}: {explain(error)}") from None
            if not self.bravado:
                self.check_value(f"{place} {name}", schema, value)
            return [f"{place} {name}: {explain(error)}"]
        return []

    def ask_bravado(self, parameter, wire, route):
        operation = Operation.from_spec(self.bravado, route, wire.method, self.spec_of(route, wire.method))
        is_multi = parameter.get("collectionFormat") == "multi"

        def values(found):
            return {name: found.getlist(name) if is_multi else found[name] for name in found}

        request = SimpleNamespace(path=wire.path, query=values(wire.query), headers=wire.header)
        request.form, request.files, request.json = values(wire.form), wire.files, lambda: json.loads(wire.body)
        with parameter.open() as contents:
            found = next(p for p in operation.params.values() if p.name == contents["name"])
            unmarshal_param(type(found)(self.bravado, operation, contents), request)

    def spec_of(self, route, method):
        return self.bravado.spec_dict["paths"][route][method]

    def check_body(self, operation, given, wire):
        body = operation / "requestBody"
        if not wire.body and not body.get("required"):
            return []
        try:
            media = self.core._find_media_type(body / "content", wire.media_type)[2]
        except Exception as error:
            raise Invalid(f"body: {explain(error)}") from None
        try:
            self.core._get_body(wire.body, wire.media_type, operation)
        except Exception as error:
            schema = media / "schema" if "schema" in media else None
            if self.is_loose and schema is not None and "anyOf" in schema and "$: " in explain(error):
                return ["the parameters of a body's alternatives cannot all be given at once"]
            if "json" in wire.media_type.partition(";")[0]:
                raise Invalid(f"body: {explain(error)}") from None
            if "formData" in given and schema is not None:
                fields = schema / "properties" if "properties" in schema else {}
                # In a multipart body, it reads every text as a string.
                if "urlencoded" in wire.media_type and all(
                    name in fields and is_plain(fields / name) and "encoding" not in media for name in given["formData"]
                ):
                    raise Invalid(f"body: {explain(error)}") from None
                self.check_value("body", schema, given["formData"])
            return [f"body: {explain(error)}"]
        return []

    def check_value(self, part, schema, value):
        try:
            self.core.schema_validators_factory.create(self.spec, schema, format_validators={}).validate(value)
        except Exception as error:
            raise Invalid(f"{part}, before encoding: {explain(error)}") from None


def read_request(route, sent):
    target = urlsplit(sent.path)
    pieces = re.split(r"\{([^{}]+)\}", route.partition("#")[0].partition("?")[0])
    literals = [re.escape(quote(piece, safe="/!$&'()*+,;=:@%[]|")) for piece in pieces[::2]]
    match = re.search("([^/]+?)".join(literals) + "$", target.path)
    if not match:
        raise Invalid(f"{target.path} is not a path of {route}")
    cookies = [crumb.partition("=")[::2] for crumb in sent.headers.get("Cookie", "").split("; ") if crumb]
    wire = SimpleNamespace(
        method=sent.command.lower(),
        path=dict(zip(pieces[1::2], map(unquote, match.groups()), strict=True)),
        query=MultiDict(parse_qsl(target.query, keep_blank_values=True)),
        header=Headers(sent.headers.items()),
        cookie=MultiDict([(name, unquote(value)) for name, value in cookies]),
        media_type=sent.headers.get("Content-Type", ""),
        body=sent.body,
        form=MultiDict(),
        files={},
    )
    if "urlencoded" in wire.media_type:
        wire.form.update(parse_qsl(sent.body.decode(), keep_blank_values=True))
    message = email.message_from_bytes(f"Content-Type: {wire.media_type}\n\n".encode() + sent.body)
    for part in message.get_payload() if message.is_multipart() else []:
        name, content = part.get_param("name", header="Content-Disposition"), part.get_payload(decode=True)
        if part.get_filename():
            wire.files[name] = content
        else:
            wire.form.add(name, content.decode())
    return wire
