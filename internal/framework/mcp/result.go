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
	returns := spelled{r.Entry.Scope, r.Entry.Def.Returns}
	if answer, mayAsk := besideQuestion(returns.value()); mayAsk {
		returns, hint = answer, answer.scope.Eval(answer.expr)
	}
	name, args := hints.Generic(r.Entry.Scope, hint)
	if name == "Annotated" && len(args) > 1 && !l.isFastMCP() && isType(args[0], "CallToolResult") {
		hint = args[1]
	}
	result := r.HintedResult(hint, hints.Style{
		ByAlias: !l.isFastMCP() || !l.AtLeast(fieldNamesSince), AsPydantic: true, TakesAnyClass: !l.isFastMCP(),
	})
	isUnknown := len(result.Schema) == 0 || hints.IsUnread(result.Schema) && result.Schema.Get("type") == nil
	if isUnknown || !l.ChecksResults() {
		return result
	}
	// FastMCP goes by the value's schema, and the SDK by how its hint is spelled.
	var isWrapped, isStructured bool
	if l.isFastMCP() {
		isWrapped, isStructured = result.Schema.Text("type") != "object", l.fastMCPStructures(returns, result.Schema)
	} else {
		isWrapped, isStructured = l.sdkWraps(returns, structured == true)
	}
	if isStructured {
		result.Schema = result.Schema.With(framework.WrappedKeyword, isWrapped)
	}
	return result
}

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
