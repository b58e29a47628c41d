package syntax

import "sort"

// Walk visits node and, while visit returns true, the nodes under it.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	// One switch over concrete types compiles to a jump table; a case for an interface would not.
	switch n := node.(type) {
	case *FString:
		walkExprs(n.Parts, visit)
	case *FormattedValue:
		walkExpr(n.Value, visit)
		if n.Spec != nil {
			Walk(n.Spec, visit)
		}
	case *Attribute:
		walkExpr(n.Value, visit)
	case *Subscript:
		walkExpr(n.Value, visit)
		walkExpr(n.Index, visit)
	case *Slice:
		walkExpr(n.Lower, visit)
		walkExpr(n.Upper, visit)
		walkExpr(n.Step, visit)
	case *Call:
		walkExpr(n.Func, visit)
		walkExprs(n.Args, visit)
		WalkAll(n.Keywords, visit)
	case *BinOp:
		walkExpr(n.Left, visit)
		walkExpr(n.Right, visit)
	case *UnaryOp:
		walkExpr(n.Operand, visit)
	case *BoolOp:
		walkExprs(n.Values, visit)
	case *Compare:
		walkExprs(n.Operands, visit)
	case *IfExp:
		walkExpr(n.Body, visit)
		walkExpr(n.Test, visit)
		walkExpr(n.Else, visit)
	case *Lambda:
		WalkAll(n.Params, visit)
		walkExpr(n.Body, visit)
	case *NamedExpr:
		walkExpr(n.Target, visit)
		walkExpr(n.Value, visit)
	case *Await:
		walkExpr(n.Value, visit)
	case *Yield:
		walkExpr(n.Value, visit)
	case *Starred:
		walkExpr(n.Value, visit)
	case *List:
		walkExprs(n.Items, visit)
	case *Tuple:
		walkExprs(n.Items, visit)
	case *Set:
		walkExprs(n.Items, visit)
	case *Dict:
		for i, key := range n.Keys {
			walkExpr(key, visit)
			walkExpr(n.Values[i], visit)
		}
	case *Comprehension:
		walkExpr(n.Key, visit)
		walkExpr(n.Item, visit)
		for _, clause := range n.Clauses {
			walkExpr(clause.Target, visit)
			walkExpr(clause.Iter, visit)
			walkExprs(clause.Ifs, visit)
		}
	case *FunctionDef:
		walkExprs(n.Decorators, visit)
		WalkAll(n.TypeParams, visit)
		WalkAll(n.Params, visit)
		walkExpr(n.Returns, visit)
		walkBlock(n.Body, visit)
	case *ClassDef:
		walkExprs(n.Decorators, visit)
		WalkAll(n.TypeParams, visit)
		walkExprs(n.Bases, visit)
		WalkAll(n.Keywords, visit)
		walkBlock(n.Body, visit)
	case *ExprStmt:
		walkExpr(n.Value, visit)
	case *Assign:
		walkExprs(n.Targets, visit)
		walkExpr(n.Value, visit)
	case *AnnAssign:
		walkExpr(n.Target, visit)
		walkExpr(n.Annotation, visit)
		walkExpr(n.Value, visit)
	case *AugAssign:
		walkExpr(n.Target, visit)
		walkExpr(n.Value, visit)
	case *TypeAlias:
		Walk(n.Name, visit)
		WalkAll(n.TypeParams, visit)
		walkExpr(n.Value, visit)
	case *Return:
		walkExpr(n.Value, visit)
	case *Delete:
		walkExprs(n.Targets, visit)
	case *Raise:
		walkExpr(n.Exception, visit)
		walkExpr(n.Cause, visit)
	case *Assert:
		walkExpr(n.Test, visit)
		walkExpr(n.Message, visit)
	case *Import:
		WalkAll(n.Names, visit)
	case *ImportFrom:
		WalkAll(n.Names, visit)
	case *If:
		walkExpr(n.Test, visit)
		walkBlock(n.Body, visit)
		walkBlock(n.Else, visit)
	case *While:
		walkExpr(n.Test, visit)
		walkBlock(n.Body, visit)
		walkBlock(n.Else, visit)
	case *For:
		walkExpr(n.Target, visit)
		walkExpr(n.Iter, visit)
		walkBlock(n.Body, visit)
		walkBlock(n.Else, visit)
	case *With:
		for _, item := range n.Items {
			walkExpr(item.Context, visit)
			walkExpr(item.Target, visit)
		}
		walkBlock(n.Body, visit)
	case *Try:
		walkBlock(n.Body, visit)
		WalkAll(n.Handlers, visit)
		walkBlock(n.Else, visit)
		walkBlock(n.Finally, visit)
	case *Match:
		walkExpr(n.Subject, visit)
		for _, c := range n.Cases {
			Walk(c.Pattern, visit)
			walkExpr(c.Guard, visit)
			walkBlock(c.Body, visit)
		}
	case *Keyword:
		walkExpr(n.Value, visit)
	case *Param:
		walkExpr(n.Annotation, visit)
		walkExpr(n.Default, visit)
	case *TypeParam:
		walkExpr(n.Bound, visit)
		walkExpr(n.Default, visit)
	case *Handler:
		walkExpr(n.Type, visit)
		walkBlock(n.Body, visit)
	case *Pattern:
		walkExprs(n.Values, visit)
		WalkAll(n.Patterns, visit)
	}
}

