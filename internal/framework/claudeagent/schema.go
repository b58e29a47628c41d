package claudeagent

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

// Input is what the SDK makes of an input_schema that is not JSON Schema: a dict of types, or a class.
type Input struct {
	Schema spec.Object
	Losses []Loss
	// Version is the project's version of the SDK.
	Version pydeps.Pin
	hints.Budget

	// isBasic is set for a version that knows only str, int, float and bool.
	isBasic bool
	fields  []hints.Field
	// param and open are the parameter and the classes that are being written.
	param string
	open  []*hints.Record
}

// Loss is something that the author wrote and the model is not sent.
type Loss struct {
	Kind LossKind
	// Param is "" if all parameters are lost.
	Param string
	// ByVersion is set if a newer SDK would send it.
	ByVersion bool
	// Choices are those of a LostChoices.
	Choices []any
}

// LossKind words a Loss for show.
type LossKind string

// The kinds of loss.
const (
	LostParameters  LossKind = "every parameter"
	LostType        LossKind = "its type, which becomes string"
	LostChoices     LossKind = "its choices"
	LostDescription LossKind = "its description"
	LostNone        LossKind = "that it may be None"
)

// FullVersion is the first release that converts lists, dicts, unions, TypedDict and Annotated.
const FullVersion = "0.1.52"

// IsJSONSchema applies the SDK's test. Any other dict is taken for one of types.
func IsJSONSchema(given python.Value) bool {
	dict, ok := given.(*python.Dict)
	if !ok {
		return false
	}
	_, hasType := dict.Get("type").(string)
	return hasType && slices.Contains(dict.Keys, "properties")
}

// Convert converts a tool's input_schema. It returns nil for JSON Schema, and for what the source does not show.
func Convert(source *framework.Source, tool framework.Tool) *Input {
	module := source.Project.Module(tool.File)
	given, reader := tool.Options.Named.Get("input_schema"), new(hints.Reader)
	in := &Input{Version: source.Pin(packageOf(tool.Tool), module)}
	in.isBasic = !in.Version.AtLeast("0.1.51") || tool.Recipe.Text("module") == formerHome
	// The one release between has only a part of the change.
	in.Unresolved = !in.isBasic && !in.Version.AtLeast(FullVersion)
	if IsJSONSchema(given) {
		return nil
	}
	if dict, ok := given.(*python.Dict); ok {
		required := []any{}
		for i, key := range dict.Keys {
			hint := readHint(reader, module.Scope(), dict.Values[i])
			in.fields = append(in.fields, hints.Field{Name: python.Str(key), Type: hint, Required: true})
			required = append(required, python.Str(key))
		}
		in.Schema = in.object(in.fields).With("required", required)
		return in
	}
	if list, ok := given.(*python.List); ok {
		if len(list.Items) > 0 {
			in.Losses = []Loss{{Kind: LostParameters}}
		}
		in.Schema = framework.NoParameters()
		return in
	}
	class := reader.Type(module.Scope(), given)
	if class.Kind == hints.Unknown {
		return nil
	}
	if class.Record != nil {
		in.fields = class.Record.Fields
	}
	if isTypedDict(class) && !in.isBasic {
		in.Schema = in.typedDict(class.Record)
		return in
	}
	if len(in.fields) > 0 {
		in.Losses = []Loss{{Kind: LostParameters, ByVersion: isTypedDict(class)}}
	}
	in.Schema = framework.NoParameters()
	return in
}

// readHint reads a value in a dict of types. Authors also write JSON Schema, prose and tuples there. These become a
// type with what they were meant to say, and a Name that the SDK does not know.
func readHint(reader *hints.Reader, scope *python.Scope, value python.Value) *hints.Type {
	meant := &hints.Type{Kind: hints.Scalar, JSON: "string"}
	switch v := value.(type) {
	case string:
		if slices.Contains(strings.Fields("integer number boolean array object int float bool list dict"), v) {
			meant.JSON = v
		} else if strings.Contains(v, " ") {
			meant.Description = v
		}
	case *python.Dict:
		meant.Description, meant.JSON = python.Str(v.Get("description")), "object"
		if slices.ContainsFunc(v.Keys, func(key python.Value) bool { return key == "type" || key == "enum" }) {
			meant.JSON = cmp.Or(readHint(reader, scope, v.Get("type")).JSON, "string")
		}
		choices, _ := reader.Data(v.Get("enum"))
		meant.Choices, _ = choices.([]any)
	case *python.List:
		meant.JSON = "array"
		if len(v.Items) > 1 { // As in (int, "The number of nights.")
			meant.JSON = readHint(reader, scope, v.Items[0]).JSON
			meant.Description = readHint(reader, scope, v.Items[1]).Description
		}
	default:
		return reader.Type(scope, value)
	}
	return meant
}

func isTypedDict(t *hints.Type) bool {
	return t.Record != nil && (t.Record.Class == nil || t.Record.Class.Inherits("typing.TypedDict"))
}

