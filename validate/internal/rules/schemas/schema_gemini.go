package schemas

import (
	"fmt"
	"slices"

	"toolkit/internal/data/provider"
	"toolkit/internal/data/schematext"
	"toolkit/internal/python/hints"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Gemini = &lint.Rule{
	Name: "schema-gemini", Severity: lint.Warning, OnLists: true,
	Finds: "An enum that is not of strings, or a keyword that Gemini's subset lacks; info for a keyword that comes from " +
		"a type hint, which Gemini's usual clients drop, unless the providers are named",
	Cost: "Gemini refuses the request if the client sends the schema as `parameters`.",
	Fix:  "use enum with strings, minimum, maximum and anyOf, or leave gemini out of lint.providers",
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
-      "days": {"type": "integer", "exclusiveMinimum": 0, "description": "How many days ahead."}
+      "days": {"type": "integer", "minimum": 1, "description": "How many days ahead."}`},
	Check: func(p *lint.Pass) {
		if !p.Targets(provider.Gemini) {
			return
		}
		reportedEnums := map[enumUse]bool{}
		eachSent(func(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
			// A strict schema is meant for other providers, and needs a list as type.
			if t.Sent().Strict {
				return
			}
			if older := t.Framework.Older; t.Sent().WholeForGemini && !p.HoldsBelow(t, older.Package, older.Before) {
				return
			}
			if t.WrittenAt != nil && !t.Imported && len(at) > 0 {
				checkWrittenForGemini(p, t, schema, at)
			} else if (t.WrittenAt == nil || t.Imported) && len(at) == 2 && at[0] == "properties" {
				checkHintForGemini(p, t, schema, at, reportedEnums)
			}
		})(p)
	},
}

const otherEnum = "an enum that is not of strings"

// geminiLacks names what a keyword has that Gemini's subset lacks, or returns "".
func geminiLacks(p *lint.Pass, t *lint.Tool, schema spec.Object, member spec.Member) string {
	list, isList := member.Value.([]any)
	switch {
	case member.Key == "type" && isList:
		return "a list as type"
	case member.Key == "enum" && slices.ContainsFunc(list, func(value any) bool {
		// A client that turns a list of types into "nullable" takes the null out too.
		return isNotText(value) && (value != nil || !schematext.Nullable(schema) && schema.Get("nullable") != true)
	}):
		return otherEnum
	case member.Key == "prefixItems" && refuserOfArray(p, t, schema) != nil:
		return ""
	case slices.Contains(provider.Gemini.Unsupported, member.Key):
		return member.Key
	}
	return ""
}

func checkWrittenForGemini(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
	for _, member := range schema {
		if what := geminiLacks(p, t, schema, member); what != "" && !isMalformed(t, schema, member.Key) {
			p.Report(locate(t, at, member.Key), t, "%s of %s has %s, which Gemini does not take", at.title(), t.Name, what)
		}
	}
}

// enumUse is an Enum class in a file of tools. One edit mends all the parameters that have it.
type enumUse struct{ file, class, choices string }

// checkHintForGemini gives a parameter one finding at most. google-genai and LangChain drop or convert the other
// keywords that pydantic writes, but pass an enum on as it is.
func checkHintForGemini(p *lint.Pass, t *lint.Tool, param spec.Object, at schemaPath, reported map[enumUse]bool) {
	var what string
	var where schemaPath
	var choices any
	followed := map[string]bool{}
	var visit func(spec.Object, schemaPath)
	visit = func(schema spec.Object, at schemaPath) {
		for _, member := range schema {
			lacked := geminiLacks(p, t, schema, member)
			if lacked != "" && what == "" || lacked == otherEnum && what != otherEnum {
				what, where, choices = lacked, at, member.Value
			}
		}
		if ref := schema.Text("$ref"); ref != "" && ref != "#" && !followed[ref] {
			followed[ref] = true
			walkSchema(resolve(t.Sent().Schema, ref), at, visit)
		}
	}
	walkSchema(param, at, visit)
	if what == "" {
		return
	}
	place := locate(t, at)
	if field := t.Field(at[1]); field != nil && what == otherEnum {
		if class := astutil.FindInHint(field.Type, hints.Enum); class != nil {
			use := enumUse{place.File, class.Name, fmt.Sprint(choices)}
			if reported[use] {
				return
			}
			reported[use] = true
		}
	}
	finding := p.Report(place, t, "%s of %s has %s, which Gemini does not take", where.title(), t.Name, what)
	if what == otherEnum {
		finding.WithAdvice("make every choice a string and convert it in the code, or leave gemini out of lint.providers")
		return
	}
	finding.WithCost("Gemini's usual clients drop it, and Gemini refuses the request from a client that does not.").
		WithAdvice("%s, or leave gemini out of lint.providers", hintAdvice(what)).
		DowngradeIf(len(p.Providers) == len(provider.All), lint.Info)
}

func hintAdvice(keyword string) string {
	switch keyword {
	case "exclusiveMinimum":
		return "use ge= in place of gt="
	case "exclusiveMaximum":
		return "use le= in place of lt="
	case "prefixItems":
		return "use a list in place of the tuple"
	}
	return "use a plainer type, and state the condition in the description"
}
