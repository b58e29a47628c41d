package agentica

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/data/provider"
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

const maxName = 64

var separators = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^a-z0-9]+`) })

// cleanName gives the name that Agentica derives from a function's.
func cleanName(function string) string {
	clean := strings.Trim(separators().ReplaceAllString(strings.ToLower(function), "_"), "_")
	return cmp.Or(clean[:min(len(clean), maxName)], "tool")
}

func isLegalName(given string) bool {
	return provider.NameLimit{Punctuation: "_-", MaxLength: maxName}.Allows(given)
}

// send applies Agentica's own mapping of hints, which keeps little more than the type.
func send(r *functiontools.Reading) framework.Sent {
	sent := framework.Sent{Name: r.ModelName, Description: r.Description}
	scope := r.Entry.Scope
	properties, required := spec.Object{}, []any{}
	for _, param := range r.Entry.Def.Params {
		hint := scope.Eval(param.Annotation)
		if IsAgent(hint) {
			sent.Dropped = append(sent.Dropped,
				"the whole tool: pydantic cannot validate Agent, so leave "+param.Name+" without a hint")
		}
		// Agentica fills in fc, but lists it like any other parameter.
		isField := slices.ContainsFunc(r.Input.Fields, func(f hints.Field) bool { return f.Name == param.Name })
		if param.Name == "agent" || !isField && param.Name != "fc" && !framework.IsStarred(param) {
			continue
		}
		if param.Default == nil && param.Name != "self" {
			required = append(required, param.Name)
		}
		if param.Annotation == nil {
			continue
		}
		t := new(hints.Reader).Type(scope, hint)
		if schema := mapType(t, &sent); schema != nil {
			properties = append(properties, spec.Member{Key: param.Name, Value: schema})
		}
		if t.Kind == hints.Opaque {
			sent.Dropped = append(sent.Dropped,
				fmt.Sprintf("the whole tool: pydantic cannot validate %s, the type of %s", t.Name, param.Name))
		}
	}
	sent.Schema = hints.Typed("object").With("properties", properties).With("required", required)
	return sent
}

// IsAgent recognises Agentica's Agent class.
func IsAgent(value python.Value) bool {
	return python.Is(value, "agentica.Agent", "agentica.agent.Agent", "agentica.agent.base.Agent")
}

// mapType returns nil for a hint whose parameter Agentica leaves out.
func mapType(t *hints.Type, sent *framework.Sent) spec.Object {
	switch t.Kind {
	case hints.Unknown:
		// A name from a package may be an alias for anything, unless it is one of these.
		sent.Unresolved = sent.Unresolved || t.Name != "Callable" && !strings.HasPrefix(t.Name, "datetime.")
	case hints.Null:
		return hints.Typed("null")
	case hints.Literal:
		kind := map[string]string{"integer": "number", "boolean": "boolean"}[hints.ChoiceType(t.Choices)]
		return hints.Typed(cmp.Or(kind, "string")).With("enum", t.Choices)
	case hints.Union:
		return mapUnion(t, sent)
	case hints.Array, hints.Tuple:
		return mapArray(t, sent)
	case hints.Scalar:
		switch t.Name {
		case "int", "float", "decimal.Decimal", "pydantic.PositiveInt", "pydantic.NonNegativeInt", "pydantic.StrictInt",
			"pydantic.StrictFloat":
			return hints.Typed("number")
		case "str", "Text", "bool", "pydantic.StrictStr", "pydantic.StrictBool":
			return hints.Typed(t.JSON)
		}
	}
	return hints.Typed("object")
}

func mapUnion(t *hints.Type, sent *framework.Sent) spec.Object {
	members, nullable := t.Members()
	switch {
	case len(members) == 1:
		return mapType(members[0], sent)
	case t.Name == "|" && !nullable:
		return nil
	}
	return hints.Typed("string")
}

func mapArray(t *hints.Type, sent *framework.Sent) spec.Object {
	switch {
	case !slices.Contains([]string{"list", "tuple", "set", "frozenset"}, strings.ToLower(t.Name)):
		return hints.Typed("object")
	case len(t.Args) > 0:
		if items := mapType(t.Args[0], sent); items != nil {
			return hints.Typed("array").With("items", items)
		}
		return nil
	case t.Name != strings.ToLower(t.Name):
		return hints.Typed("array").With("items", hints.Typed("string"))
	}
	return hints.Typed("array")
}

// SentType is the JSON type that a hint is sent as, or that of its items. It is "" if the parameter is left out.
func SentType(t *hints.Type) string {
	schema := mapType(t, &framework.Sent{})
	for items, ok := schema.Get("items").(spec.Object); ok; items, ok = schema.Get("items").(spec.Object) {
		schema = items
	}
	return schema.Text("type")
}
