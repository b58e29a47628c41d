package export

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

// models writes pydantic 2 classes for JSON Schema, for the frameworks that take nothing else. They stand for the JSON
// and not for the author's classes, which the bridge makes.
type models struct {
	plan *plan
	// known names the class or alias of each schema that has one.
	known map[string]string
	// open holds the classes that are being written. isRecursive is set once a hint has named one.
	open        []string
	isRecursive bool
	// isStrict is for a framework whose model must send every field, and can send no dict and no untyped value.
	// hasStandIns is set once a hint stands in for one of those.
	isStrict, hasStandIns bool
	// root is the schema of the tool at hand, and written holds its definitions so far.
	root    spec.Object
	written strings.Builder
}

// fieldKeywords are Field's names for the limits of JSON Schema.
var fieldKeywords = [][2]string{
	{"minimum", "ge"}, {"exclusiveMinimum", "gt"}, {"maximum", "le"}, {"exclusiveMaximum", "lt"},
	{"multipleOf", "multiple_of"}, {"minLength", "min_length"}, {"maxLength", "max_length"},
	{"minItems", "min_length"}, {"maxItems", "max_length"},
}

var scalarHints = map[string]string{
	"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None",
	"string date": "datetime.date", "string date-time": "datetime.datetime", "string time": "datetime.time",
	"string uuid": "uuid.UUID",
}

// field is a property of an object, as a field of a class or a parameter of a function.
type field struct {
	// key is its name in JSON.
	key, name  string
	hint       string
	details    group
	isOptional bool
	// fallback is its default. With isLeftOut it is optional and has none.
	fallback  any
	isLeftOut bool
}

// fieldName is the key if pydantic takes that, and else a name for which the key is the alias.
func fieldName(key string, taken namespace, siblings spec.Object) string {
	isPlain := isModuleName(key) && !strings.Contains(key, ".") && 'a' <= key[0] && key[0] <= 'z' &&
		!strings.HasPrefix(key, "model_") && !strings.ContainsFunc(key, func(r rune) bool { return r > 'z' })
	if isPlain && !taken[key] {
		return key
	}
	for {
		name := taken.claim("field_" + snakeCase(key, "value"))
		if _, isSibling := siblings.Lookup(name); !isSibling {
			return name
		}
	}
}

// fieldNames has those that a field cannot have: pydantic's own, and the names in hints.
func fieldNames() namespace {
	return namespaceOf(`bool datetime dict float int json l list str uuid
		construct copy fields from_orm parse_file parse_obj parse_raw schema schema_json self update_forward_refs validate`)
}

func (m *models) fields(object spec.Object) (fields []field) {
	taken, required := fieldNames(), schematext.Required(object)
	for _, property := range propertiesOf(object) {
		schema, _ := property.Value.(spec.Object)
		f := field{
			key: property.Key, name: fieldName(property.Key, taken, propertiesOf(object)), isOptional: !required[property.Key],
			details: callOf("Field"), fallback: schema.Get("default"),
		}
		if f.name != f.key {
			f.details = f.details.with("alias", f.key)
		}
		if description := schema.Text("description"); description != "" {
			f.details = f.details.with("description", description)
		}
		f.details = withLimits(f.details, schema)
		f.hint = m.hint(schema, f.key)
		_, hasDefault := schema.Lookup("default")
		f.isLeftOut = f.isOptional && !hasDefault && !m.isStrict
		if f.isOptional && (schematext.DefaultsToNull(schema) || m.isStrict) {
			f.hint = orNone(f.hint)
		}
		fields = append(fields, f)
	}
	return fields
}

func orNone(hint string) string {
	if hint == "Any" || hint == "None" || strings.HasSuffix(hint, " | None") {
		return hint
	}
	return hint + " | None"
}

func withLimits(call group, schema spec.Object) group {
	for _, pair := range fieldKeywords {
		if limit := schema.Get(pair[0]); limit != nil {
			call = call.with(pair[1], limit)
		}
	}
	// pydantic, like Go, refuses a pattern that looks ahead. The bridge checks those.
	if pattern := schema.Text("pattern"); pattern != "" {
		if _, err := regexp.Compile(pattern); err != nil {
			return call.with("json_schema_extra", spec.Object{}.With("pattern", pattern))
		}
		return call.with("pattern", pattern)
	}
	return call
}