// WalkAll walks each of the nodes.
func WalkAll[N Node](nodes []N, visit func(Node) bool) {
	for _, node := range nodes {
		Walk(node, visit)
	}
}

// Go keeps a cache at each call site that converts an Expr or Stmt to a Node, and filling one is slow. Sending all
// conversions through these two functions keeps the sites few.
//
//go:noinline
func walkExpr(node Expr, visit func(Node) bool) { Walk(node, visit) }

//go:noinline
func walkBlock(block []Stmt, visit func(Node) bool) { WalkAll(block, visit) }

func walkExprs(nodes []Expr, visit func(Node) bool) {
	for _, node := range nodes {
		walkExpr(node, visit)
	}
}

// WalkStatements visits each statement and, while visit returns true, those in its blocks.
// It never touches an expression, so is several times faster than WalkAll.
func WalkStatements(body []Stmt, visit func(Stmt) bool) {
	blocks := func(blocks ...[]Stmt) {
		for _, block := range blocks {
			WalkStatements(block, visit)
		}
	}
	for _, statement := range body {
		if !visit(statement) {
			continue
		}
		switch n := statement.(type) {
		case *FunctionDef:
			blocks(n.Body)
		case *ClassDef:
			blocks(n.Body)
		case *If:
			blocks(n.Body, n.Else)
		case *While:
			blocks(n.Body, n.Else)
		case *For:
			blocks(n.Body, n.Else)
		case *With:
			blocks(n.Body)
		case *Try:
			blocks(n.Body)
			for _, handler := range n.Handlers {
				blocks(handler.Body)
			}
			blocks(n.Else, n.Finally)
		case *Match:
			for _, c := range n.Cases {
				blocks(c.Body)
			}
		}
	}
}

// WalkAround is WalkAll for only the nodes that hold a span, the outermost first. It finds its way through the body of
// a module, a class or a function by bisection.
func WalkAround(body []Stmt, at Span, visit func(Node) bool) {
	i := FirstReaching(body, at.End)
	if i == len(body) {
		return
	}
	Walk(body[i], func(node Node) bool {
		if !node.Range().Contains(at) || !visit(node) {
			return false
		}
		inner := bodyOf(node)
		if inner == nil || at.Start < inner[0].Range().Start {
			return true
		}
		WalkAround(inner, at, visit)
		return false
	})
}

// FirstReaching gives the index of the first node that ends at or after an offset, or the number of nodes.
func FirstReaching[N Node](nodes []N, offset int) int {
	return sort.Search(len(nodes), func(i int) bool { return nodes[i].Range().End >= offset })
}

// bodyOf is nil for anything but a def or a class.
func bodyOf(node Node) []Stmt {
	switch n := node.(type) {
	case *FunctionDef:
		return n.Body
	case *ClassDef:
		return n.Body
	}
	return nil
}

// IsInBodyOf reports whether a statement defines a function or a class, and has the node in its body.
// Decorators, defaults and bases are outside it.
func IsInBodyOf(definition Stmt, node Node) bool {
	body := bodyOf(definition)
	return body != nil && body[0].Range().Start <= node.Range().Start && node.Range().End <= definition.Range().End
}
