package callflow

import (
	"cmp"
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Read is one place that reads an environment variable or a framework's config key.
type Read struct {
	// Key is empty when the name is computed.
	Key string
	// Required marks a read that raises when the variable is unset.
	Required bool
	// Fallback marks a read that supplies its own value, which is FallbackText if that is a known string.
	Fallback     bool
	FallbackText string
	// ByCall marks a read through a framework's own lookup, as opposed to the environment.
	ByCall bool
	Module *python.Module
	At     syntax.Span
}

// paramRead is a read whose key is a parameter, as in def setting(name): os.environ[name]. It becomes a Read at each
// call of the function.
type paramRead struct {
	Read
	keyParam, fallbackParam string
}

const environ = python.External("os.environ")

// envReader finds the reads among the lookups of one Body, and adds them to a node.
type envReader struct {
	*Body
	finder *Finder
	into   *node
	// tested holds the keys that were read safely so far. A later os.environ[key] is taken to be guarded by that.
	tested []python.Value
}

func (f *Finder) addReads(into *node, body *Body) {
	r := envReader{Body: body, finder: f, into: into}
	_, isImport := into.value.(*python.Module)
	for _, lookup := range body.lookups {
		switch n := lookup.(type) {
		case *syntax.Call:
			r.call(n)
		case *syntax.Compare:
			if r.isEnviron(n.Operands[1]) {
				r.record(Read{}, n.Operands[0], nil)
			}
		case *syntax.Subscript:
			if r.isEnviron(n.Value) && !slices.Contains(body.itemWrites, n) {
				r.record(Read{Required: true}, n.Index, nil)
			}
		case *syntax.ClassDef:
			if isImport {
				f.addReads(into, bodyOf(body.Scope.Definition(n).(*python.Class).Body(), n.Body...))
			}
		}
	}
}

func (r *envReader) isEnviron(expr syntax.Expr) bool {
	if isName(syntax.Root(expr)) {
		return r.Scope.EvalDotted(expr) == environ
	}
	return r.Scope.Eval(expr) == environ
}

func (r *envReader) call(call *syntax.Call) {
	if !isName(syntax.Root(call.Func)) {
		return
	}
	method, isMethod := call.Func.(*syntax.Attribute)
	callee := r.Scope.EvalDotted(call.Func)
	function, _ := callee.(*python.Function)
	switch {
	case isMethod && slices.Contains(r.finder.configCalls, method.Attr), r.finder.isConfigCall(callee):
		r.record(Read{ByCall: true}, call.Argument(0, "key"), call.Argument(1, "default"))
	case callee == python.External("os.getenv"), callee == environ+".get", callee == environ+".setdefault":
		r.record(Read{}, call.Argument(0, "key"), call.Argument(1, "default"))
	case function != nil && function.TopLevel():
		for _, read := range r.finder.scan(r.finder.nodeOf(function)).paramReads {
			r.record(read.Read, argumentFor(call, function, read.keyParam), argumentFor(call, function, read.fallbackParam))
		}
	}
}

// argumentFor returns what a call passes for a parameter of the function, or nil.
func argumentFor(call *syntax.Call, function *python.Function, param string) syntax.Expr {
	position := slices.IndexFunc(function.Def.Params, func(p *syntax.Param) bool { return p.Name == param })
	if position < 0 {
		return nil
	}
	return call.Argument(position, param)
}

// record completes a read from the code around it.
func (r *envReader) record(read Read, keyExpr, defaultExpr syntax.Expr) {
	if keyExpr == nil {
		return
	}
	key, fallback := r.Scope.Eval(keyExpr), r.Scope.Eval(defaultExpr)
	read.Module, read.At = r.Module(), keyExpr.Range()
	caught, recovered := r.keyErrorHandling(read.At)
	alternative := r.orAlternative(read.At)
	_, isComputed := fallback.(python.Opaque)
	// "or" does not help a read that raises.
	read.Fallback = read.Fallback || isUsable(fallback) || isComputed || recovered ||
		alternative != nil && (!read.Required || caught)
	defaultText, _ := fallback.(string)
	alternativeText, _ := alternative.(string)
	read.FallbackText = cmp.Or(defaultText, alternativeText)
	if !read.Required {
		r.tested = append(r.tested, key)
	}
	read.Required = read.Required && !caught && !slices.Contains(r.tested, key)

	if param, ok := key.(python.Parameter); ok && param.Function.TopLevel() {
		fallbackParam, _ := fallback.(python.Parameter)
		kind := Read{Required: read.Required, Fallback: read.Fallback, ByCall: read.ByCall}
		passed := paramRead{kind, param.Name, fallbackParam.Name}
		if !slices.Contains(r.into.paramReads, passed) {
			r.into.paramReads = append(r.into.paramReads, passed)
		}
		return
	}
	if !read.Required || !r.setsBefore(key, read.At) {
		read.Key, _ = key.(string)
		r.into.reads = append(r.into.reads, read)
	}
}

// keyErrorHandling reports whether a KeyError at a place is caught, and whether the code then goes on. A handler that
// returns does not count as going on, since it is as likely to return an error message as a value.
func (r *envReader) keyErrorHandling(at syntax.Span) (caught, recovered bool) {
	for _, try := range r.tries {
		for _, handler := range try.Handlers {
			protected := syntax.Span{Start: try.Start, End: try.Handlers[0].Start}
			if !protected.Contains(at) || r.Scope.Eval(handler.Type) != python.External("builtins.KeyError") {
				continue
			}
			switch handler.Body[len(handler.Body)-1].(type) {
			case *syntax.Raise:
			case *syntax.Return:
				caught = true
			default:
				return true, true
			}
		}
	}
	return caught, false
}

// orAlternative returns the constant in the innermost "... or CONSTANT" around a place, or nil.
func (r *envReader) orAlternative(at syntax.Span) python.Value {
	for _, or := range slices.Backward(r.ors) {
		last := or.Values[len(or.Values)-1]
		if or.Start > at.Start || at.End > last.Range().Start {
			continue
		}
		if value := r.Scope.Eval(last); isUsable(value) {
			return value
		}
	}
	return nil
}

// setsBefore reports whether the code writes a variable itself, before a place.
func (r *envReader) setsBefore(key python.Value, at syntax.Span) bool {
	return slices.ContainsFunc(r.itemWrites, func(item *syntax.Subscript) bool {
		return item.Start < at.Start && r.isEnviron(item.Value) && r.Scope.Eval(item.Index) == key
	})
}

// isUsable tells a real fallback from None, "" and what is not known.
func isUsable(value python.Value) bool {
	switch value.(type) {
	case string, int64, float64, bool:
		return value != ""
	}
	return false
}
