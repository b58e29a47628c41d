package validate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
)

// schemaFindings gives the findings of the schema rules, as in "warning gemini, info open-object".
func schemaFindings(t *testing.T, toolkit files, providers ...string) (summary, details string) {
	t.Helper()
	report := toolkit.lint(t, Options{Select: []string{"schema"}, Providers: providers})
	if len(report.Scores) == 0 {
		t.Fatalf("there is no tool in %v", toolkit)
	}
	var found []string
	for _, f := range report.Findings {
		found = append(found, fmt.Sprint(f.Severity, " ", strings.TrimPrefix(f.Rule, "schema-")))
	}
	return strings.Join(found, ", "), describe(report.Findings)
}

const schemaPrelude = `import enum, json, logging
from typing import Annotated, Any, Literal, Optional
from pydantic import BaseModel, Field
import client

class Speed(enum.IntEnum):
    SLOW = 33
    FAST = 45

class Record(BaseModel):
    speed: Speed

class Box(BaseModel):
    width: int

class Order(BaseModel):
    extra: dict

def volume(box, unit=None):
    return box["width"] ** 3

def area(width, depth=1):
    return width * depth

`

var toolDecorators = map[string]string{
	"fastmcp":   "from fastmcp import FastMCP\nmcp = FastMCP('x')\n",
	"sdk":       "from mcp.server.fastmcp import FastMCP\nmcp = FastMCP('x')\n",
	"langchain": "from langchain_core.tools import tool\n",
	"crewai":    "from crewai.tools import tool\n",
}

func hintedTool(framework, params, body string) files {
	decorator := "@mcp.tool()"
	if !strings.Contains(toolDecorators[framework], "FastMCP") {
		decorator = "@tool"
	}
	return files{"a.py": fmt.Sprintf("%s%s%s\ndef play(%s):\n    \"Play it, at a given tempo.\"\n    %s\n",
		schemaPrelude, toolDecorators[framework], decorator, params, strings.ReplaceAll(body, "\n", "\n    "))}
}

func TestGeminiLimitsApplyToHints(t *testing.T) {
	for params, want := range map[string]string{
		"a: Literal[33, 45]":                         "warning gemini",
		"a: Optional[Literal[0.5, 1.5]] = None":      "warning gemini",
		"a: list[Literal[1, 2]]":                     "warning gemini",
		"a: Literal['x', 1]":                         "warning gemini",
		"a: Speed":                                   "warning gemini",
		"a: Speed, b: Optional[Speed] = None":        "warning gemini",
		"a: list[Record]":                            "warning gemini",
		"a: Annotated[int, Field(gt=0, lt=9)]":       "info gemini",
		"a: tuple[int, int]":                         "error array-items",
		"a: Literal['x', 'y'], b: str | None = None": "",
		"a: Box, b: set[str], c: dict[str, int]":     "",
	} {
		for _, framework := range []string{"fastmcp", "sdk", "langchain"} {
			if got, details := schemaFindings(t, hintedTool(framework, params, "return ''")); got != want {
				t.Errorf("%s, %s: want %q, got:\n%s", framework, params, want, details)
			}
		}
	}
	bounded := hintedTool("fastmcp", "a: Annotated[int, Field(gt=0)], b: Speed", "return ''")
	for provider, want := range map[string]string{"gemini": "warning gemini, warning gemini", "openai": ""} {
		if got, details := schemaFindings(t, bounded, provider); got != want {
			t.Errorf("for %s:\n%s", provider, details)
		}
	}
}

func TestOnlyAnObjectWithFixedKeysGetsAWarning(t *testing.T) {
	const fixed, open = "warning open-object", "info open-object"
	for _, c := range []struct{ params, body, want string }{
		{"a: dict", "return a['width']", fixed},
		{"a: dict | None = None", "b = a or {}\nreturn b.get('width')", fixed},
		{"a: dict | None = None", "if a is None:\n    a = {}\nlogging.info(a)\nreturn a.get('width')", fixed},
		{"a: dict", "return [a.get(key) for key in ('width', 'depth')]", fixed},
		{"a: list[dict]", "return sum(box['width'] for box in a)", fixed},
		{"a: list[dict]", "for i, box in enumerate(a):\n    print(box.get('width'))", fixed},
		{"a: dict", "return volume(a)", fixed},
		{"a: dict", "return volume(unit=1, box=dict(a))", fixed},
		{"a: dict", "return area(**a)", fixed},
		{"a: dict", "return Box(**a)", fixed},
		{"a: dict", "return Box.model_validate(a)", fixed},
		{"a: Order", "return a.extra['width']", fixed},
		{"a: dict", "return client.post(a['width'], json=a)", fixed},
		{"a: dict", "return client.post(json=a)", open},
		{"a: dict", "a['size'] = 10\nreturn json.dumps(a)", open},
		{"a: dict", "if 'size' in a:\n    print(a['size'])\nreturn client.search(**a)", open},
		{"a: dict, key: str", "return a[key]", open},
		{"a: dict", "return [key for key, value in a.items()]", open},
		{"a: dict", "a = client.post(a)\nreturn a['id']", open},
		{"a: dict", "return volume({'width': 1}, a)", open},
		{"a: dict", "return a['tempo']", open}, // The description names the key.
	} {
		if got, details := schemaFindings(t, hintedTool("fastmcp", c.params, c.body)); got != c.want {
			t.Errorf("%s: want %q, got:\n%s", c.body, c.want, details)
		}
	}
}