func (in *Input) object(fields []hints.Field) spec.Object {
	properties, outer := spec.Object{}, in.param
	for _, field := range fields {
		in.param = cmp.Or(outer, field.Name)
		if _, nullable := field.Type.Members(); nullable && outer == "" && field.Required {
			in.lose(Loss{Kind: LostNone})
		}
		properties = append(properties, spec.Member{Key: field.Name, Value: in.write(field.Type)})
	}
	in.param = outer
	return hints.Typed("object").With("properties", properties)
}

func (in *Input) typedDict(record *hints.Record) spec.Object {
	if slices.Contains(in.open, record) { // The SDK recurses without end.
		in.Unresolved = true
		return hints.Typed("object")
	}
	in.open = append(in.open, record)
	schema := in.object(record.Fields)
	in.open = in.open[:len(in.open)-1]
	in.Unresolved = in.Unresolved || record.Incomplete
	var required []any
	for _, field := range record.Fields {
		if field.Required {
			required = append(required, field.Name)
		}
	}
	if required == nil {
		return schema
	}
	slices.SortFunc(required, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
	return schema.With("required", required)
}

func (in *Input) write(t *hints.Type) spec.Object {
	if t.Description != "" || t.Prose != "" && in.isBasic {
		in.lose(Loss{Kind: LostDescription, ByVersion: t.Prose != ""})
	}
	if in.isBasic {
		return in.basic(t)
	}
	in.Unresolved = in.Unresolved || t.DescriptionUnknown
	return hints.Described(in.shape(t), t.Prose)
}

func (in *Input) shape(t *hints.Type) spec.Object {
	members, _ := t.Members()
	switch {
	case t.Kind == hints.Opaque || !in.Admits(&hints.Type{Kind: t.Kind}):
	case t.Kind == hints.Union && len(members) == 1:
		return in.write(members[0])
	case t.Kind == hints.Union:
		return spec.Object{}.With("anyOf", hints.Schemas(members, in.write))
	case isList(t) && len(t.Args) > 0:
		return hints.Typed("array").With("items", in.write(t.Args[0]))
	case isList(t):
		return hints.Typed("array")
	case isDict(t):
		return hints.Typed("object")
	case isTypedDict(t):
		return in.typedDict(t.Record)
	case isScalar(t):
		return hints.Typed(t.JSON)
	}
	return in.text(t, false)
}

func (in *Input) basic(t *hints.Type) spec.Object {
	isAnnotated := t.Prose != "" || t.Description != "" || t.DescriptionUnknown || len(t.Limits) > 0
	if isScalar(t) && !isAnnotated {
		return hints.Typed(t.JSON)
	}
	in.Unresolved = in.Unresolved || t.Kind == hints.Unknown && t.Name == ""
	if members, _ := t.Members(); len(members) == 1 {
		t = members[0]
	}
	return in.text(t, isScalar(t) || isList(t) || isDict(t) || isTypedDict(t))
}

// text is what the SDK sends for each type that it does not know.
func (in *Input) text(t *hints.Type, byVersion bool) spec.Object {
	switch {
	case t.Kind == hints.Unknown || t.Kind == hints.Any || t.Kind == hints.Null || t.Kind == hints.Union:
	case cmp.Or(t.JSON, hints.ChoiceType(t.Choices)) != "string":
		in.lose(Loss{Kind: LostType, ByVersion: byVersion})
	case len(t.Choices) > 0:
		in.lose(Loss{Kind: LostChoices, Choices: t.Choices})
	}
	return hints.Typed("string")
}

func (in *Input) lose(loss Loss) {
	loss.Param = in.param
	if !in.Loses(loss.Param, loss.Kind) {
		in.Losses = append(in.Losses, loss)
	}
}

// Loses reports whether a parameter has a loss of this kind.
func (in *Input) Loses(param string, kind LossKind) bool {
	return slices.ContainsFunc(in.Losses, func(loss Loss) bool { return loss.Param == param && loss.Kind == kind })
}

func (in *Input) dropped() (lines []string) {
	for _, loss := range in.Losses {
		lines = append(lines, strings.TrimPrefix(loss.Param+": "+string(loss.Kind), ": "))
	}
	return lines
}

func (in *Input) field(name string) hints.Field {
	if i := slices.IndexFunc(in.fields, func(field hints.Field) bool { return field.Name == name }); i >= 0 {
		return in.fields[i]
	}
	return hints.Field{}
}

func isScalar(t *hints.Type) bool {
	return t.Kind == hints.Scalar && slices.Contains([]string{"str", "int", "float", "bool"}, t.Name)
}

func isList(t *hints.Type) bool { return t.Kind == hints.Array && strings.EqualFold(t.Name, "list") }

func isDict(t *hints.Type) bool { return t.Kind == hints.Mapping && strings.EqualFold(t.Name, "dict") }
