package apitools

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/data/openapi"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// This file writes objects as TypedDicts, as deep as a tool can afford.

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

// isInside reports whether a shape contains itself, or lies too deep in lists. A list that does so by way of an object
// does not count, since that object is the place to stop.
func isInside(each *shape, outer []*shape) bool {
	for _, other := range slices.Backward(outer) {
		if len(other.Properties) > 0 && len(each.Properties) == 0 {
			break
		}
		if other == each || other.Name != "" && other.Name == each.Name {
			return true
		}
	}
	return len(outer) > 3*maxDepth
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
		name := printable(f.name)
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
			entry = group{h.use("Annotated") + "[", []group{entry, atom(python.Quote(description))}, "]"}
		}
		entries.items = append(entries.items, entry.after(python.Quote(f.name)+": "))
	}
	h.use("TypedDict")
	return h.define(name, at, func(class string) string {
		if !hasOddKey {
			return "class " + class + "(TypedDict" + pick(isTotal, "", ", total=False") + "):\n" + body.String()
		}
		call := group{class + " = TypedDict(", []group{atom(python.Quote(class)), entries}, ")"}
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
