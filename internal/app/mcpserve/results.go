package mcpserve

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"toolkit/internal/app/offer"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

// resultType is what a tool's return hint promises its clients.
type resultType struct {
	schema json.RawMessage
	// isWrapped marks a value that goes in {"result": ...}, since structured content is an object.
	isWrapped bool
	validator func() *jsonschema.Resolved
}

// resultTypeOf is nil for a tool that declares no more than text, or nothing.
func resultTypeOf(o *offer.Offer) *resultType {
	schema := o.Source.ResultSchema()
	if kind := schema.Get("type"); schema == nil || kind == "null" || kind == "string" && schema.Get("enum") == nil {
		return nil
	}
	t := &resultType{isWrapped: schema.Get("type") != "object"}
	if t.isWrapped {
		definitions := schema.Get("$defs")
		schema = spec.Object{}.With("type", "object").
			With("properties", spec.Object{}.With("result", schema.Without("$defs"))).With("required", []any{"result"})
		if definitions != nil {
			schema = schema.With("$defs", definitions)
		}
	}
	t.schema = jsondata.Encode(schema)
	t.validator = sync.OnceValue(func() *jsonschema.Resolved {
		var parsed jsonschema.Schema
		if json.Unmarshal(t.schema, &parsed) != nil {
			return nil
		}
		resolved, _ := parsed.Resolve(nil)
		return resolved
	})
	return t
}

// structure gives a returned value as structured content. Clients refuse one that does not fit, so that is an error.
func (t *resultType) structure(output json.RawMessage) (json.RawMessage, error) {
	if t.isWrapped {
		output = slices.Concat([]byte(`{"result":`), output, []byte("}"))
	}
	var value any
	if validator := t.validator(); validator != nil && json.Unmarshal(output, &value) == nil {
		return output, validator.Validate(value)
	}
	return output, nil
}
