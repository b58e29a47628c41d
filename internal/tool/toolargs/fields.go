package toolargs

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Field is a parameter, or a part of one that a flag such as --filter.lang names. Its Name has the dots, and its Schema
// is resolved.
type Field struct {
	spec.Param
	// path starts with the parameter's name. Each further step is a key, or an int for a position in a list.
	path []any
	// lookalike is the flag of a named field that this free key is close to, or "".
	lookalike string
}

// Help lists this many of a parameter's fields, the shallowest first. Deeper ones can still be given.
const maxListed = 40

func fieldOf(tool *spec.Tool, param spec.Param) Field {
	param.Schema = schematext.Resolve(tool.InputSchema, param.Schema)
	return Field{Param: param, path: []any{param.Name}}
}

// child has one schema for each alternative of f that has such a part.
func (f Field) child(tool *spec.Tool, step any, schemas []any) Field {
	schema, _ := schemas[0].(spec.Object)
	if len(schemas) > 1 {
		schema = spec.Object{{Key: "anyOf", Value: schemas}}
	}
	param := spec.Param{Name: fmt.Sprint(f.Name, ".", step), Schema: schematext.Resolve(tool.InputSchema, schema)}
	return Field{Param: param, path: append(slices.Clip(f.path), step)}
}

// properties lists the named fields of all of f's alternatives.
func (f Field) properties(tool *spec.Tool) (fields []Field) {
	var names []string
	schemas, requiredBy := map[string][]any{}, map[string]int{}
	alternatives := schematext.Alternatives(f.Schema)
	for _, alternative := range alternatives {
		properties, _ := alternative.Get("properties").(spec.Object)
		required := schematext.Required(alternative)
		for _, property := range properties {
			if schemas[property.Key] == nil {
				names = append(names, property.Key)
			}
			if !slices.ContainsFunc(schemas[property.Key], func(s any) bool { return reflect.DeepEqual(s, property.Value) }) {
				schemas[property.Key] = append(schemas[property.Key], property.Value)
			}
			if required[property.Key] {
				requiredBy[property.Key]++
			}
		}
	}
	for _, name := range names {
		field := f.child(tool, name, schemas[name])
		field.Required = requiredBy[name] == len(alternatives)
		fields = append(fields, field)
	}
	return fields
}

// item returns a position of a list or tuple, or nil if f is neither or is too short.
func (f Field) item(tool *spec.Tool, index int) *Field {
	var schemas []any
	for _, alternative := range schematext.Alternatives(f.Schema) {
		fixed, isTuple := alternative.Get("prefixItems").([]any)
		if !isTuple { // Before 2020, JSON Schema wrote a tuple in this way.
			fixed, isTuple = alternative.Get("items").([]any)
		}
		items, _ := alternative.Get("items").(spec.Object)
		if index < len(fixed) {
			schemas = append(schemas, fixed[index])
		} else if TypeOf(alternative) == "array" && (!isTuple || items != nil) {
			schemas = append(schemas, items)
		}
	}
	if schemas == nil {
		return nil
	}
	return new(f.child(tool, index, schemas))
}

// entry returns a key that the schema does not name, or nil if f takes no such key.
func (f Field) entry(tool *spec.Tool, key string) *Field {
	var schemas []any
	for _, alternative := range schematext.Alternatives(f.Schema) {
		if schema, isOpen := entrySchema(alternative, key); isOpen {
			schemas = append(schemas, schema)
		}
	}
	if schemas == nil {
		return nil
	}
	entry := f.child(tool, key, schemas)
	if nearest := f.nearestKey(tool, key); nearest != "" {
		entry.lookalike = schematext.FlagName(f.Param) + "." + nearest
	}
	return &entry
}

func (f Field) nearestKey(tool *spec.Tool, key string) string {
	var names []string
	for _, field := range f.properties(tool) {
		names = append(names, withDashes(field.key()))
	}
	return words.Nearest(withDashes(key), names)
}

// entrySchema takes an object that names its properties to have no others, unless it says so. A framework would drop a
// mistyped one without a word.
func entrySchema(schema spec.Object, key string) (_ spec.Object, isOpen bool) {
	if kind := TypeOf(schema); kind != "object" && kind != "" || schema.Get("enum") != nil {
		return nil, false
	}
	patterns, _ := schema.Get("patternProperties").(spec.Object)
	for _, pattern := range patterns {
		if matches, err := regexp.MatchString(pattern.Key, key); matches || err != nil {
			values, _ := pattern.Value.(spec.Object)
			return values, true
		}
	}
	others := schema.Get("additionalProperties")
	values, isTyped := others.(spec.Object)
	properties, _ := schema.Get("properties").(spec.Object)
	return values, isTyped || others == true || others == nil && len(properties) == 0
}

