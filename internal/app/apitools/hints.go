package apitools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/data/openapi"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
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
var typeNames = strings.Fields("Annotated Any Literal Required TypedDict File Styled NULL Ge Gt Le Lt MinLen MaxLen None")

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

// depthFor is the greatest depth at which a schema has no more than so many fields.
func (s *shaper) depthFor(schema *openapi.Schema, allowed int) int {
	depth := 0
	for depth < maxDepth && s.countFields(schema, depth+1, nil, allowed) <= allowed {
		depth++
	}
	return depth
}

// countFields stops soon after it has passed the limit.
func (s *shaper) countFields(schema *openapi.Schema, depth int, outer []*shape, limit int) (count int) {
	for _, each := range s.shapes(schema) {
		if depth == 0 || count > limit || isInside(each, outer) {
			continue
		}
		inside := append(slices.Clip(outer), each)
		if inner := elementOf(each); inner != nil {
			count += s.countFields(inner, depth, inside, limit-count)
		}
		for _, f := range s.inputs(each) {
			count += 1 + s.countFields(f.schema, depth-1, inside, limit-count-1)
		}
	}
	return count
}

// isInside reports whether a shape contains itself, or lies too deep in lists.
func isInside(each *shape, outer []*shape) bool {
	isSame := func(other *shape) bool { return other == each || other.Name != "" && other.Name == each.Name }
	return len(outer) > 2*maxDepth || slices.ContainsFunc(outer, isSame)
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

// bound is a limit on a value, as annotated-types and as JSON Schema name it.
type bound struct {
	marker, keyword string
	limit           float64
}

func (b bound) isUpper() bool { return strings.Contains(strings.ToLower(b.keyword), "max") }

const maxBound = math.MaxInt32

// boundsOf lists the bounds that a model could run into. Those of a machine word, or of a long text, are left out.
func boundsOf(each *shape) (bounds []bound) {
	const longText = 200
	least, most, unit := each.MinItems, each.MaxItems, "Items"
	switch typeOf(each) {
	case "integer", "number":
		if low := each.Minimum; low != nil {
			bounds = append(bounds, pick(each.ExclusiveMinimum, bound{"Gt", "exclusiveMinimum", *low}, bound{"Ge", "minimum", *low}))
		}
		if high := each.Maximum; high != nil {
			bounds = append(bounds, pick(each.ExclusiveMaximum, bound{"Lt", "exclusiveMaximum", *high}, bound{"Le", "maximum", *high}))
		}
	case "string":
		least, most, unit = each.MinLength, each.MaxLength, "Length"
		fallthrough
	case "array":
		if least > 1 {
			bounds = append(bounds, bound{"MinLen", "min" + unit, float64(least)})
		}
		if most != nil && *most < longText {
			bounds = append(bounds, bound{"MaxLen", "max" + unit, float64(*most)})
		}
	}
	return slices.DeleteFunc(bounds, func(b bound) bool { return !(math.Abs(b.limit) < maxBound) })
}

func (h *hinter) bounded(hint string, each *shape, at position) string {
	items := []group{atom(hint)}
	for _, b := range boundsOf(each) {
		items = append(items, atom(h.use(b.marker)+"("+strconv.FormatFloat(b.limit, 'f', -1, 64)+")"))
	}
	if len(items) == 1 {
		return hint
	}
	return h.shortGroup(group{h.use("Annotated") + "[", items, "]"}, at.name, at)
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func formatNote(each *shape) string {
	const longestPattern = 60
	formats := map[string]string{
		"date": "YYYY-MM-DD.", "date-time": "ISO 8601 date and time.", "time": "ISO 8601 time.",
		"duration": "ISO 8601 duration.", "byte": "Base64.", "uuid": "UUID.",
	}
	switch {
	case typeOf(each) != "string" && each.MultipleOf != nil && *each.MultipleOf != 1:
		return fmt.Sprintf("A multiple of %v.", *each.MultipleOf)
	case typeOf(each) != "string":
		return ""
	case formats[each.Format] == "" && each.Pattern != "" && len(each.Pattern) <= longestPattern:
		return "Pattern: " + strings.Join(strings.Fields(visible(each.Pattern)), " ")
	}
	return formats[each.Format]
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

// pyValue writes a JSON value as Python.
func pyValue(value any) string {
	var items []string
	switch v := value.(type) {
	case string:
		return pyString(v)
	case bool:
		return pick(v, "True", "False")
	case json.Number:
		return strings.Replace(strings.ToLower(string(v)), "e+", "e", 1)
	case []any:
		for _, item := range v {
			items = append(items, pyValue(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case spec.Object:
		for _, member := range v {
			items = append(items, pyString(member.Key)+": "+pyValue(member.Value))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return "None"
}

// objectHints gives a TypedDict for each object. One that contains itself is a plain dict there, since several
// providers refuse a schema that refers to itself.
func (h *hinter) objectHints(objects []*shape, at position) (hints []string, note string) {
	isCut := at.depth == 0 || slices.ContainsFunc(objects, func(each *shape) bool { return isInside(each, at.outer) })
	if isCut {
		return []string{"dict[str, " + h.use("Any") + "]"}, keysNote(h.inputs(objects...))
	}
	for _, object := range objects {
		hints = appendNew(hints, h.typedDict(object, at))
	}
	return hints, ""
}

func keysNote(fields []field) string {
	const mostShown = 15
	var required, optional []string
	for _, f := range fields {
		name := strings.Join(strings.Fields(visible(f.name)), " ")
		if f.required {
			required = append(required, name)
		} else {
			optional = append(optional, name)
		}
	}
	if len(optional) > mostShown {
		optional = append(optional[:mostShown], "…")
	}
	list := func(lead string, names []string) string {
		return pick(len(names) == 0, "", sentence(lead+strings.Join(names, ", ")))
	}
	return joinSentences(list("Required keys: ", required), list(pick(required == nil, "Keys: ", "Others: "), optional))
}

func (h *hinter) typedDict(object *shape, at position) string {
	fields := h.inputs(object)
	isTotal := !slices.ContainsFunc(fields, func(f field) bool { return !f.required })
	hasOddKey := slices.ContainsFunc(fields, func(f field) bool { return !canBeAttribute(f.name) })
	name := cmp.Or(object.Name, at.name)
	var body strings.Builder
	entries := group{open: "{", close: "}"}
	for _, f := range fields {
		hint, note := h.hint(f.schema, position{
			name: f.name, owner: name, depth: at.depth - 1, outer: append(slices.Clip(at.outer), object), choices: maxChoices,
		})
		if h.shapes(f.schema)[0].Nullable && hint != "Any" {
			hint += " | None"
		}
		if f.required && !isTotal {
			hint = h.use("Required") + "[" + hint + "]"
		}
		description := withNote(opening(h.description(f.schema), fieldTextLength), note)
		body.WriteString(oneIndent + f.name + ": " + hint + "\n" + docstringOf(oneIndent, description))
		entry := atom(hint)
		if hasOddKey && description != "" {
			entry = group{h.use("Annotated") + "[", []group{entry, atom(pyString(description))}, "]"}
		}
		entries.items = append(entries.items, entry.after(pyString(f.name)+": "))
	}
	h.use("TypedDict")
	return h.define(name, at, func(class string) string {
		if !hasOddKey {
			return "class " + class + "(TypedDict" + pick(isTotal, "", ", total=False") + "):\n" + body.String()
		}
		call := group{class + " = TypedDict(", []group{atom(pyString(class)), entries}, ")"}
		if !isTotal {
			call.items = append(call.items, atom("total=False"))
		}
		return call.lines("", "")
	})
}

func canBeAttribute(key string) bool {
	isASCII := !strings.ContainsFunc(key, func(r rune) bool { return r > 127 })
	return isASCII && syntax.IsIdentifier(key) && !syntax.IsKeyword(key) && !strings.HasPrefix(key, "__") &&
		!slices.Contains([]string{"l", "O", "I"}, key)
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

// withNote leaves out a note on a format that the description has already.
func withNote(description, note string) string {
	format, _, _ := strings.Cut(strings.TrimSuffix(note, "."), " date")
	if strings.Contains(strings.ToLower(description), strings.ToLower(format)) {
		return description
	}
	return joinSentences(description, note)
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

func (h *hinter) short(hint string, at position) string { return h.shortGroup(atom(hint), at.name, at) }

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