// class writes an object's class, unless an earlier one has the same fields, and returns its name.
func (m *models) class(object spec.Object, wanted string) string {
	key := string(jsondata.Encode([]any{object.Get("properties"), object.Get("required"), allowsMore(object)}))
	if strings.Contains(key, `"$ref"`) {
		key += string(jsondata.Encode(m.root.Get("$defs")))
	}
	if name := m.known[key]; name != "" {
		m.isRecursive = m.isRecursive || slices.Contains(m.open, name)
		return name
	}
	name := m.plan.names.claim(wanted)
	m.known[key], m.open = name, append(m.open, name)
	base := "BaseModel"
	if m.isStrict {
		base = "Arguments"
	}
	m.written.WriteString(classText(name, baseFor(object, base), m.fields(object)))
	m.open = m.open[:len(m.open)-1]
	return name
}

func allowsMore(object spec.Object) bool { return object.Get("additionalProperties") == true }

// baseFor keeps pydantic from dropping the further keys that an object allows.
func baseFor(object spec.Object, base string) string {
	if allowsMore(object) {
		return base + `, extra="allow"`
	}
	return base
}

func classText(name, base string, fields []field) string {
	var lines []string
	for _, f := range fields {
		lines = append(lines, f.inClass())
	}
	return "\n\nclass " + name + "(" + base + "):\n" + cmp.Or(strings.Join(lines, "\n"), oneIndent+"pass") + "\n"
}

func (f field) inClass() string {
	if f.isLeftOut {
		f.details = f.details.with("default_factory", code("_left_out"))
	} else if f.isOptional {
		f.details.items = append([]item{{"default=", f.fallback}}, f.details.items...)
	}
	if len(f.details.items) == 0 {
		return oneIndent + f.name + ": " + f.hint
	}
	return layOut(1, f.name+": "+f.hint+" = ", f.details, "")
}

// hint leaves out the schema's own description and limits. The key is that of the field that it is in.
func (m *models) hint(schema spec.Object, key string) string {
	if reference := schema.Text("$ref"); reference != "" {
		found, _ := schematext.Target(m.root, reference)
		object, _ := found.(spec.Object)
		return m.class(object, camelCase(key, "value"))
	}
	if members, isUnion := schema.Get("anyOf").([]any); isUnion {
		return m.union(members, key)
	}
	if choices, hasChoices := schema.Get("enum").([]any); hasChoices && len(choices) > 0 {
		return m.short(subscript("Literal", choices...), key)
	}
	switch kind := schema.Text("type"); {
	case kind == "array" && schema.Get("prefixItems") != nil:
		places, _ := schema.Get("prefixItems").([]any)
		return m.short(subscript("list", code(m.union(places, key))), key)
	case kind == "array":
		return m.short(subscript("list", code(m.inner(schema.Get("items"), key+" item"))), key)
	case m.isStrict && isOpenObject(schema):
		m.hasStandIns = true
		return "JsonText"
	case m.isStrict && isUntyped(schema):
		m.hasStandIns = true
		return "AnyValue"
	case isOpenObject(schema):
		return m.short(subscript("dict", code("str"), code(m.inner(schema.Get("additionalProperties"), key+" value"))), key)
	case kind == "object":
		return m.class(schema, camelCase(key, "value"))
	default:
		return cmp.Or(scalarHints[kind+" "+schema.Text("format")], scalarHints[kind], "Any")
	}
}

// inner is the hint of an item or of a union's member, with its description and limits.
func (m *models) inner(value any, key string) string {
	schema, _ := value.(spec.Object)
	hint, details := m.hint(schema, key), withLimits(callOf("Field"), schema)
	if description := schema.Text("description"); description != "" {
		details = details.with("description", description)
	}
	if len(details.items) == 0 {
		return hint
	}
	return m.short(subscript("Annotated", code(hint), details), key)
}

func (m *models) union(members []any, key string) string {
	var names []string
	isNullable := false
	for _, member := range members {
		if name := m.inner(member, key); name == "None" {
			isNullable = true
		} else if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	joined := cmp.Or(strings.Join(names, " | "), "None")
	if len(names) > 1 {
		joined = m.short(union(names), key)
	}
	if isNullable {
		return orNone(joined)
	}
	return joined
}

// short gives a long hint a name, so that the field's line stays readable.
func (m *models) short(hint any, key string) string {
	const longest = 48
	text := flat(hint)
	isOpen := func(class string) bool { return strings.Contains(text, class) }
	if len(text) <= longest || m.isRecursive && slices.ContainsFunc(m.open, isOpen) {
		return text
	}
	if m.known[text] == "" {
		m.known[text] = m.plan.names.claim(camelCase(key, "value"))
		m.written.WriteString("\n\n" + layOut(0, m.known[text]+" = ", hint, "") + "\n")
	}
	return m.known[text]
}

// flush returns the definitions that a tool's input has added.
func (m *models) flush() string {
	defer m.written.Reset()
	return m.written.String()
}
