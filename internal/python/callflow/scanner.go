package callflow

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// scanner fills one unit from its syntax.
type scanner struct {
	finder *Finder
	*unit
	scope    *python.Scope
	onImport bool
	// caught holds the try blocks that survive a KeyError; defaulted, the code whose result has a stand-in.
	caught, defaulted []syntax.Span
	// assigned holds the keys that the code sets itself.
	assigned []python.Value
	// tested holds the keys that the code looks for before it indexes them.
	tested []python.Value
	// written holds the os.environ[...] that are assigned or deleted.
	written []syntax.Expr

	lastRoot      *syntax.Name
	lastRootValue python.Value
	// lastOr is what comes before the "or" of the latest fallback.
	lastOr      syntax.Span
	lastOrValue python.Value
}

func (s *scanner) block(body []syntax.Stmt) { syntax.WalkAll(body, s.visit) }

func (s *scanner) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.FunctionDef:
		s.finder.use(s.unit, s.scope.Definition(n))
		return false
	case *syntax.ClassDef:
		class := s.scope.Definition(n).(*python.Class)
		if s.onImport {
			(&scanner{finder: s.finder, unit: s.unit, scope: class.Body(), onImport: true}).block(n.Body)
		} else {
			s.finder.use(s.unit, class)
		}
		return false
	case *syntax.If:
		return !python.IsMainGuard(n)
	case *syntax.Try:
		s.noteHandlers(n)
	case *syntax.Assign:
		s.noteWrites(n.Targets)
	case *syntax.Delete:
		s.noteWrites(n.Targets)
	case *syntax.BoolOp:
		if last := n.Values[len(n.Values)-1]; n.Op == "or" && isValue(s.scope.Eval(last)) {
			s.defaulted = append(s.defaulted, syntax.Span{Start: n.Start, End: last.Range().Start})
			s.lastOr, s.lastOrValue = s.defaulted[len(s.defaulted)-1], s.scope.Eval(last)
		}
	case *syntax.Compare:
		if len(n.Ops) == 1 && (n.Ops[0] == "in" || n.Ops[0] == "not in") && s.isEnviron(n.Operands[1]) {
			s.record(n.Operands[0], Read{}, nil)
		}
	case *syntax.Subscript:
		if s.isEnviron(n.Value) && !slices.Contains(s.written, syntax.Expr(n)) {
			s.record(n.Index, Read{Required: true}, nil)
		}
	case *syntax.Call:
		s.call(n)
	case *syntax.Attribute:
		s.attributes = append(s.attributes, s.finder.attribute(n.Attr))
		s.useDefinedElsewhere(n)
	case *syntax.Name:
		s.useDefinedElsewhere(n)
	}
	return true
}

const environ = python.External("os.environ")

// rootOf gives the a of a or a.b.c, and nil for anything else.
func rootOf(expr syntax.Expr) *syntax.Name {
	for range 8 {
		attribute, ok := expr.(*syntax.Attribute)
		if !ok {
			break
		}
		expr = attribute.Value
	}
	root, _ := expr.(*syntax.Name)
	return root
}

// evalDotted evaluates a or a.b.c, whose parts are visited one after another, so it remembers a.
// It gives nil for the attributes of what cannot be seen into, such as self.
func (s *scanner) evalDotted(expr syntax.Expr, root *syntax.Name) python.Value {
	if root != s.lastRoot {
		s.lastRoot, s.lastRootValue = root, s.scope.Eval(root)
	}
	if _, isRoot := expr.(*syntax.Name); isRoot {
		return s.lastRootValue
	}
	switch s.lastRootValue.(type) {
	case nil, python.Parameter, python.Opaque, *python.List, *python.Dict:
		return nil
	}
	return s.scope.Eval(expr)
}

func (s *scanner) isEnviron(expr syntax.Expr) bool {
	if root := rootOf(expr); root != nil {
		return s.evalDotted(expr, root) == environ
	}
	return s.scope.Eval(expr) == environ
}

func (s *scanner) useDefinedElsewhere(expr syntax.Expr) {
	// Only module.name can stand for code; this also keeps long call chains from being re-read.
	root := rootOf(expr)
	if s.onImport || root == nil {
		return
	}
	value := s.evalDotted(expr, root)
	opaque, ok := value.(python.Opaque)
	if !ok || opaque.Expr != expr && (opaque.Scope != s.scope || s.scope == s.scope.Module.Scope()) {
		s.finder.use(s.unit, value)
	}
}

