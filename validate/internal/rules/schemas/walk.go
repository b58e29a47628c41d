// Package schemas holds the rules about JSON Schema, and the limits that providers put on it.
package schemas

import (
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/data/schematext"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

// eachSent makes a check that looks at every part of the schemas that are sent to a provider.
func eachSent(check func(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath)) func(*lint.Pass) {
	return lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if !p.IsPrompted(t) && t.Sent().Schema != nil {
			walkSchema(t.Sent().Schema, nil, func(schema spec.Object, at schemaPath) { check(p, t, schema, at) })
		}
	})
}

// isFullyKnown is false if a keyword that seems to be missing may only be computed.
func isFullyKnown(t *lint.Tool) bool { return t.WrittenAt == nil || t.Knows("input_schema") }

// isMalformed reports whether schema-invalid has a finding for one of these keywords. Other rules leave those alone.
func isMalformed(t *lint.Tool, schema spec.Object, keywords ...string) bool {
	return t.WrittenAt != nil && slices.ContainsFunc(schema, func(member spec.Member) bool {
		return slices.Contains(keywords, member.Key) && keywordProblem(t, schema, member) != nil
	})
}

// schemaPath is a path of keys into a schema.
type schemaPath []string

// keywords gives a path without the names and indexes that follow some of its keywords.
func (at schemaPath) keywords() (keywords []string) {
	for i := 0; i < len(at); i++ {
		keywords = append(keywords, at[i])
		if shape := shapeOf(at[i]); shape == schemaMap || shape == dependencyMap || shape == schemaList {
			i++
		}
	}
	return keywords
}

// subschemas calls visit for each schema directly inside one, with the keys that lead to it.
func subschemas(schema spec.Object, visit func(inner spec.Object, keys ...string)) {
	for _, member := range schema {
		shape := shapeOf(member.Key)
		switch value := member.Value.(type) {
		case spec.Object:
			if shape == oneSchema {
				visit(value, member.Key)
			}
			for i := 0; (shape == schemaMap || shape == dependencyMap) && i < len(value); i++ {
				if inner, ok := value[i].Value.(spec.Object); ok {
					visit(inner, member.Key, value[i].Key)
				}
			}
		case []any:
			// Drafts before 2020-12 wrote a tuple as a list of items.
			for i := 0; (shape == schemaList || member.Key == "items") && i < len(value); i++ {
				if inner, ok := value[i].(spec.Object); ok {
					visit(inner, member.Key, strconv.Itoa(i))
				}
			}
		}
	}
}

func walkSchema(schema spec.Object, at schemaPath, visit func(spec.Object, schemaPath)) {
	visit(schema, at)
	subschemas(schema,
		func(inner spec.Object, keys ...string) { walkSchema(inner, append(slices.Clip(at), keys...), visit) })
}

// resolve follows a $ref that points into the root. It returns nil if there is nothing there.
func resolve(root spec.Object, ref string) spec.Object {
	value, _ := schematext.Target(root, ref)
	target, _ := value.(spec.Object)
	return target
}

// ObjectLevels counts how deep objects with properties go. Known holds the count for each $ref that was followed.
func ObjectLevels(root, schema spec.Object, known map[string]int) (levels int) {
	if ref := schema.Text("$ref"); ref != "" {
		if _, started := known[ref]; !started {
			known[ref] = 0
			known[ref] = ObjectLevels(root, resolve(root, ref), known)
		}
		return known[ref]
	}
	subschemas(schema, func(inner spec.Object, keys ...string) {
		switch keys[0] {
		case "properties":
			levels = max(levels, ObjectLevels(root, inner, known)+1)
		case "$defs", "definitions":
		default:
			levels = max(levels, ObjectLevels(root, inner, known))
		}
	})
	return levels
}

func hasType(schema spec.Object, name string) bool {
	several, _ := schema.Get("type").([]any)
	return strings.EqualFold(schema.Text("type"), name) || slices.Contains(several, any(name))
}

// title names the path as an author thinks of it: "the schema", or "address.lines[]".
func (at schemaPath) title() string {
	var title strings.Builder
	for i := 0; i < len(at); i++ {
		switch at[i] {
		case "properties", "$defs", "definitions", "patternProperties":
			i++
			if i < len(at) {
				title.WriteString("." + at[i])
			}
		case "items", "prefixItems":
			title.WriteString("[]")
		}
	}
	if title.Len() == 0 {
		return "the schema"
	}
	return strings.TrimPrefix(title.String(), ".")
}

// locate finds a path in a handwritten schema. In a generated one, it finds the parameter that the path is in.
func locate(t *lint.Tool, at schemaPath, keys ...string) spec.Location {
	at = append(slices.Clip(at), keys...)
	if t.WrittenAt != nil {
		return t.WrittenAt(at...)
	}
	if i := slices.IndexFunc(t.Params, func(param spec.Param) bool { return len(at) > 1 && param.Name == at[1] }); i >= 0 {
		return t.Params[i].Location
	}
	return t.Location
}

// FirstKeyword returns the first of the keywords that a schema has, or "".
func FirstKeyword(schema spec.Object, keywords ...string) string {
	for _, keyword := range keywords {
		if schema.Get(keyword) != nil {
			return keyword
		}
	}
	return ""
}
