package python

import (
	"strings"

	"toolkit/internal/python/syntax"
)

// bind records that a name gets a value from an offset on. Compute is called at most once, when the value is needed.
func (s *Scope) bind(name string, place placement, at int, compute func() Value) *binding {
	b := &binding{placement: place, at: at, compute: compute}
	if earlier := s.bindings[name]; earlier != nil {
		s.bindings[name] = append(earlier, b)
	} else {
		b.alone[0] = b
		s.bindings[name] = b.alone[:]
	}
	return b
}

// collect records, in source order, every binding that a block makes in this scope.
func (s *Scope) collect(block []syntax.Stmt, place placement) {
	for _, statement := range block {
		end := statement.Range().End
		switch n := statement.(type) {
		case *syntax.FunctionDef:
			s.bind(n.Name.ID, place, end, func() Value { return s.Definition(n) }).isDef = true
		case *syntax.ClassDef:
			s.bind(n.Name.ID, place, end, func() Value { return s.Definition(n) })
		case *syntax.Assign:
			for _, target := range n.Targets {
				s.bindTarget(target, n.Value, place, end)
			}
		case *syntax.AnnAssign:
			if n.Value != nil {
				s.bindTarget(n.Target, n.Value, place, end)
			}
		case *syntax.TypeAlias:
			s.bind(n.Name.ID, place, end, func() Value { return s.Eval(n.Value) }).isTypeAlias = true
		case *syntax.AugAssign:
			s.bindUpdate(n.Target, n.Op, place, end, func() Value { return s.Eval(n.Value) })
		case *syntax.ExprStmt:
			s.bindAppend(n, place)
		case *syntax.Delete:
			for _, target := range n.Targets {
				s.bindTarget(target, nil, place, end)
			}
		case *syntax.Import:
			s.bindImport(n, place)
		case *syntax.ImportFrom:
			s.bindImportFrom(n, place)
		default:
			s.collectCompound(statement, place)
		}
	}
}

func (s *Scope) collectCompound(statement syntax.Stmt, place placement) {
	branch := func(block []syntax.Stmt, inner placement) {
		if len(block) > 0 {
			inner.branch = blockSpan(block)
			s.collect(block, inner)
		}
	}
	switch n := statement.(type) {
	case *syntax.If:
		s.bindWalrus(n.Test, place)
		branch(n.Body, placement{inExcept: place.inExcept, inMainGuard: place.inMainGuard || IsMainGuard(n)})
		branch(n.Else, place)
	case *syntax.While:
		s.bindWalrus(n.Test, place)
		branch(n.Body, place)
		branch(n.Else, place)
	case *syntax.For:
		s.bindTarget(n.Target, nil, place, n.Iter.Range().End)
		branch(n.Body, place)
		branch(n.Else, place)
	case *syntax.With:
		for _, item := range n.Items {
			s.bindTarget(item.Target, nil, place, item.Context.Range().End)
		}
		s.collect(n.Body, place)
	case *syntax.Try:
		branch(n.Body, place)
		for _, handler := range n.Handlers {
			if handler.Name != "" {
				s.bind(handler.Name, placement{branch: handler.Span}, handler.Start, nil)
			}
			branch(handler.Body, placement{inExcept: true, inMainGuard: place.inMainGuard})
		}
		branch(n.Else, place)
		s.collect(n.Finally, place)
	case *syntax.Match:
		for _, c := range n.Cases {
			syntax.Walk(c.Pattern, func(node syntax.Node) bool {
				if pattern, ok := node.(*syntax.Pattern); ok && pattern.Name != "" {
					s.bind(pattern.Name, place, c.Pattern.End, nil)
				}
				return true
			})
			branch(c.Body, place)
		}
	}
}

func blockSpan(block []syntax.Stmt) syntax.Span {
	return syntax.Span{Start: block[0].Range().Start, End: block[len(block)-1].Range().End}
}

// IsMainGuard recognises if __name__ == "__main__", whose block an import does not run.
func IsMainGuard(node syntax.Node) bool {
	statement, ok := node.(*syntax.If)
	if !ok {
		return false
	}
	test, ok := statement.Test.(*syntax.Compare)
	if !ok || len(test.Ops) != 1 || test.Ops[0] != "==" {
		return false
	}
	for _, operand := range test.Operands {
		if text, ok := operand.(*syntax.Str); ok && text.Value == "__main__" {
			return true
		}
	}
	return false
}

