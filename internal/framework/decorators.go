package framework

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// transparent lists the packages and names whose decorators keep a function's name, docstring and parameters. They
// retry, limit, cache, trace or check its calls.
var transparent = strings.Fields(`tenacity backoff retry retrying stamina ratelimit pybreaker circuitbreaker
	cachetools cachier diskcache joblib async_lru aiocache streamlit.cache_data streamlit.cache_resource
	opentelemetry openinference phoenix langfuse langsmith traceloop logfire weave mlflow opik braintrust lmnr agentops
	ddtrace sentry_sdk newrelic prometheus_client loguru
	beartype typeguard pydantic.validate_call pydantic.validate_arguments deprecated
	asgiref django.db.transaction torch.no_grad torch.inference_mode`)

// IsTransparent reports whether a decorator from outside the tree is known to leave a function's interface as it is.
func IsTransparent(dotted python.External) bool {
	top, _, _ := strings.Cut(string(dotted), ".")
	return top == "builtins" || python.IsStandardModule(top) || slices.ContainsFunc(transparent, func(name string) bool {
		return top == name || strings.HasPrefix(string(dotted)+".", name+".")
	})
}

// ImportedRoot gives the name outside the tree that a value comes from, through calls, attributes, base classes
// and what helpers return. For tracer.span("x"), where tracer = trace.get_tracer(), it is
// "opentelemetry.trace.get_tracer". It may be "".
func ImportedRoot(value python.Value) python.External {
	for range syntax.MaxNesting {
		switch v := value.(type) {
		case python.External:
			return v
		case *python.Class:
			return importedBase(v)
		case *python.Function:
			returned := ReturnedValues(v)
			if len(returned) == 0 {
				return ""
			}
			value = returned[0]
		case python.Opaque:
			value = v.Scope.Eval(operand(v.Expr))
		default:
			return ""
		}
	}
	return ""
}

// importedBase gives a class's first ancestor from a package, or "".
func importedBase(class *python.Class) python.External {
	for _, ancestor := range class.Ancestry() {
		if dotted, isExternal := ancestor.(python.External); isExternal && !IsTransparent(dotted) {
			return dotted
		}
	}
	return ""
}

// operand gives what an expression calls, indexes, awaits or takes an attribute of, or nil.
func operand(expr syntax.Expr) syntax.Expr {
	switch n := expr.(type) {
	case *syntax.Call:
		return n.Func
	case *syntax.Attribute:
		return n.Value
	case *syntax.Subscript:
		return n.Value
	case *syntax.Await:
		return n.Value
	}
	return nil
}

// UnknownDecorator returns a decorator above a function that is not known to keep its name, docstring and parameters.
// It returns nil if there is none.
func UnknownDecorator(function *python.Function) syntax.Expr {
	return decoratorCheck{}.unknownOn(function)
}

// decoratorCheck holds the values that have been looked into, so that recursion ends.
type decoratorCheck map[python.Value]bool

func (c decoratorCheck) unknownOn(function *python.Function) syntax.Expr {
	for _, decorator := range function.Def.Decorators {
		if !c.keepsAs(function.Scope, Uncalled(decorator)) {
			return decorator
		}
	}
	return nil
}

// keepsAs also follows a name that has a stand-in for when its import fails.
func (c decoratorCheck) keepsAs(scope *python.Scope, expr syntax.Expr) bool {
	value := scope.Eval(expr)
	if name, isName := expr.(*syntax.Name); isName && value == nil {
		return c.keepsAll(scope.Candidates(name))
	}
	return c.keeps(value)
}

func (c decoratorCheck) keepsAll(values []python.Value) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(value python.Value) bool { return !c.keeps(value) })
}

