package mcp

import (
	"cmp"
	"reflect"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/interp"
	"toolkit/spec"
)

// result reads what a server takes a tool's output schema from.
func (l *Library) result(r *functiontools.Reading) framework.Result {
	written, isWritten := r.Use.Get(-1, "output_schema")
	structured := r.Use.Option("structured_output")
	_, isFlag := structured.(bool)
	switch {
	case written == python.None{} || written == false || structured == false:
		return framework.Result{}
	case isWritten:
		return framework.SchemaResult(written)
	case r.Use.Wrapped:
		return framework.UnreadResult("its function is wrapped")
	case r.Use.Open || structured != nil && !isFlag:
		return framework.UnreadResult("the options that it is registered with are computed")
	}
	hint := r.ReturnHint()
	if hint == nil || l.isFastMCP() && hint == (python.None{}) {
		return framework.Result{}
	}
	name, args := hints.Generic(r.Entry.Scope, hint)
	if name == "Annotated" && len(args) > 1 && !l.isFastMCP() && isType(args[0], "CallToolResult") {
		hint = args[1]
	}
	result := r.HintedResult(hint, hints.Style{
		ByAlias: !l.isFastMCP() || !l.AtLeast(fieldNamesSince), AsPydantic: true, TakesAnyClass: !l.isFastMCP(),
	})
	if len(result.Schema) > 0 && !hints.IsUnread(result.Schema) && l.ChecksResults() {
		result.Schema = result.Schema.With(framework.WrappedKeyword, l.wraps(r.Entry.Scope, hint, result.Schema))
	}
	return result
}

// wraps reports whether a value is sent as {"result": value}. FastMCP goes by its schema, and the SDK by how its hint
// is spelled.
func (l *Library) wraps(scope *python.Scope, hint python.Value, schema spec.Object) bool {
	isObject := schema.Text("type") == "object"
	if l.isFastMCP() {
		return !isObject
	}
	name, args := hints.Generic(scope, hint)
	if name == "Annotated" && len(args) > 0 {
		hint = args[0]
		name, args = hints.Generic(scope, hint)
	}
	if class, isClass := hint.(*python.Class); isClass && class.Inherits("pydantic.RootModel") {
		return false
	}
	hasTextKeys := len(args) == 2 && python.Is(args[0], "builtins.str")
	switch name {
	case "":
		return !isObject
	case "dict":
		return len(args) > 0 && !hasTextKeys
	case "Dict":
		return !hasTextKeys || l.Module == SDK1.Module || !l.AtLeast(typingDictSince)
	}
	return name != "pydantic.RootModel"
}

// typingDictSince is the release from which the SDK takes typing.Dict as it takes dict.
const typingDictSince = "2.4"

// fieldNamesSince is the release from which FastMCP writes a model's aliases only if the model's config says so.
const fieldNamesSince = "4"

// readResult reads the outputSchema of a low-level server's tool.
func (p *program) readResult(l *listed) framework.Result {
	read := func(o *interp.Object) framework.Result {
		given := cmp.Or(p.Field(o, "outputSchema"), p.Field(o, "output_schema"))
		if !isGiven(given) && !o.Open {
			return framework.Result{Schema: spec.Object{}}
		}
		return framework.WrittenResult(p.constant(given, 0, new(maxSchemaValues)))
	}
	result := read(l.Object)
	for _, other := range l.others {
		if !reflect.DeepEqual(read(other), result) {
			return framework.UnreadResult("its output schema is chosen as the code runs")
		}
	}
	return result
}