func (s *Scope) bindWalrus(test syntax.Expr, place placement) {
	syntax.Walk(test, func(node syntax.Node) bool {
		named, ok := node.(*syntax.NamedExpr)
		if ok {
			s.bindTarget(named.Target, named.Value, place, named.End)
		}
		return !ok
	})
}

// bindTarget binds the names in an assignment's target. A nil value is an unknown one.
func (s *Scope) bindTarget(target, value syntax.Expr, place placement, at int) {
	var targets []syntax.Expr
	switch t := target.(type) {
	case *syntax.Name:
		s.bind(t.ID, place, at, func() Value { return s.Eval(value) })
	case *syntax.Attribute:
		if owner, ok := t.Value.(*syntax.Name); ok && t.Attr == "__doc__" {
			s.bind(owner.ID+docSuffix, place, at, func() Value { return s.Eval(value) })
		}
	case *syntax.Starred:
		s.bindTarget(t.Value, nil, place, at)
	case *syntax.Tuple:
		targets = t.Items
	case *syntax.List:
		targets = t.Items
	}
	values, _ := value.(*syntax.Tuple)
	for i, item := range targets {
		if values != nil && len(values.Items) == len(targets) {
			s.bindTarget(item, values.Items[i], place, at)
		} else {
			s.bindTarget(item, nil, place, at)
		}
	}
}

// bindUpdate binds the result of name += operand, or of another operator.
func (s *Scope) bindUpdate(target syntax.Expr, op string, place placement, at int, operand func() Value) {
	if name, ok := target.(*syntax.Name); ok {
		s.bind(name.ID, place, at, func() Value { return s.binary(s.Eval(name), op, operand(), name.Span) })
	}
}

// bindAppend reads items.append(x) and items.extend(xs) as items += ...
func (s *Scope) bindAppend(statement *syntax.ExprStmt, place placement) {
	call, method := methodCall(statement.Value)
	if method == nil || !isAppend(method) || len(call.Args) != 1 || s.bindings[syntax.LastName(method.Value)] == nil {
		return
	}
	s.bindUpdate(method.Value, "+", place, statement.End, func() Value {
		if method.Attr == "append" {
			return &List{[]Value{s.Eval(call.Args[0])}}
		}
		return s.Eval(call.Args[0])
	})
}

// isAppend recognises name.append and name.extend.
func isAppend(method *syntax.Attribute) bool {
	_, onName := method.Value.(*syntax.Name)
	return onName && (method.Attr == "append" || method.Attr == "extend")
}

// methodCall takes x.method(...) apart. The method is nil for any other expression.
func methodCall(expr syntax.Expr) (call *syntax.Call, method *syntax.Attribute) {
	call, ok := expr.(*syntax.Call)
	if ok {
		method, _ = call.Func.(*syntax.Attribute)
	}
	return call, method
}

// importedAs gives the name that an import binds, and what it binds it to. "import a.b" binds a.
func importedAs(alias *syntax.Alias) (name, target string) {
	if alias.As != "" {
		return alias.As, alias.Name
	}
	top, _, _ := strings.Cut(alias.Name, ".")
	return top, top
}

func (s *Scope) bindImport(statement *syntax.Import, place placement) {
	for _, alias := range statement.Names {
		name, module := importedAs(alias)
		s.bind(name, place, statement.End, func() Value { return s.Module.importModule(0, module) }).isImport = true
	}
}

func (s *Scope) bindImportFrom(statement *syntax.ImportFrom, place placement) {
	source := func() Value { return s.Module.importModule(statement.Level, statement.Module) }
	for _, alias := range statement.Names {
		if alias.Name == "*" {
			s.stars = append(s.stars, &binding{placement: place, at: statement.End, compute: source})
			continue
		}
		name, original := importedAs(alias)
		s.bind(name, place, statement.End, func() Value { return s.Module.importName(source(), original) }).isImport = true
	}
}
