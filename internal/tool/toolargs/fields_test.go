package toolargs

import (
	"strings"
	"testing"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

func searchTool(t *testing.T) *spec.Tool {
	tool := toolOf(t, `{
		"filter": {"anyOf": [{"$ref": "#/$defs/Filter"}, {"type": "null"}], "default": null},
		"sort_by": {"type": "array", "items": {"allOf": [{"$ref": "#/definitions/Order"}]}},
		"labels": {"type": "object", "additionalProperties": {"type": "integer"}},
		"extra": {"type": "object"}, "query": {"type": "string"}, "mode": {"$ref": "#/$defs/Mode"},
		"pet": {"oneOf": [{"properties": {"kind": {"const": "cat"}, "lives": {"type": "integer"}}},
			{"properties": {"kind": {"const": "dog"}, "a.b": {"type": "number"}}}]},
		"point": {"type": "array", "prefixItems": [{"type": "integer"}, {"type": "string"}]},
		"loop": {"$ref": "#/$defs/Loop"}, "page.size": {"type": "integer"}, "labels.all": {"type": "boolean"}}`)
	root, _ := jsondata.Decode([]byte(`{
		"$defs": {
			"Filter": {"type": "object", "required": ["lang"], "properties": {"lang": {"type": "string"},
				"max_age": {"type": "integer"}, "exact": {"type": "boolean"}, "from_": {"type": "string"},
				"tags": {"type": "array", "items": {"$ref": "#/$defs/Mode"}}, "not": {"$ref": "#/$defs/Filter"}}},
			"Mode": {"enum": ["fast", "full"], "type": "string"},
			"Loop": {"anyOf": [{"$ref": "#/$defs/Loop"}, {"type": "integer"}]}},
		"definitions": {"Order": {"type": "object", "properties": {"by": {"type": "string"}, "up": {"type": "boolean"}}}}}`))
	tool.InputSchema = root.(spec.Object)
	return tool
}

func parseOver(t *testing.T, given, line string) (map[string]any, error) {
	decoded, _ := DecodeJSON(given)
	arguments, _ := decoded.(map[string]any)
	before := string(jsondata.Encode(arguments))
	parsed, err := Parse(searchTool(t), ownFlags(), strings.Fields(line))
	if err != nil {
		return nil, err
	}
	merged, err := parsed.Over(arguments)
	if after := string(jsondata.Encode(arguments)); after != before {
		t.Errorf("%s changed --args to %s", line, after)
	}
	return merged, err
}

func TestDottedFlagsSetParts(t *testing.T) {
	for _, c := range []struct{ given, line, want string }{
		{line: "--filter.lang 12 --filter.max-age=12", want: `{"filter":{"lang":"12","max_age":12}}`},
		{line: "--filter.exact --filter.from a=b", want: `{"filter":{"exact":true,"from_":"a=b"}}`},
		{line: "--filter.not.not.max_age -1", want: `{"filter":{"not":{"not":{"max_age":-1}}}}`},
		{line: "--filter.tags fast --filter.tags full", want: `{"filter":{"tags":["fast","full"]}}`},
		{line: `--filter.lang en --filter {"lang":"de","exact":true}`, want: `{"filter":{"exact":true,"lang":"en"}}`},
		{line: "--sort-by.1.by b --sort-by.0.up --sort.0.by a", want: `{"sort_by":[{"by":"a","up":true},{"by":"b"}]}`},
		{line: "--labels.my-app.example.com 1 --labels.0 2", want: `{"labels":{"0":2,"my-app.example.com":1}}`},
		{line: "--extra.a.b_c 1 --extra.d [1]", want: `{"extra":{"a":{"b_c":"1"},"d":[1]}}`},
		{line: "--pet.kind dog --pet.a.b 1.5 --mode fast", want: `{"mode":"fast","pet":{"a.b":1.5,"kind":"dog"}}`},
		{line: "--point.0 1 --point.1 2 --loop 3", want: `{"loop":3,"point":[1,"2"]}`},
		{line: "--page.size 5 --labels.all", want: `{"labels.all":true,"page.size":5}`},
		{
			given: `{"query":"q","filter":{"lang":"de","not":{"lang":"fr"}},"sort_by":[{"by":"a"},{"by":"b"}]}`,
			line:  "--filter.not.exact --sort-by.1.by c",
			want:  `{"filter":{"lang":"de","not":{"exact":true,"lang":"fr"}},"query":"q","sort_by":[{"by":"a"},{"by":"c"}]}`,
		},
		{given: `{"filter":null}`, line: "--filter.lang en", want: `{"filter":{"lang":"en"}}`},
		{given: `{"filter":{"exact":true}}`, line: `--filter {"lang":"en"}`, want: `{"filter":{"lang":"en"}}`},
	} {
		arguments, err := parseOver(t, c.given, c.line)
		if got := string(jsondata.Encode(arguments)); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v", c.line, got, err)
		}
	}
}

