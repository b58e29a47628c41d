package framework

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Result is what a tool says that it returns.
type Result struct {
	// Schema is that of the value as JSON. It is empty if nothing is declared. What could not be read is marked with
	// hints.External or hints.Unresolved.
	Schema spec.Object
	// IsWritten is set if the schema is the author's or a server's own, and was not made from a hint.
	IsWritten bool
	// MayDiffer is set if a call may give something else, as when a decorator returns in the function's place.
	MayDiffer bool
}

// UnreadResult is a result that only running the code would tell.
func UnreadResult(why string) Result {
	return Result{Schema: spec.Object{{Key: hints.Unresolved, Value: why}}}
}

// WrittenResult reads a schema that the author wrote as a dict.
func WrittenResult(value python.Value) Result {
	data, known := new(hints.Reader).Data(value)
	if schema, isObject := data.(spec.Object); known && isObject {
		return Result{Schema: schema, IsWritten: true}
	}
	return UnreadResult("its output schema is computed")
}

// Result reads what the tool declares. Like all reading of Python, it is not safe in parallel.
func (t *Tool) Result() Result {
	if t.ReadResult != nil {
		return t.ReadResult()
	}
	return t.HintedResult(t.ReturnHint(), hints.Style{})
}

// ResultSchema is JSON Schema that the tool's result passes, or nil if nothing is known of that. A part that cannot be
// read allows any value.
func (t *Tool) ResultSchema() spec.Object {
	result := t.Result()
	schema := result.Schema
	if !result.IsWritten {
		schema = hints.Loosen(schema).Without(WrappedKeyword)
	}
	if result.MayDiffer || len(schema.Without("description")) == 0 {
		return nil
	}
	return schema
}

// WrappedKeyword is in the schema of a hint if a server sends the value as structured content. It is true if that is
// {"result": value}.
const WrappedKeyword = "x-wrapped"

// ReturnHint gives the hint of what a call of the tool gives once it is awaited, or nil.
func (t *Tool) ReturnHint() python.Value {
	if t.Entry == nil || t.Dispatched || t.Entry.Def.Returns == nil || yields(t.Entry) {
		return nil
	}
	scope := t.Entry.Scope
	hint := scope.Eval(t.Entry.Def.Returns)
	if name, args := hints.Generic(scope, hint); (name == "Awaitable" || name == "Coroutine") && len(args) > 0 {
		hint = args[len(args)-1]
	}
	if hint == nil {
		return python.Opaque{Scope: scope, Expr: t.Entry.Def.Returns}
	}
	return hint
}

// HintedResult reads a hint of the tool's function, which may be nil.
func (t *Tool) HintedResult(hint python.Value, style hints.Style) Result {
	if hint == nil || hints.Holds(t.Entry.Scope, hint, isEnvelope) {
		return Result{}
	}
	if FindWrappers(t.Entry, t.Decorator).Replaced {
		return UnreadResult("a decorator replaces its function")
	}
	reader := hints.Results{Style: style}
	return Result{Schema: reader.Schema(t.Entry.Scope, hint), MayDiffer: t.mayReplaceResult()}
}

// StatedResult reads a type or a schema that an option states. If that is nil, it reads the return hint.
func (t *Tool) StatedResult(stated python.Value) Result {
	hint := t.ReturnHint()
	if stated == nil || stated == hint {
		return t.HintedResult(hint, hints.Style{})
	}
	result := SchemaResult(stated)
	if _, isSchema := stated.(*python.Dict); !isSchema && t.Entry != nil {
		if typed := new(hints.Results).Schema(t.Entry.Scope, stated); len(typed) != 1 || !hints.IsUnread(typed) {
			result = Result{Schema: typed}
		}
	}
	// The function's own value need not be of that type yet.
	result.MayDiffer = true
	return result
}

// SchemaResult reads a schema that is a dict, or Model.model_json_schema().
func SchemaResult(value python.Value) Result {
	if _, call, scope := python.CallOf(value); call != nil && call.Keyword("by_alias") == nil {
		if method, ok := call.Func.(*syntax.Attribute); ok && method.Attr == "model_json_schema" {
			reader := hints.Results{Style: hints.Style{ByAlias: true, AsPydantic: true}}
			return Result{Schema: reader.Schema(scope, scope.Eval(method.Value))}
		}
	}
	return WrittenResult(value)
}

// Field gives an attribute of a tool that is an object. It is nil if there is none, and Opaque if it is not known.
func (t *Tool) Field(name string) python.Value {
	if t.Object == nil || !t.Object.Attribute(name).IsSet() {
		return nil
	}
	attribute := t.Object.Attribute(name)
	if attribute.Value == nil || attribute.Uncertain {
		return python.Opaque{}
	}
	return attribute.Value
}

// isEnvelope recognises the frameworks' own types, which carry a result or stand for one and say nothing of its shape.
func isEnvelope(value python.Value) bool {
	isTheirs := NamedLike("mcp.*", "mcp_types.*", "fastmcp.*", "langchain*", "langgraph.*", "agents.*", "pydantic_ai.*",
		"llama_index.*", "strands.*", "smolagents.*", "crewai.*", "google.adk.*", "google.genai.*", "app.tool.*")
	class, inTree := value.(*python.Class)
	return isTheirs(value) || inTree && slices.ContainsFunc(class.Ancestry(), func(ancestor python.Value) bool {
		return isTheirs(ancestor) || python.Is(ancestor, "app.tool.base.ToolResult")
	})
}

func yields(function *python.Function) (found bool) {
	syntax.WalkAll(function.Def.Body, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.FunctionDef, *syntax.Lambda:
			return false
		case *syntax.Yield:
			found = true
		}
		return !found
	})
	return found
}

// mayReplaceResult reports whether a decorator below the framework's may return something of its own, such as an
// error's text.
func (t *Tool) mayReplaceResult() bool {
	scope := t.Entry.Scope
	for _, written := range slices.Backward(t.Entry.Def.Decorators) {
		if written == t.Decorator {
			break
		}
		if imported := ImportedRoot(scope.Eval(Uncalled(written))); imported != "" && IsTransparent(imported) {
			continue
		}
		decorators := decoratorsBehind(scope, written)
		if len(decorators) == 0 || slices.ContainsFunc(decorators, changesResult) {
			return true
		}
	}
	return false
}

// changesResult is false for a decorator that returns the function, or a wrapper that returns only what that gives.
func changesResult(decorator *python.Function) bool {
	isOwnResult := func(value python.Value) bool {
		if opaque, ok := value.(python.Opaque); ok {
			if awaited, ok := opaque.Expr.(*syntax.Await); ok {
				value = opaque.Scope.Eval(awaited.Value)
			}
		}
		callee, _, _ := python.CallOf(value)
		return isDecorated(callee, decorator)
	}
	return slices.ContainsFunc(ReturnedValues(decorator), func(returned python.Value) bool {
		wrapper, isWrapper := lambdaAsDef(returned).(*python.Function)
		if !isWrapper {
			return !isDecorated(returned, decorator)
		}
		values := ReturnedValues(wrapper)
		// A handler that does not raise again makes the wrapper return None.
		return len(values) == 0 || slices.ContainsFunc(values, func(v python.Value) bool { return !isOwnResult(v) }) ||
			ContainsNode(wrapper.Def.Body, python.GoesOn)
	})
}