// keeps judges a decorator, a factory of one, or what either returns. Every path must end in the function that was
// given, or in a wrapper that takes on its signature.
func (c decoratorCheck) keeps(value python.Value) bool {
	if c[value] {
		return true
	}
	c[value] = true
	if callee, call, scope := python.CallOf(value); call != nil {
		_, callsDecorated := callee.(python.Parameter)
		// A builtin such as str() gives something other than a function.
		return !callsDecorated && !NeverAwaits(callee) && c.keepsAs(scope, call.Func)
	}
	if function, _ := Callable(lambdaAsDef(value)); function != nil {
		return c.keepsIn(function)
	}
	switch v := value.(type) {
	case python.Parameter:
		return true
	case *python.Class:
		constructor, _ := v.Lookup("__init__")
		if function, ok := constructor.(*python.Function); ok && usesWraps(function) {
			return true
		}
		call, _ := v.Lookup("__call__")
		return c.keeps(call)
	}
	root := ImportedRoot(value)
	return root != "" && IsTransparent(root)
}

func (c decoratorCheck) keepsIn(function *python.Function) bool {
	if maySetSignature(function) {
		return false
	}
	// These make a decorator that keeps signatures out of a function of another shape.
	makers := []python.External{
		"wrapt.decorator", "decorator.decorator", "contextlib.contextmanager", "contextlib.asynccontextmanager",
	}
	if slices.ContainsFunc(makers, function.Decorated) {
		return true
	}
	if c.unknownOn(function) != nil {
		return false
	}
	outer, isInner := function.Scope.Owner().(*python.Function)
	isWrapper := isInner && usesWraps(outer) && !usesWraps(function)
	return isWrapper || c.keepsAll(ReturnedValues(function))
}

// MarkUnknownDecorator marks what a decorator that is not known may have changed, and says why.
func (t *Tool) MarkUnknownDecorator() {
	t.markRelabelled()
	decorator := UnknownDecorator(t.Entry)
	if decorator == nil {
		return
	}
	site := &Site{Module: t.Entry.Scope.Module}
	t.Remarkf("%s is under @%s, which may change what a model is sent; it is read as a plain function",
		t.Name, site.Text(Uncalled(decorator)))
	t.MarkInputUnknown()
	if t.Wrappers.Replaced {
		return // serve would ask the wrapper for what is unresolved, and get a name such as "wrapper".
	}
	for _, other := range t.Entry.Def.Decorators {
		if mayTakeText(t.Entry.Scope, other) && !(decoratorCheck{}).keepsAs(t.Entry.Scope, Uncalled(other)) {
			t.MarkUnresolved("name")
			t.MarkUnresolved("description")
		}
	}
}

// RemarkOnLibraryDecorators names each decorator below the framework's own that is from a package and is not known.
// Nearly all keep a function's signature, so nothing is marked as unresolved.
func (s *Source) RemarkOnLibraryDecorators(t *Tool) {
	scope := t.Entry.Scope
	for _, decorator := range slices.Backward(t.Entry.Def.Decorators) {
		if decorator == t.Decorator {
			return
		}
		applied, isImported := scope.Eval(Uncalled(decorator)).(python.External)
		if !isImported || IsTransparent(applied) {
			continue
		}
		message := "@" + string(applied) + " is taken to keep a tool's name and parameters; --load asks the framework"
		t.Remark(message)
		if !slices.ContainsFunc(s.Remarks, func(said Remark) bool { return said.Message == message }) {
			s.Remarks = append(s.Remarks, Remark{Location: Locate(scope.Module, decorator.Range()), Message: message})
		}
	}
}

// mayTakeText reports whether a decorator is given something that could be another name or description.
func mayTakeText(scope *python.Scope, decorator syntax.Expr) bool {
	call, isCall := decorator.(*syntax.Call)
	if !isCall {
		return false
	}
	isText := func(argument syntax.Expr) bool {
		switch scope.Eval(argument).(type) {
		case bool, int64, float64, python.None:
			return false
		}
		return true
	}
	return slices.ContainsFunc(call.Args, isText) ||
		slices.ContainsFunc(call.Keywords, func(keyword *syntax.Keyword) bool { return isText(keyword.Value) })
}

// MarkInputUnknown records that a model may be sent other parameters than those of the signature.
func (t *Tool) MarkInputUnknown() {
	t.MarkUnresolved("input_schema")
	t.Input = nil
	for i := range t.Params {
		t.Params[i].DescriptionUnknown = true
	}
}