func TestOpenObjectOfALowLevelServer(t *testing.T) {
	for body, want := range map[string]string{
		`arguments["box"]["width"]`: "warning open-object", `client.post(arguments.get("box"))`: "info open-object",
	} {
		server := files{"a.py": `import client
from mcp.server import Server
from mcp.types import Tool
server = Server("x")

@server.list_tools()
async def list_tools():
    return [Tool(name="pack", inputSchema={"type": "object", "properties": {"box": {"type": "object"}}})]

@server.call_tool()
async def call_tool(name, arguments):
    if name == "pack":
        return ` + body + "\n"}
		if got, details := schemaFindings(t, server); got != want {
			t.Errorf("%s: got:\n%s", body, details)
		}
	}
}

func listedTool(schemaKey, options, parameter string) files {
	return files{"tools.json": fmt.Sprintf(`[{"name": "f", %s"%s": {"type": "object", "properties": {"p": %s},
		"required": ["p"], "additionalProperties": false, "$defs": {"Name": {"type": "string"}}}}]`,
		options, schemaKey, parameter)}
}

func TestStrictModes(t *testing.T) {
	const refused, doubted = "error strict", "warning strict"
	const texts = `"type": "array", "items": {"type": "string"}`
	var long []string
	for i := range 251 {
		long = append(long, fmt.Sprintf(`"%060d"`, i))
	}
	for _, c := range []struct{ parameter, openAI, anthropic string }{
		{`{"anyOf": [{"type": "string", "pattern": "^a"}, {"type": "null"}]}`, "", ""},
		{`{"oneOf": [{"type": "string"}, {"type": "integer"}]}`, refused, refused},
		{`{"allOf": [{"type": "string"}]}`, refused, ""},
		{`{` + texts + `, "uniqueItems": true}`, refused, refused},
		{`{` + texts + `, "maxItems": 3}`, "", refused},
		{`{` + texts + `, "minItems": 1.0}`, "", ""},
		{`{` + texts + `, "minItems": 2}`, "", refused},
		{`{"type": "array", "items": {}}`, doubted, doubted},
		{`{"$ref": "#/$defs/Name"}`, "", ""},
		{`{"$ref": "#/$defs/Name", "description": "D"}`, refused, ""},
		{`{"$ref": "https://schemas.test/name"}`, refused, refused},
		{`{"$ref": "#"}`, "", refused},
		{`{"type": "array", "items": {"$ref": "#/properties/p"}}`, "", refused},
		{`{"type": "string", "format": "uuid"}`, "", ""},
		{`{"type": "string", "format": "uri"}`, refused, ""},
		{`{"type": "string", "format": "path"}`, refused, refused},
		{`{"type": "integer", "format": "int32"}`, doubted, doubted},
		{`{"type": "string", "maxLength": 3}`, "", refused},
		{`{"type": "string", "contentEncoding": "base64"}`, doubted, ""},
		{`{"enum": [[1], [2]]}`, "", refused},
		{`{"type": "string", "enum": [` + strings.Join(long, ",") + `]}`, refused, ""},
		// Each of these has one fault, which two rules could see.
		{`{"type": "object"}`, refused, refused},
		{`{"type": "array", "prefixItems": [{"type": "string"}]}`, "error array-items", "error array-items"},
		{`{` + texts + `, "uniqueItems": "yes"}`, "error invalid", "error invalid"},
	} {
		for key, want := range map[string]string{"parameters": c.openAI, "input_schema": c.anthropic} {
			if got, details := schemaFindings(t, listedTool(key, `"strict": true, `, c.parameter)); got != want {
				t.Errorf("%s with %.80s: want %q, got:\n%s", key, c.parameter, want, details)
			}
		}
	}
	if got, details := schemaFindings(t, hintedTool("crewai", "a: set[str], b: Speed", "return ''")); got != refused {
		t.Errorf("a set in CrewAI has:\n%s", details)
	}
}