// findNamed returns the field whose name a flag starts with, and what follows the next dot. A name may have dots of its
// own, so the longest wins.
func findNamed(fields []Field, flag string) (found *Field, rest string, hasRest bool) {
	for end := len(flag); end >= 0; end = strings.LastIndexByte(flag[:end], '.') {
		name := flag[:end]
		for _, matches := range []func(own string) bool{
			func(own string) bool { return own == name },
			func(own string) bool { return withDashes(own) == withDashes(name) },
			func(own string) bool { return syntax.IsKeyword(name) && own == name+"_" },
		} {
			if i := slices.IndexFunc(fields, func(f Field) bool { return matches(f.key()) }); i >= 0 {
				rest, hasRest = strings.CutPrefix(flag[end:], ".")
				return &fields[i], rest, hasRest
			}
		}
	}
	return nil, "", false
}

func (f Field) key() string { return fmt.Sprint(f.path[len(f.path)-1]) }

// FindField returns what a flag names in full, given without its dashes. The field is nil if the flag does not start
// with a parameter's name, and the error tells of a part that the parameter lacks.
func FindField(tool *spec.Tool, flag string) (*Field, error) {
	var params []Field
	for _, param := range tool.Params {
		params = append(params, Field{Param: param, path: []any{param.Name}})
	}
	found, rest, hasRest := findNamed(params, flag)
	if found == nil {
		return nil, nil //nolint:nilnil // The flag may yet be toolkit's own, or short for a parameter.
	}
	field := fieldOf(tool, found.Param)
	if !hasRest {
		return &field, nil
	}
	return field.find(tool, rest)
}

// find follows a dotted path down from f.
func (f Field) find(tool *spec.Tool, path string) (*Field, error) {
	found, rest, hasRest := findNamed(f.properties(tool), path)
	if found == nil {
		var step string
		step, rest, hasRest = strings.Cut(path, ".")
		if step == "" {
			return nil, fmt.Errorf("%s. needs a name after the dot", schematext.FlagName(f.Param))
		}
		if index, err := strconv.ParseUint(step, 10, 31); err == nil {
			found = f.item(tool, int(index))
		}
		found = cmp.Or(found, f.entry(tool, step))
		// Where the values have no parts, the dots belong to the key, as in --labels.app.example.com.
		if whole := f.entry(tool, path); whole != nil && hasRest && (found == nil || !found.hasParts()) {
			return whole, nil
		}
	}
	if found == nil {
		return nil, f.unknownPart(tool, path)
	}
	if hasRest {
		return found.find(tool, rest)
	}
	return found, nil
}

func (f Field) hasParts() bool {
	return HasType(f.Schema, "object") || HasType(f.Schema, "array") || HasType(f.Schema, "")
}

func (f Field) unknownPart(tool *spec.Tool, path string) error {
	own := schematext.FlagName(f.Param)
	opening := fmt.Sprintf("unknown flag %s.%s; ", own, path)
	step, rest, hasRest := strings.Cut(path, ".")
	var flags []string
	for _, field := range f.properties(tool) {
		flags = append(flags, schematext.Flag(field.Param))
	}
	_, notANumber := strconv.Atoi(step)
	switch nearest := f.nearestKey(tool, step); {
	case nearest != "" && hasRest:
		return fmt.Errorf("%sdid you mean %s.%s.%s?", opening, own, nearest, rest)
	case nearest != "":
		return fmt.Errorf("%sdid you mean %s.%s?", opening, own, nearest)
	case flags != nil:
		return fmt.Errorf("%s%s has %s", opening, own, strings.Join(flags, ", "))
	case HasType(f.Schema, "array") && notANumber != nil:
		return fmt.Errorf("%s%s is a list, so give a position first, as in %[2]s.0.%s", opening, own, path)
	}
	return fmt.Errorf("%s%s has no such part, and must be %s", opening, own, schematext.Expected(f.Schema))
}

// Fields lists a parameter and then its parts, for help and completion. The first item stands for those of a list.
func Fields(tool *spec.Tool, param spec.Param) []Field { return fieldOf(tool, param).WithParts(tool) }

// WithParts lists f and then its parts, each followed by its own.
func (f Field) WithParts(tool *spec.Tool) []Field {
	type entry struct {
		Field
		// place orders the entries, and enclosing has the schemas around it, to end at one that contains itself.
		place     []int
		enclosing []string
	}
	entries := []entry{{Field: f}}
	for i := 0; i < len(entries) && len(entries) <= maxListed; i++ {
		parent := entries[i]
		parts := parent.properties(tool)
		if first := parent.item(tool, 0); first != nil {
			parts = append(parts, first.properties(tool)...)
		}
		var shape strings.Builder
		for _, part := range parts {
			shape.WriteString(part.key() + string(jsondata.Encode(part.Schema)))
		}
		if slices.Contains(parent.enclosing, shape.String()) {
			continue
		}
		enclosing := append(slices.Clip(parent.enclosing), shape.String())
		for position, part := range parts {
			entries = append(entries, entry{part, append(slices.Clip(parent.place), position), enclosing})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return slices.Compare(a.place, b.place) })
	var fields []Field
	for _, e := range entries {
		fields = append(fields, e.Field)
	}
	return fields
}

// AnyKey returns the part that stands for each entry of a dict, or nil if f is not declared as one.
func (f Field) AnyKey(tool *spec.Tool) *Field {
	if !HasType(f.Schema, "object") {
		return nil
	}
	return f.entry(tool, "KEY")
}
