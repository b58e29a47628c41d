package smolagents

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// JSONTypes are those of the types that smolagents allows which JSON Schema has too.
var JSONTypes = []string{"string", "boolean", "integer", "number", "array", "object", "null"}

// readInputs reads a class's inputs as JSON Schema, which lacks some of smolagents' types.
func readInputs(r *functiontools.Reading) {
	attribute := r.Object.Attribute("inputs")
	inputs, known := writtenInputs(r)
	schema := parameters(inputs, func(input spec.Object) spec.Object {
		if name := input.Text("type"); name != "" && !slices.Contains(JSONTypes, name) {
			return input.Without("type")
		}
		return input
	})
	r.MarkUnsettled("input_schema", attribute, known)
	r.SetSchema(schema, r.Location)
	locate := framework.DictKeyLocator(attribute.Scope, attribute.At)
	// The path starts with "properties", which is the dict itself.
	r.SetWritten(func(path ...string) spec.Location { return locate(path[min(1, len(path)):]...) })
	r.DescribeParam = `give %s a "description" in inputs`
}

func writtenInputs(r *functiontools.Reading) (inputs spec.Object, known bool) {
	data, known := new(hints.Reader).Data(r.Object.Attribute("inputs").Value)
	inputs, isDict := data.(spec.Object)
	return inputs, known && isDict
}

// parameters makes a schema of a tool's inputs, each of which is edited. What is not nullable is required.
func parameters(inputs spec.Object, edit func(spec.Object) spec.Object) spec.Object {
	properties, required := spec.Object{}, []any{}
	for _, member := range inputs {
		input, _ := member.Value.(spec.Object)
		if nullable := input.Get("nullable"); nullable == nil || nullable == false {
			required = append(required, member.Key)
		}
		properties = properties.With(member.Key, edit(input))
	}
	return hints.Typed("object").With("properties", properties).With("required", required)
}

// send gives a tool as a ToolCallingAgent's model gets it.
func send(r *functiontools.Reading) framework.Sent {
	read := functionInputs
	if r.Object != nil {
		read = writtenInputs
	}
	inputs, known := read(r)
	return framework.Sent{
		Name: r.ModelName, Description: r.Description, Schema: parameters(inputs, simplify), Unresolved: !known,
	}
}

// simplify makes "any" a string, and anyOf a list of types. It does not look further in, as smolagents does not.
func simplify(input spec.Object) spec.Object {
	typeOf := func(schema spec.Object) any {
		if schema.Text("type") == "any" {
			return "string"
		}
		return schema.Get("type")
	}
	members, isUnion := input.Get("anyOf").([]any)
	if !isUnion {
		return input.With("type", typeOf(input))
	}
	var types []any
	for _, member := range members {
		alternative, _ := member.(spec.Object)
		if alternative.Text("type") == "null" {
			input = input.With("nullable", true)
			continue
		}
		types = append(types, typeOf(alternative))
		if choices, has := alternative.Lookup("enum"); has {
			input = input.With("enum", choices)
		}
	}
	return input.Without("anyOf").With("type", oneOrList(types))
}

func oneOrList(types []any) any {
	if len(types) == 1 {
		return types[0]
	}
	return types
}

// functionInputs makes the inputs as @tool does. A starred parameter is one more, and no default is kept.
func functionInputs(r *functiontools.Reading) (inputs spec.Object, known bool) {
	var writer hintWriter
	params := r.Entry.Def.Params
	if r.Use.Bound && !r.Entry.Decorated("builtins.staticmethod") {
		params = params[min(1, len(params)):]
	}
	for _, param := range params {
		input := writer.schema(Hint(r.Entry, param.Annotation))
		if param.Default != nil {
			input = input.With("nullable", true)
		}
		description, choices, _ := CutChoices(r.Parsed.Params[param.Name])
		if choices != nil {
			input = input.With("enum", choices)
		}
		inputs = inputs.With(param.Name, input.With("description", description))
	}
	return inputs, !writer.Unresolved
}
