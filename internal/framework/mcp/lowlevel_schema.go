package mcp

import (
	"cmp"
	"reflect"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/interp"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// modelSchema is what a pydantic model's model_json_schema() gave.
type modelSchema struct {
	record *hints.Record
	schema spec.Object
}

// schemaOf follows model_json_schema(). It returns nil if the class is not known to be a model.
func (p *program) schemaOf(class *python.Class, arguments interp.Arguments) interp.Value {
	record := new(hints.Reader).Model(class.Scope, class)
	if record == nil {
		return nil
	}
	writer := &hints.Pydantic{References: true}
	schema := hints.Described(writer.Root(record), record.Doc).With("title", record.Name)
	if !p.library.pydantic.AtLeast("2.11") {
		schema = removeOpenMappings(nil, schema)
	}
	dict := p.valueOf(schema).(*interp.Collection)
	changesSchema := func(item interp.Item) bool {
		return item.Value != map[interp.Value]interp.Value{"by_alias": true, "mode": "validation"}[item.Key]
	}
	if writer.Unresolved || arguments.Open || len(arguments.Positional) > 0 ||
		slices.ContainsFunc(arguments.Named, changesSchema) {
		dict.Open = new(p.At)
	}
	p.schemas[dict] = modelSchema{record, schema}
	return dict
}

// valueOf converts JSON's types to the machine's.
func (p *program) valueOf(data any) interp.Value {
	switch d := data.(type) {
	case nil:
		return python.None{}
	case int:
		return int64(d)
	case []any:
		var values []interp.Value
		for _, item := range d {
			values = append(values, p.valueOf(item))
		}
		return p.List(values...)
	case spec.Object:
		var items []interp.Item
		for _, member := range d {
			items = append(items, interp.Item{Key: member.Key, Value: p.valueOf(member.Value)})
		}
		return p.Dict(items...)
	case string, int64, float64, bool:
		return data
	}
	return p.Unknown()
}

// maxSchemaValues bounds a schema that holds itself, or one part many times over.
const maxSchemaValues = 100_000

// constant converts a value for hints.Reader.Data, to which nil is what is not known.
func (p *program) constant(value interp.Value, depth int, budget *int) python.Value {
	c, isCollection := value.(*interp.Collection)
	*budget--
	if !isCollection {
		return value
	}
	if *budget < 0 || depth > syntax.MaxNesting {
		return nil
	}
	dict := &python.Dict{}
	for _, item := range p.Items(c) {
		if len(item.When) > 0 {
			item.Value = nil
		}
		dict.Keys = append(dict.Keys, interp.Plain(item.Key))
		dict.Values = append(dict.Values, p.constant(item.Value, depth+1, budget))
	}
	if c.Open != nil {
		dict.Keys, dict.Values = append(dict.Keys, nil), append(dict.Values, nil)
	}
	if c.IsDict() {
		return dict
	}
	return &python.List{Items: dict.Values}
}

// readSchema gives a tool its input, and returns the schema as the server sends it.
func (p *program) readSchema(tool *framework.Tool, o *interp.Object, library *Library) spec.Object {
	keyword, other := "inputSchema", "input_schema"
	if library == LowLevel2 {
		keyword, other = other, keyword
	}
	given := cmp.Or(p.Field(o, keyword), p.Field(o, other))
	tool.SetWrittenSchema(p.constant(given, 0, new(maxSchemaValues)), tool.Location)
	sent := tool.InputSchema
	dict, _ := given.(*interp.Collection)
	if model, ok := p.schemas[dict]; ok && reflect.DeepEqual(sent, model.schema) {
		tool.WrittenAt = nil
		tool.SetInput(model.record, false)
		tool.DescribeParam = `give the field %s a Field(description="...")`
		return sent
	}
	tool.SetWritten(p.keyLocator(dict, tool.Location))
	tool.DescribeParam = `give %s a "description" in the ` + keyword
	return sent
}

// keyLocator locates the nested keys of a dict. For a path that cannot be followed to its end, it gives the last place
// on it.
func (p *program) keyLocator(root *interp.Collection, start spec.Location) func(path ...string) spec.Location {
	if root != nil {
		if _, isDisplay := root.Written.Node.(*syntax.Dict); isDisplay {
			start = locate(root.Written)
		}
	}
	return func(path ...string) spec.Location {
		dict, place := root, interp.Place{}
		for i := 0; dict != nil && i < len(path); i++ {
			items := p.Items(dict)
			j := slices.IndexFunc(items, func(item interp.Item) bool { return item.Key == path[i] })
			if j < 0 {
				break
			}
			dict, _ = items[j].Value.(*interp.Collection)
			place = cmp.Or(items[j].KeyAt, place)
		}
		if place.Node == nil {
			return start
		}
		return locate(place)
	}
}
