package syntax

// Walk visits node and, while visit returns true, the nodes under it.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	switch n := node.(type) {
	case Expr:
		walkExpr(n, visit)
	case Stmt:
		walkStmt(n, visit)
	case *Keyword:
		Walk(n.Value, visit)
	case *Param:
		walkEach(visit, n.Annotation, n.Default)
	case *TypeParam:
		walkEach(visit, n.Bound, n.Default)
	case *Handler:
		Walk(n.Type, visit)
		WalkAll(n.Body, visit)
	case *Pattern:
		WalkAll(n.Values, visit)
		WalkAll(n.Patterns, visit)
	}
}

// WalkAll walks each of the nodes.
func WalkAll[N Node](nodes []N, visit func(Node) bool) {
	for _, node := range nodes {
		Walk(node, visit)
	}
}

func walkEach(visit func(Node) bool, exprs ...Expr) { WalkAll(exprs, visit) }

func walkExpr(node Expr, visit func(Node) bool) {
	switch n := node.(type) {
	case *FString:
		WalkAll(n.Parts, visit)
	case *FormattedValue:
		Walk(n.Value, visit)
		if n.Spec != nil {
			Walk(n.Spec, visit)
		}
	case *Attribute:
		Walk(n.Value, visit)
	case *Subscript:
		walkEach(visit, n.Value, n.Index)
	case *Slice:
		walkEach(visit, n.Lower, n.Upper, n.Step)
	case *Call:
		Walk(n.Func, visit)
		WalkAll(n.Args, visit)
		WalkAll(n.Keywords, visit)
	case *BinOp:
		walkEach(visit, n.Left, n.Right)
	case *UnaryOp:
		Walk(n.Operand, visit)
	case *BoolOp:
		WalkAll(n.Values, visit)
	case *Compare:
		WalkAll(n.Operands, visit)
	case *IfExp:
		walkEach(visit, n.Body, n.Test, n.Else)
	case *Lambda:
		WalkAll(n.Params, visit)
		Walk(n.Body, visit)
	case *NamedExpr:
		walkEach(visit, n.Target, n.Value)
	case *Await:
		Walk(n.Value, visit)
	case *Yield:
		Walk(n.Value, visit)
	case *Starred:
		Walk(n.Value, visit)
	case *List:
		WalkAll(n.Items, visit)
	case *Tuple:
		WalkAll(n.Items, visit)
	case *Set:
		WalkAll(n.Items, visit)
	case *Dict:
		for i, key := range n.Keys {
			walkEach(visit, key, n.Values[i])
		}
	case *Comprehension:
		walkEach(visit, n.Key, n.Item)
		for _, clause := range n.Clauses {
			walkEach(visit, clause.Target, clause.Iter)
			WalkAll(clause.Ifs, visit)
		}
	}
}

func walkStmt(node Stmt, visit func(Node) bool) {
	blocks := func(blocks ...[]Stmt) {
		for _, block := range blocks {
			WalkAll(block, visit)
		}
	}
	switch n := node.(type) {
	case *FunctionDef:
		WalkAll(n.Decorators, visit)
		WalkAll(n.TypeParams, visit)
		WalkAll(n.Params, visit)
		Walk(n.Returns, visit)
		blocks(n.Body)
	case *ClassDef:
		WalkAll(n.Decorators, visit)
		WalkAll(n.TypeParams, visit)
		WalkAll(n.Bases, visit)
		WalkAll(n.Keywords, visit)
		blocks(n.Body)
	case *ExprStmt:
		Walk(n.Value, visit)
	case *Assign:
		WalkAll(n.Targets, visit)
		Walk(n.Value, visit)
	case *AnnAssign:
		walkEach(visit, n.Target, n.Annotation, n.Value)
	case *AugAssign:
		walkEach(visit, n.Target, n.Value)
	case *TypeAlias:
		Walk(n.Name, visit)
		WalkAll(n.TypeParams, visit)
		Walk(n.Value, visit)
	case *Return:
		Walk(n.Value, visit)
	case *Delete:
		WalkAll(n.Targets, visit)
	case *Raise:
		walkEach(visit, n.Exception, n.Cause)
	case *Assert:
		walkEach(visit, n.Test, n.Message)
	case *Import:
		WalkAll(n.Names, visit)
	case *ImportFrom:
		WalkAll(n.Names, visit)
	case *If:
		Walk(n.Test, visit)
		blocks(n.Body, n.Else)
	case *While:
		Walk(n.Test, visit)
		blocks(n.Body, n.Else)
	case *For:
		walkEach(visit, n.Target, n.Iter)
		blocks(n.Body, n.Else)
	case *With:
		for _, item := range n.Items {
			walkEach(visit, item.Context, item.Target)
		}
		blocks(n.Body)
	case *Try:
		blocks(n.Body)
		WalkAll(n.Handlers, visit)
		blocks(n.Else, n.Finally)
	case *Match:
		Walk(n.Subject, visit)
		for _, c := range n.Cases {
			Walk(c.Pattern, visit)
			Walk(c.Guard, visit)
			blocks(c.Body)
		}
	}
}