func TestAnInvalidKeywordGivesOneFinding(t *testing.T) {
	for parameter, want := range map[string]string{
		`{"type": ["str", "null"]}`:                                `"str" is not a type`,
		`{"type": ["string", "string"]}`:                           `type has "string" twice`,
		`{"type": "integer", "exclusiveMinimum": true}`:            "exclusiveMinimum is true",
		`{"type": "string", "minLength": -1}`:                      "minLength is -1",
		`{"type": "string", "description": null}`:                  "description is null",
		`{"type": "string", "examples": "Dover"}`:                  `examples is "Dover"`,
		`{"type": "string", "pattern": "*.txt"}`:                   "is not a regular expression",
		`{"type": "object", "properties": []}`:                     "properties is []",
		`{"oneOf": ["string"]}`:                                    `oneOf holds "string"`,
		`{"type": "array", "items": [{"type": "string"}]}`:         "items is a list",
		`{"$ref": "#/$defs/Name2"}`:                                "#/$defs/Name2 is not defined",
		`{"type": "array", "items": {}, "contains": {"type": 1} }`: "1 is not a type",
	} {
		got, details := schemaFindings(t, listedTool("inputSchema", "", parameter))
		if got != "error invalid" || !strings.Contains(details, want) {
			t.Errorf("%s has:\n%s", parameter, details)
		}
	}
	older := files{"tools.json": `[{"name": "f", "inputSchema": {"$schema": "http://json-schema.org/draft-07/schema#",
		"type": "object", "properties": {"p": {"type": "array", "items": [{"type": "string"}]}}}}]`}
	if got, details := schemaFindings(t, older); got != "warning invalid" {
		t.Errorf("a schema that names its draft has:\n%s", details)
	}
}

// mutateSchemas puts each of many values under each keyword that the meta-schema has, at each kind of place, and
// prints the schemas with jsonschema's verdicts.
const mutateSchemas = `
import json
from jsonschema import Draft202012Validator as Validator, FormatChecker, SchemaError
from jsonschema_specifications import REGISTRY

keywords = {"x-other"}
for uri in REGISTRY:
    if "2020-12" in uri:
        keywords.update(REGISTRY.contents(uri).get("properties", {}))
values = [
    None, True, 0, 2, -1, 2.0, 0.5, "", "string", "a b", "1a", "a#", "a#b", "(a", "[z-a]", "(?=a)b", [], ["string"],
    ["a", "a"], ["string", "null"], [1], [None], [{}], [True], [{"type": "text"}], {}, {"type": "string"},
    {"minimum": "1"}, {"a": {}}, {"a": True}, {"a": 1}, {"a": ["b"]}, {"a": ["b", "b"]}, {"a": {"maxItems": -1}},
]
places = [
    lambda s: s, lambda s: {"properties": {"a": s}}, lambda s: {"items": s}, lambda s: {"anyOf": [{}, s]},
    lambda s: {"$defs": {"A": {"not": s}}}, lambda s: {"dependentSchemas": {"a": s}}, lambda s: {"default": s},
]
mutants = []
for keyword in sorted(keywords):
    for value in values:
        # The meta-schema allows an empty enum, and lint does not, since no value can match it.
        if keyword == "enum" and value == []:
            continue
        # This one has two faults.
        if keyword == "items" and value == [{"type": "text"}]:
            continue
        place = places[len(mutants) % len(places)]
        for schema in (place({keyword: value}), {"properties": {"b": {keyword: value}}}):
            try:
                Validator.check_schema(schema, format_checker=FormatChecker(["regex"]))
                mutants.append({"Schema": schema, "Valid": True})
            except SchemaError:
                mutants.append({"Schema": schema, "Valid": False})
print(json.dumps(mutants))
`

func TestInvalidAgreesWithPythonsJSONSchema(t *testing.T) {
	testenv.NeedModules(t, "jsonschema")
	command := exec.Command(testenv.Python(t), "-c", mutateSchemas)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	out, err := command.Output()
	var mutants []struct {
		Schema json.RawMessage
		Valid  bool
	}
	if err != nil || json.Unmarshal(out, &mutants) != nil || len(mutants) < 4000 {
		t.Fatalf("%d schemas, %v\n%s", len(mutants), err, &complaints)
	}
	var lines []string
	for i, mutant := range mutants {
		lines = append(lines, fmt.Sprintf(`{"name": "f%d", "inputSchema": %s}`, i, mutant.Schema))
	}
	list := files{"tools.json": "[" + strings.Join(lines, ",\n") + "]"}
	counts := map[int]int{}
	for _, f := range list.lint(t, Options{Select: []string{"schema-invalid"}}).Findings {
		counts[f.Line-1]++
	}
	for i, mutant := range mutants {
		if want := map[bool]int{true: 0, false: 1}[mutant.Valid]; counts[i] != want {
			t.Errorf("%s has %d findings, want %d", mutant.Schema, counts[i], want)
		}
	}
	t.Logf("%d schemas, of which %d are invalid", len(mutants), len(counts))
}

func TestOpenObjectsOutsideParameters(t *testing.T) {
	toolkit := files{"a.py": `from app.tool.base import BaseTool

class Pack(BaseTool):
    name: str = "pack"
    parameters: dict = {
        "type": "object",
        "additionalProperties": {"type": "object"},
        "dependentSchemas": {"properties": {"type": "object"}},
    }

    async def execute(self, **boxes):
        return boxes["first"]
`}
	if got, details := schemaFindings(t, toolkit); got != "info open-object, info open-object" {
		t.Errorf("got:\n%s", details)
	}
}
