package callflow

import (
	"cmp"
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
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
	// Indirect marks a read by a library, from a copy of the environment, or in code that only starts a program.
	Indirect bool
	// Use is what the read itself shows of the variable's use. Finder.UseOf follows the value further.
	Use Use
	// Placeholder is a made-up value of the type that the code takes, or "" if that is not known.
	Placeholder string
	// Variable is nil unless a library makes the read.
	Variable *Variable
	Module   *python.Module
	At       syntax.Span

	// whole is the expression that gives the value of a URL or a secret, if its use is still to be examined.
	whole syntax.Expr
}

// IsSecret reports whether the variable's name or type makes it a secret.
func (r Read) IsSecret() bool {
	return spec.SecretName(r.Key) || r.Variable != nil && r.Variable.Secret
}

// AtStartUp gives the read of a needed variable as one in code that may not run.
func (r Read) AtStartUp() Read {
	r.Required, r.Indirect, r.Use, r.whole = false, true, Demanded, nil
	return r
}

func (r Read) mayGetPlaceholder() bool { return IsURLName(r.Key) || r.IsSecret() }

// paramRead is a read whose key is a parameter, as in def setting(name): os.environ[name]. It becomes a Read at each
// call of the function.
type paramRead struct {
	Read
	keyParam, fallbackParam string
}

// envReader finds the reads among the lookups of one Body, and adds them to a node.
type envReader struct {
	*Body
	finder *Finder
	into   *node
	// isImport is set for code that runs as its module is imported.
	isImport bool
	// passed is a parameter of the body's function that a caller gives the environment, or nil.
	passed *python.Parameter
	// tested holds the keys that were read safely so far. A later os.environ[key] is taken to be guarded by that.
	tested []python.Value
	// number is the argument of the latest int(...) or float(...).
	number syntax.Expr
}

func (f *Finder) addReads(into *node, body *Body) {
	_, isImport := into.value.(*python.Module)
	(&envReader{Body: body, finder: f, into: into, isImport: isImport}).findReads()
}

func (r *envReader) findReads() {
	for _, lookup := range r.lookups {
		if r.isImport && slices.ContainsFunc(r.lambdas, spans(lookup)) {
			continue
		}
		switch n := lookup.(type) {
		case *syntax.Call:
			r.call(n)
		case *syntax.Compare:
			r.lookup(n, n.Operands[1], false, n.Operands[0], nil)
		case *syntax.Subscript:
			if !slices.Contains(r.itemWrites, n) {
				r.lookup(n, n.Value, true, n.Index, nil)
			}
		case *syntax.ClassDef:
			if r.isImport {
				r.finder.addReads(r.into, bodyOf(r.Scope.Definition(n).(*python.Class).Body(), n.Body...))
			}
		}
	}
}

// lookup records a key's lookup in a mapping, if that is the environment or a copy.
func (r *envReader) lookup(whole, in syntax.Expr, raises bool, key, fallback syntax.Expr) {
	if m := r.mappingOf(in); m != unrelated {
		r.record(Read{Required: raises && m != merged, Indirect: m != itself}, whole, key, fallback)
	}
}

func (r *envReader) call(call *syntax.Call) {
	method, isMethod := call.Func.(*syntax.Attribute)
	if isMethod && (method.Attr == "get" || method.Attr == "setdefault") && r.mappingOf(method.Value) != unrelated {
		r.lookup(call, method.Value, false, call.Argument(0, "key"), call.Argument(1, "default"))
		return
	}
	if !isName(syntax.Root(call.Func)) {
		return
	}
	callee := r.Scope.EvalDotted(call.Func)
	function, _ := callee.(*python.Function)
	class, _ := callee.(*python.Class)
	r.noteCall(call, callee)
	r.followEnviron(call, callee)
	switch {
	case isMethod && slices.Contains(r.finder.configCalls, method.Attr), r.finder.isConfigCall(callee):
		r.record(Read{ByCall: true}, call, call.Argument(0, "key"), call.Argument(1, "default"))
	case callee == python.External("os.getenv"), callee == environ+".get", callee == environ+".setdefault":
		r.record(Read{}, call, call.Argument(0, "key"), call.Argument(1, "default"))
	case callee == python.External("builtins.int"), callee == python.External("builtins.float"):
		r.number = call.Argument(0, "x")
	case langChainHelper(callee) != "":
		r.langChainCall(call, langChainHelper(callee))
	case class != nil && hints.IsSettings(class):
		r.into.reads = append(r.into.reads, r.finder.settingsReads(class, r.Scope.Arguments(call))...)
	case function != nil && function.TopLevel():
		for _, read := range r.finder.scan(r.finder.nodeOf(function)).paramReads {
			r.record(read.Read, call, argumentFor(call, function, read.keyParam),
				argumentFor(call, function, read.fallbackParam))
		}
	}
}

// noteCall records the names that a search waits for: those of tools that are called, and of arguments.
func (r *envReader) noteCall(call *syntax.Call, callee python.Value) {
	f, n := r.finder, r.into
	if r.isImport {
		if _, isOutside := callee.(python.External); !isOutside {
			f.use(n, callee)
		}
		return
	}
	// A framework's tool object is called through a method, as in search.invoke(...).
	names := []string{syntax.LastName(call.Func), r.Scope.DefinedName(call.Func)}
	if method, ok := call.Func.(*syntax.Attribute); ok {
		names = append(names, syntax.LastName(method.Value))
	}
	for _, name := range names {
		if gate := f.toolCalls[name]; gate != nil {
			n.names = append(n.names, gate)
		}
	}
	for _, keyword := range call.Keywords {
		n.names = append(n.names, nameIn(f.keywords, keyword.Name))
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

// record completes a read from the code around it. The whole is the expression that gives the variable's value.
func (r *envReader) record(read Read, whole, keyExpr, defaultExpr syntax.Expr) {
	if keyExpr == nil {
		return
	}
	key, fallback := first(r.Scope.Eval(keyExpr)), r.Scope.Eval(defaultExpr)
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
	wasTested := slices.Contains(r.tested, key)
	if !read.Required {
		r.tested = append(r.tested, key)
	}
	read.Required = read.Required && !caught && !wasTested
	if whole == r.number && read.Required {
		read.Placeholder = "1"
	}

	if param, ok := key.(python.Parameter); ok && param.Function.TopLevel() {
		fallbackParam, _ := fallback.(python.Parameter)
		kind := read
		kind.Module, kind.At, kind.FallbackText = nil, syntax.Span{}, ""
		passed := paramRead{kind, param.Name, fallbackParam.Name}
		if !slices.Contains(r.into.paramReads, passed) {
			r.into.paramReads = append(r.into.paramReads, passed)
		}
		return
	}
	if read.Required && r.setsBefore(key, read.At) {
		return
	}
	read.Key, _ = key.(string)
	switch {
	case read.Required:
		read.Use = Demanded
	case read.Fallback:
		read.Use = Replaced
	case read.mayGetPlaceholder() && !wasTested:
		read.whole = whole
	}
	r.into.reads = append(r.into.reads, read)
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
		return item.Start < at.Start && r.mappingOf(item.Value) != unrelated && r.Scope.Eval(item.Index) == key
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
