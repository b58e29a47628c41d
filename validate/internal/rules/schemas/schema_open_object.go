package schemas

import (
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/python/hints"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var OpenObject = &lint.Rule{
	Name: "schema-open-object", Severity: lint.Warning, OnLists: true,
	Finds: "An object parameter that names none of its keys; info if any keys will do, as when the tool passes it on",
	Cost:  "A model has to guess the keys, and Gemini has refused such objects.",
	Fix:   "list its properties, or give each key a parameter of its own",
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
-      "days": {"type": "object", "description": "The span of days."}
+      "days": {"type": "integer", "minimum": 1, "description": "How many days ahead."}`},
	Check: eachSent(func(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
		properties, _ := schema.Get("properties").(spec.Object)
		if len(at) == 0 || !hasType(schema, "object") || len(properties) > 0 || !isFullyKnown(t) ||
			FirstKeyword(schema, "anyOf", "oneOf", "allOf", "$ref", "patternProperties") != "" ||
			isMalformed(t, schema, "type", "properties", "additionalProperties") {
			return
		}
		// For a schema that the framework made, only a dict is the author's doing; its own rules report the rest.
		if t.WrittenAt == nil && !isFromDict(t, at) {
			return
		}
		switch _, typed := schema.Get("additionalProperties").(spec.Object); {
		case schema.Get("additionalProperties") == false:
			p.Report(locate(t, at), t, "%s of %s is sent as an object that allows no keys", at.title(), t.Name).
				WithCost("A model can send only {}.")
		case !typed && !t.Sent().Strict: // In strict mode it is schema-strict's finding.
			reportOpenObject(p, t, schema, at)
		}
	}),
}

// isFromDict reports whether the parameter at a path, or the field of a model there, has a dict in its hint.
func isFromDict(t *lint.Tool, at schemaPath) bool {
	field := t.Field(at[min(1, len(at)-1)])
	for i := 2; field != nil && i+1 < len(at); i++ {
		if at[i] != "properties" {
			continue
		}
		i++
		model := astutil.FindInHint(field.Type, hints.Object)
		field = nil
		for j := 0; model != nil && j < len(model.Record.Fields); j++ {
			if model.Record.Fields[j].Name == at[i] {
				field = &model.Record.Fields[j]
			}
		}
	}
	return field != nil && astutil.HintHolds(field.Type, hints.Mapping)
}

// reportOpenObject warns of an object whose code looks for keys that a model is not told of.
func reportOpenObject(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
	const message = "%s of %s is sent as an object with no properties"
	if t.Entry == nil {
		// With no code to read, only the schema can say that any keys will do.
		p.Report(locate(t, at), t, message, at.title(), t.Name).
			DowngradeIf(schema.Get("additionalProperties") == true || t.Framework != lint.JSONList, lint.Info)
		return
	}
	keys := fixedKeys(p, t, at)
	if len(keys) == 0 {
		p.Report(locate(t, at), t, message, at.title(), t.Name).Downgrade(lint.Info).
			WithAdvice("if the keys are known, list them; otherwise give an example in its description")
		return
	}
	finding := p.Report(locate(t, at), t, message+", but the code reads %s", at.title(), t.Name, lint.FirstFew(keys))
	if t.WrittenAt == nil {
		finding.WithAdvice("make it a TypedDict or a pydantic model, or give each key a parameter of its own").
			DowngradeIf(describesKeys(t, at[1], keys), lint.Info)
	}
}

// describesKeys reports whether the descriptions of a tool and of its parameter name all of the keys.
func describesKeys(t *lint.Tool, name string, keys []string) bool {
	properties, _ := t.Sent().Schema.Get("properties").(spec.Object)
	param, _ := properties.Get(name).(spec.Object)
	told := strings.FieldsFunc(t.Sent().Description+" "+param.Text("description"), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	})
	return !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(told, key) })
}
