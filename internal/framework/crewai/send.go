package crewai

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const maxName = 64

var wordEnds = sync.OnceValues(func() (acronym, camel *regexp.Regexp) {
	return regexp.MustCompile(`([A-Z])([A-Z][a-z])`), regexp.MustCompile(`([a-z])([A-Z])`)
})

// cleanName gives the name under which CrewAI offers a tool. It may be empty.
func cleanName(written string) string {
	ascii := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, norm.NFKD.String(written))
	acronym, camel := wordEnds()
	spaced := camel.ReplaceAllString(acronym.ReplaceAllString(ascii, "$1 $2"), "$1 $2")
	unquoted := strings.NewReplacer(`'`, "", `"`, "").Replace(strings.ToLower(spaced))
	clean := strings.Join(strings.FieldsFunc(unquoted,
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "_")
	if len(clean) <= maxName {
		return clean
	}
	digest := fmt.Sprintf("_%.4x", sha256.Sum256([]byte(clean)))
	return strings.TrimRight(clean[:maxName-len(digest)], "_") + digest
}

// send gives what CrewAI puts in a request to OpenAI, where it always asks for strict mode.
func send(tool *spec.Tool, record *hints.Record) func() framework.Sent {
	return func() framework.Sent {
		w := &strictWriter{}
		root := *record
		root.Doc = ""
		schema := w.schema(&hints.Type{Kind: hints.Object, Record: &root})
		return framework.Sent{
			Name: tool.ModelName, Description: tool.Description, Schema: schema, Strict: true, Unresolved: w.Unresolved,
		}
	}
}

func sendNothing(tool *spec.Tool, hint string) func() framework.Sent {
	return func() framework.Sent {
		return framework.Sent{Name: tool.ModelName, Description: tool.Description, Strict: true,
			Dropped: []string{fmt.Sprintf(
				"every parameter: CrewAI cannot resolve %s in a postponed annotation; "+
					"remove \"from __future__ import annotations\", or give the tool an args_schema", hint)}}
	}
}

// UnresolvableHint returns a name in a postponed annotation that CrewAI cannot resolve, or "". CrewAI evaluates the
// text in a module of its own, so here it is the spelling that counts.
func UnresolvableHint(function *python.Function) (found string) {
	postponed := function.Scope.Module.Postponement() != nil
	for _, param := range function.Def.Params {
		if !postponed || framework.IsStarred(param) {
			continue
		}
		syntax.Walk(param.Annotation, func(node syntax.Node) bool {
			// CrewAI's own module has Any.
			name, ok := node.(*syntax.Name)
			if ok && name.ID != "Any" && !python.Is(function.Scope.Eval(name), python.External("builtins."+name.ID)) {
				found = cmp.Or(found, name.ID)
			}
			return true
		})
	}
	return found
}

// strictWriter writes pydantic 2's schema of a type, as CrewAI leaves it for strict mode.
type strictWriter struct {
	hints.Budget
	open []*hints.Record
}

var keptFormats = []string{"date-time", "date", "time", "duration"}

func closedObject(properties spec.Object) spec.Object {
	required := []any{}
	for _, property := range properties {
		required = append(required, property.Key)
	}
	schema := hints.Typed("object").With("properties", properties).With("required", required)
	return schema.With("additionalProperties", false)
}

func (w *strictWriter) schema(t *hints.Type) spec.Object {
	if !w.Admits(t) {
		return w.detail(spec.Object{}, t, t.Details)
	}
	var schema spec.Object
	switch t.Kind {
	case hints.Scalar:
		w.CheckDecimal(t)
		schema = t.ScalarSchema()
		if !slices.Contains(keptFormats, t.Format) {
			schema = schema.Without("format")
		}
	case hints.Mapping:
		schema = closedObject(spec.Object{})
	case hints.Union:
		schema = w.union(t)
	case hints.Literal, hints.Enum:
		schema = hints.Described(hints.Choices(t), t.Doc)
	case hints.Object:
		schema = w.record(t.Record)
	default:
		schema = t.BasicSchema(w.schema)
	}
	return w.detail(schema, t, t.Details)
}

func (w *strictWriter) union(t *hints.Type) spec.Object {
	members, nullable := t.Members()
	schemas := hints.Schemas(members, w.schema)
	for i, member := range members {
		if member.Kind == hints.Any {
			schemas[i] = closedObject(spec.Object{})
		}
	}
	if nullable {
		schemas = append(schemas, hints.Typed("null"))
	}
	return hints.AnyOf(schemas)
}

func (w *strictWriter) record(record *hints.Record) spec.Object {
	properties := spec.Object{}
	// A model that contains itself is cut off there.
	if !slices.Contains(w.open, record) {
		w.open = append(w.open, record)
		for _, field := range record.Fields {
			w.Check(field.Details)
			properties = append(properties,
				spec.Member{Key: field.Name, Value: w.detail(w.schema(field.Type), field.Type, field.Details)})
		}
		w.open = w.open[:len(w.open)-1]
	}
	return hints.Described(closedObject(properties), record.Doc)
}

var droppedKeywords = []string{
	"title", "default", "examples", "example", "$comment", "readOnly", "writeOnly", "deprecated",
}

func (w *strictWriter) detail(schema spec.Object, t *hints.Type, details hints.Details) spec.Object {
	// A class is put in place of its reference, and whatever stood beside the reference is lost.
	if t.IsClass() {
		return schema
	}
	kept := func(keywords spec.Object) spec.Object {
		return slices.DeleteFunc(slices.Clone(keywords),
			func(m spec.Member) bool { return slices.Contains(droppedKeywords, m.Key) })
	}
	schema = w.LimitOptional(schema, kept(details.Limits))
	for _, extra := range kept(details.Extra) {
		schema = schema.With(extra.Key, extra.Value)
	}
	return hints.Described(schema, details.Description)
}