func TestAMistakeInADottedFlagIsExplained(t *testing.T) {
	for line, want := range map[string]string{
		"--filter.lnag en":                "unknown flag --filter.lnag; did you mean --filter.lang?",
		"--filter.nott.lang en":           "unknown flag --filter.nott.lang; did you mean --filter.not.lang?",
		"--filtr.lang en":                 "unknown flag --filtr.lang; did you mean --filter.lang?",
		"--max-age 1":                     "unknown flag --max-age; did you mean --filter.max-age?",
		"--page.sise 1":                   "unknown flag --page.sise; did you mean --page.size?",
		"--filter.something en":           "unknown flag --filter.something; --filter has --filter.lang <string>, ",
		"--filter. en":                    "--filter. needs a name after the dot",
		"--filter.max-age x":              `--filter.max-age must be an integer, not "x"`,
		"--filter.tags slow":              `--filter.tags must be a list of fast|full, not "slow"`,
		"--filter.lang --filter.exact":    "--filter.lang needs a value",
		"--filter.lang a --filter.lang b": "--filter.lang is given twice",
		"--no-filter.exact":               "unknown flag --no-filter.exact; write --filter.exact=false",
		"--query.text a":                  "unknown flag --query.text; --query has no such part, and must be a string",
		"--sort-by.by a":                  "unknown flag --sort-by.by; --sort-by is a list, so give a position first",
		"--sort-by.999999999.by a":        "--sort-by.999999999.by cannot be set, since its list has no item 0 yet",
		"--point.2 a":                     "unknown flag --point.2; --point has no such part",
		"--extra.a 1 --extra.a.b 2":       `--extra.a.b cannot be set, since "1" is given in place of its object`,
	} {
		_, err := parseOver(t, "", line)
		if err == nil || fault.Of(err).Kind != fault.Usage || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestFieldsEndWhereASchemaContainsItself(t *testing.T) {
	tool := searchTool(t)
	var names []string
	for _, param := range tool.Params[:2] {
		for _, field := range Fields(tool, param) {
			names = append(names, field.Name)
		}
	}
	const want = "filter filter.lang filter.max_age filter.exact filter.from_ filter.tags filter.not " +
		"sort_by sort_by.0.by sort_by.0.up"
	if got := strings.Join(names, " "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAFreeKeyThatLooksLikeAFieldGetsANote(t *testing.T) {
	tool := toolOf(t, `{"filter": {"properties": {"lang": {}}, "additionalProperties": true}}`)
	parsed, err := Parse(tool, ownFlags(), strings.Fields("--filter.lnag en --filter.country no"))
	if err != nil || string(jsondata.Encode(parsed.Arguments)) != `{"filter":{"country":"no","lnag":"en"}}` ||
		len(parsed.Notes) != 1 || !strings.HasSuffix(parsed.Notes[0], "did you mean --filter.lang?") {
		t.Errorf("got %+v, %v", parsed, err)
	}
}