func (s *scanner) noteWrites(targets []syntax.Expr) {
	for _, target := range targets {
		if several, ok := target.(*syntax.Tuple); ok {
			s.noteWrites(several.Items)
		} else if item, ok := target.(*syntax.Subscript); ok && s.isEnviron(item.Value) {
			s.written, s.assigned = append(s.written, target), append(s.assigned, s.scope.Eval(item.Index))
		}
	}
}

func (s *scanner) noteHandlers(try *syntax.Try) {
	for _, handler := range try.Handlers {
		if s.scope.Eval(handler.Type) != python.External("builtins.KeyError") {
			continue
		}
		body := syntax.Span{Start: try.Start, End: try.Handlers[0].Start}
		switch handler.Body[len(handler.Body)-1].(type) {
		case *syntax.Raise:
		case *syntax.Return: // as likely an error message as a value
			s.caught = append(s.caught, body)
		default:
			s.caught, s.defaulted = append(s.caught, body), append(s.defaulted, body)
		}
	}
}

// isValue tells a real fallback from None, "" and what cannot be known.
func isValue(value python.Value) bool {
	switch value.(type) {
	case string, int64, float64, bool:
		return value != ""
	}
	return false
}

func (s *scanner) call(call *syntax.Call) {
	root := rootOf(call.Func)
	if root == nil {
		return
	}
	method, _ := call.Func.(*syntax.Attribute)
	var callee python.Value
	byMethod := method != nil && slices.Contains(s.finder.configCalls, method.Attr)
	if !byMethod {
		callee = s.evalDotted(call.Func, root)
	}
	if byMethod || s.finder.isConfigCall(callee) {
		s.record(call.Argument(0, "key"), Read{ByCall: true}, call.Argument(1, "default"))
		return
	}
	switch callee := callee.(type) {
	case python.External:
		if callee == "os.getenv" || callee == environ+".get" || callee == environ+".setdefault" {
			s.record(call.Argument(0, "key"), Read{}, call.Argument(1, "default"))
		}
	case *python.Function:
		argument := func(name string) syntax.Expr {
			i := slices.IndexFunc(callee.Def.Params, func(p *syntax.Param) bool { return p.Name == name })
			if i < 0 {
				return nil
			}
			return call.Argument(i, name)
		}
		if callee.TopLevel() {
			for _, h := range s.finder.unit(callee).helpers {
				s.record(argument(h.keyParam), h.Read, argument(h.fallbackParam))
			}
		}
	}
}

func (s *scanner) record(keyExpr syntax.Expr, read Read, fallbackExpr syntax.Expr) {
	if keyExpr == nil {
		return
	}
	key, fallback := s.scope.Eval(keyExpr), s.scope.Eval(fallbackExpr)
	read.Module, read.At = s.scope.Module, keyExpr.Range()
	within := func(spans []syntax.Span) bool {
		return slices.ContainsFunc(spans, func(span syntax.Span) bool { return span.Contains(read.At) })
	}
	passedIn, _ := fallback.(python.Parameter)
	_, computed := fallback.(python.Opaque)
	read.Fallback = read.Fallback || isValue(fallback) || computed ||
		within(s.defaulted) && (!read.Required || within(s.caught))
	read.FallbackText, _ = fallback.(string)
	if read.FallbackText == "" && s.lastOr.Contains(read.At) {
		read.FallbackText, _ = s.lastOrValue.(string)
	}
	if !read.Required {
		s.tested = append(s.tested, key)
	}
	read.Required = read.Required && !within(s.caught) && !slices.Contains(s.tested, key)
	if param, ok := key.(python.Parameter); ok && param.Function.TopLevel() {
		h := (helper{Read{Required: read.Required, Fallback: read.Fallback, ByCall: read.ByCall}, param.Name, passedIn.Name})
		if !slices.Contains(s.helpers, h) {
			s.helpers = append(s.helpers, h)
		}
	} else if read.Key, _ = key.(string); !read.Required || !slices.Contains(s.assigned, key) {
		s.reads = append(s.reads, read)
	}
}
