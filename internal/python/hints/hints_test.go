package hints_test

import (
	"testing"

	"toolkit/internal/python/hints"
	"toolkit/internal/testing/readertest"
)

// parameters reads the signature of a function that stands below some definitions.
func parameters(t *testing.T, reader *hints.Reader, definitions, signature string) *hints.Record {
	t.Helper()
	text := "import datetime, enum\nfrom typing import *\nfrom pydantic import BaseModel, ConfigDict, Field\n" +
		definitions + "\ndef f(" + signature + "): pass"
	module := readertest.Source(t, map[string]string{"a.py": text}).Modules[0]
	return reader.Parameters(module.Scope().OwnFunction("f"), 0, nil)
}

func TestDeclaredAndPydanticSchemas(t *testing.T) {
	for hint, want := range map[string][2]string{
		"bytes": {`{"type":"string"}`, `{"type":"string","format":"binary","title":"X"}`},
		"dict":  {`{"type":"object"}`, `{"type":"object","additionalProperties":true,"title":"X"}`},
		"'set[datetime.date]'": {
			`{"type":"array","items":{"type":"string","format":"date"},"uniqueItems":true}`,
			`{"type":"array","items":{"type":"string","format":"date"},"uniqueItems":true,"title":"X"}`,
		},
		"tuple[int]": {
			`{"type":"array","prefixItems":[{"type":"integer"}],"items":{},"minItems":1,"maxItems":1}`,
			`{"type":"array","prefixItems":[{"type":"integer"}],"minItems":1,"maxItems":1,"title":"X"}`,
		},
		"Literal['a']": {`{"type":"string","enum":["a"]}`, `{"type":"string","const":"a","title":"X"}`},
		"Annotated[None | int, Field(ge=1)]": {
			`{"anyOf":[{"type":"null"},{"type":"integer"}],"minimum":1}`,
			`{"anyOf":[{"type":"integer","minimum":1},{"type":"null"}],"title":"X"}`,
		},
		"Annotated[str, 'Text.']": {`{"type":"string","description":"Text."}`, `{"type":"string","title":"X"}`},
		"Level":                   {`{"type":"integer","enum":[1]}`, `{"$ref":"#/$defs/Level"}`},
	} {
		record := parameters(t, &hints.Reader{}, "class Level(enum.Enum):\n    LOW = 1", "x: "+hint)
		declared := (&hints.Declared{Prose: true}).Root(record)
		readertest.CheckJSON(t, declared.Get("properties"), `{"x":`+want[0]+`}`)
		written := (&hints.Pydantic{References: true}).Root(record)
		readertest.CheckJSON(t, written.Get("properties"), `{"x":`+want[1]+`}`)
	}
}

func TestWhatIsComputedIsUnresolved(t *testing.T) {
	for signature, want := range map[string]bool{
		"x: int = 1": false, "x: int = pick()": true, "x: other.Thing": true, "x: Literal[pick()]": true,
		"x: str = Field(description=pick())": true,
	} {
		declared := &hints.Declared{}
		declared.Root(parameters(t, &hints.Reader{}, "import other", signature))
		if declared.Unresolved != want {
			t.Errorf("%s: got %v", signature, declared.Unresolved)
		}
	}
}

func TestReshapingSettingsAreReadFromTheConfig(t *testing.T) {
	for config, want := range map[string]bool{
		"model_config = ConfigDict(alias_generator=str.upper)":            true,
		"model_config = SHARED":                                           true,
		"class Config:\n        fields = {}":                              true,
		"model_config = ConfigDict(title='Has fields and a max_length')":  false,
		"class Config:\n        # no alias_generator\n        frozen = 1": false,
	} {
		model := "SHARED = {'json_schema_extra': {}}\nclass M(BaseModel):\n    a: int\n    " + config
		if got := parameters(t, &hints.Reader{}, model, "x: M").Fields[0].Type.Record.Incomplete; got != want {
			t.Errorf("%s: got %v", config, got)
		}
	}
}

func TestReaderOptions(t *testing.T) {
	record := parameters(t, &hints.Reader{Aliases: true, Skipped: []string{"ctx"}}, "", "ctx, a=Field(alias='from'), **k")
	if len(record.Fields) != 1 || record.Fields[0].Name != "from" || record.Fields[0].Aliased != "a" || !record.Open {
		t.Errorf("got %+v", record)
	}
	for _, isOld := range []bool{false, true} {
		record := parameters(t, &hints.Reader{Pydantic1: isOld}, "class M(BaseModel):\n    a: Optional[int]", "x: M")
		if record.Fields[0].Type.Record.Fields[0].Required == isOld {
			t.Errorf("only pydantic 1 lets an Optional field be left out, and Pydantic1 is %v", isOld)
		}
	}
}
