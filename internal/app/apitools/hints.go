package apitools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/data/openapi"
)

// These keep a tool's schema small. What lies beyond them is a plain dict or str, with its keys or choices in words.
const (
	maxDepth = 3
	// maxNestedFields is shared among a tool's parameters, though each may have minNestedFields.
	maxNestedFields = 30
	minNestedFields = 6
	maxChoices      = 50
	// maxNeededChoices is for a required parameter, which a model cannot avoid.
	maxNeededChoices = 500
	// maxInline is the longest hint that is written in place, and not given a name.
	maxInline = 60
)

// typeNames are those that a module may import.
var typeNames = strings.Fields(
	"Annotated Any Literal Required TypedDict File Styled OMIT Ge Gt Le Lt MinLen MaxLen None")

// hinter writes the type hints of one module, and the definitions that they need.
type hinter struct {
	*shaper
	names namer
	// used has the names to import.
	used map[string]bool
	// named gives the name of each definition by its text, so that none is written twice.
	named map[string]string
	// pending has the definitions that have not been taken yet.
	pending []string
}

func (s *shaper) newHinter() *hinter {
	used := map[string]bool{"Any": true, "request": true}
	return &hinter{shaper: s, names: newNamer(typeNames...), used: used, named: map[string]string{}}
}

// position is where in a parameter a hint stands.
type position struct {
	// name is that of the field, and owner that of the tool or class.
	name, owner string
	// depth is how many more levels of objects are spelled out, and outer lists those around this one.
	depth int
	outer []*shape
	// choices is the most that a Literal may have.
	choices int
	// takesFiles is set where a binary string is a file.
	takesFiles bool
}

func (h *hinter) use(name string) string {
	h.used[name] = true
	return name
}

// elementOf gives the schema of a list's items or of a mapping's values, or nil.
func elementOf(each *shape) *openapi.Schema {
	switch {
	case len(each.PrefixItems) > 0:
		return &openapi.Schema{AnyOf: each.PrefixItems}
	case typeOf(each) == "array":
		return each.Items
	case typeOf(each) == "object" && len(each.Properties) == 0:
		return each.Additional
	}
	return nil
}

// hint gives a schema's type without None, and in words what the type leaves out.
func (h *hinter) hint(schema *openapi.Schema, at position) (hint, note string) {
	shapes := h.shapes(schema)
	var members []string
	var choices []any
	var objects []*shape
	for _, each := range shapes {
		switch {
		case len(each.Enum) > 0:
			choices = append(choices, each.Enum...)
		case typeOf(each) == "":
			return h.use("Any"), ""
		case typeOf(each) == "object" && len(h.inputs(each)) > 0:
			objects = append(objects, each)
		default:
			member, said := h.plainHint(each, at)
			members, note = appendNew(members, member), cmp.Or(note, said)
		}
	}
	if len(objects) > 0 {
		hints, said := h.objectHints(objects, at)
		members, note = appendNew(hints, members...), cmp.Or(said, note)
	}
	if len(choices) > 0 {
		hints, said := h.choiceHints(choices, cmp.Or(shapes[0].Name, at.name), at)
		members, note = appendNew(members, hints...), joinSentences(note, said)
	}
	return h.union(members, at), note
}

func (h *hinter) plainHint(each *shape, at position) (hint, note string) {
	switch kind := typeOf(each); {
	case kind == "string" && each.Format == "binary" && at.takesFiles:
		return h.use("File"), ""
	case kind != "array" && kind != "object":
		return h.bounded(scalarHints[kind], each, at), formatNote(each)
	}
	inner, note := h.use("Any"), ""
	// Some providers refuse a list whose items have no type, but any other would refuse what the API takes.
	if element := elementOf(each); element != nil && !isInside(each, at.outer) {
		at.outer = append(slices.Clip(at.outer), each)
		inner, note = h.hint(element, at)
		if h.shapes(element)[0].Nullable && inner != "Any" {
			inner += " | None"
		}
	}
	if typeOf(each) == "object" {
		return h.short("dict[str, "+inner+"]", at), note
	}
	return h.bounded(h.short("list["+inner+"]", at), each, at), note
}

var scalarHints = map[string]string{
	"string": "str", "integer": "int", "number": "float", "boolean": "bool", "array": "list", "object": "dict",
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// choiceHints gives a Literal, or where that cannot be, the choices' types and some of them in words.
func (h *hinter) choiceHints(all []any, name string, at position) (hints []string, note string) {
	var literals []group
	var shown []string
	seen, canBeLiteral := map[string]bool{}, true
	for _, choice := range all {
		text := pyValue(choice)
		if seen[text] {
			continue
		}
		seen[text] = true
		literals, shown = append(literals, atom(text)), append(shown, visible(text))
		canBeLiteral = canBeLiteral && hasType(choice, "string", "boolean", "integer") && len(text) < maxSampleText
		hint := scalarHints[typeOfValue(choice)]
		if hint == "list" || hint == "dict" {
			hint = h.use("Any")
		}
		hints = appendNew(hints, hint)
	}
	if canBeLiteral && len(literals) <= at.choices {
		return []string{h.shortGroup(group{h.use("Literal") + "[", literals, "]"}, name, at)}, ""
	}
	const mostShown = 8
	if len(shown) > mostShown {
		return hints, opening(fmt.Sprintf("One of %d values, such as %s.", len(shown), strings.Join(shown[:4], ", ")), 100)
	}
	return hints, opening("One of "+strings.Join(shown, ", ")+".", 100)
}

// description is the first that any of a schema's shapes has.
func (s *shaper) description(schema *openapi.Schema) string {
	for _, each := range s.shapes(schema) {
		if each.Description != "" {
			return plainText(each.Description)
		}
	}
	return ""
}

func (h *hinter) union(members []string, at position) string {
	joined := strings.Join(members, " | ")
	if len(joined) <= maxInline || len(members) == 1 {
		return joined
	}
	return h.define(at.name, at, func(name string) string {
		switch {
		case fitsLine(name + " = " + joined):
			return name + " = " + joined + "\n"
		case fitsLine(oneIndent + joined):
			return name + " = (\n" + oneIndent + joined + "\n)\n"
		}
		return name + " = (\n" + oneIndent + strings.Join(members, "\n"+oneIndent+"| ") + "\n)\n"
	})
}

func (h *hinter) short(hint string, at position) string {
	return h.shortGroup(atom(hint), at.name, at)
}

// shortGroup gives a long hint a name, so that the line that uses it fits.
func (h *hinter) shortGroup(hint group, name string, at position) string {
	if len(hint.String()) <= maxInline {
		return hint.String()
	}
	return h.define(name, at, func(name string) string { return hint.after(name+" = ").lines("", "") })
}

// define names a definition, which write gives for any name.
func (h *hinter) define(wanted string, at position, write func(name string) string) string {
	key := className(wanted) + write("_")
	if h.named[key] == "" {
		own := className(wanted)
		if len(own) < 2 || isBuiltinClass(own) {
			own += "Value"
		}
		h.named[key] = h.names.take(own, cmp.Or(className(at.owner+" "+wanted), own))
		h.pending = append(h.pending, write(h.named[key]))
	}
	return h.named[key]
}

func isBuiltinClass(name string) bool {
	return strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Warning") || name == "Exception"
}
