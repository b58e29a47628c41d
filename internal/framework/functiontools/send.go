package functiontools

import (
	"cmp"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// Pydantic describes a framework that has pydantic 2 write the schema. Its Send method suits Spec.Send.
type Pydantic struct {
	// Fields edit the model that the framework builds, before pydantic writes it.
	Fields []FieldEdit
	// References is set if classes stay under $defs. Otherwise they are written in place.
	References bool
	// Transforms edit the schema afterwards, in order. They also apply to a schema that is written by hand.
	Transforms []Transform
}

type (
	// FieldEdit changes a copy of a tool's input. The types of its fields are shared with the original.
	FieldEdit func(*Reading, *hints.Record)
	// Transform returns a changed schema.
	Transform func(*Reading, spec.Object) spec.Object
)

// Send gives the tool as the model gets it.
func (p Pydantic) Send(r *Reading) framework.Sent {
	sent := framework.Sent{Name: r.ModelName, Description: r.Description, Schema: r.InputSchema}
	if r.Dumped != nil {
		sent.Schema = r.Dumped
	} else if r.Input != nil {
		model := *r.Input
		model.Fields = slices.Clone(model.Fields)
		for _, edit := range p.Fields {
			edit(r, &model)
		}
		writer := &hints.Pydantic{References: p.References}
		sent.Schema = writer.Root(&model)
		sent.Unresolved = writer.Unresolved
	}
	for _, transform := range p.Transforms {
		sent.Schema = transform(r, sent.Schema)
	}
	return sent
}

// DescribeFromProse describes each field that has no Field(description=...) by the bare text in its Annotated, or else
// by the docstring. It is a FieldEdit.
func DescribeFromProse(r *Reading, model *hints.Record) {
	for i, field := range model.Fields {
		if field.Description == "" && field.Type.Description == "" {
			model.Fields[i].Description = cmp.Or(field.Type.Prose, r.Parsed.Params[cmp.Or(field.Aliased, field.Name)])
		}
	}
}
