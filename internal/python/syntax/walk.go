package syntax

// Walk visits node and, while visit returns true, the nodes under it.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	// One switch over concrete types compiles to a jump table; a case for an interface would not.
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
		Walk(n.Value, visit)
		Walk(n.Index, visit)
	case *Slice:
		Walk(n.Lower, visit)
		Walk(n.Upper, visit)
		Walk(n.Step, visit)
	case *Call:
		Walk(n.Func, visit)
		WalkAll(n.Args, visit)
		WalkAll(n.Keywords, visit)
	case *BinOp:
		Walk(n.Left, visit)
		Walk(n.Right, visit)
	case *UnaryOp:
		Walk(n.Operand, visit)
	case *BoolOp:
		WalkAll(n.Values, visit)
	case *Compare:
		WalkAll(n.Operands, visit)
	case *IfExp:
		Walk(n.Body, visit)
		Walk(n.Test, visit)
		Walk(n.Else, visit)
	case *Lambda:
		WalkAll(n.Params, visit)
		Walk(n.Body, visit)
	case *NamedExpr:
		Walk(n.Target, visit)
		Walk(n.Value, visit)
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
			Walk(key, visit)
			Walk(n.Values[i], visit)
		}
	case *Comprehension:
		Walk(n.Key, visit)
		Walk(n.Item, visit)
		for _, clause := range n.Clauses {
			Walk(clause.Target, visit)
			Walk(clause.Iter, visit)
			WalkAll(clause.Ifs, visit)
		}
	case *FunctionDef:
		WalkAll(n.Decorators, visit)
		WalkAll(n.TypeParams, visit)
		WalkAll(n.Params, visit)
		Walk(n.Returns, visit)
		WalkAll(n.Body, visit)
	case *ClassDef:
		WalkAll(n.Decorators, visit)
		WalkAll(n.TypeParams, visit)
		WalkAll(n.Bases, visit)
		WalkAll(n.Keywords, visit)
		WalkAll(n.Body, visit)
	case *ExprStmt:
		Walk(n.Value, visit)
	case *Assign:
		WalkAll(n.Targets, visit)
		Walk(n.Value, visit)
	case *AnnAssign:
		Walk(n.Target, visit)
		Walk(n.Annotation, visit)
		Walk(n.Value, visit)
	case *AugAssign:
		Walk(n.Target, visit)
		Walk(n.Value, visit)
	case *TypeAlias:
		Walk(n.Name, visit)
		WalkAll(n.TypeParams, visit)
		Walk(n.Value, visit)
	case *Return:
		Walk(n.Value, visit)
	case *Delete:
		WalkAll(n.Targets, visit)
	case *Raise:
		Walk(n.Exception, visit)
		Walk(n.Cause, visit)
	case *Assert:
		Walk(n.Test, visit)
		Walk(n.Message, visit)
	case *Import:
		WalkAll(n.Names, visit)
	case *ImportFrom:
		WalkAll(n.Names, visit)
	case *If:
		Walk(n.Test, visit)
		WalkAll(n.Body, visit)
		WalkAll(n.Else, visit)
	case *While:
		Walk(n.Test, visit)
		WalkAll(n.Body, visit)
		WalkAll(n.Else, visit)
	case *For:
		Walk(n.Target, visit)
		Walk(n.Iter, visit)
		WalkAll(n.Body, visit)
		WalkAll(n.Else, visit)
	case *With:
		for _, item := range n.Items {
			Walk(item.Context, visit)
			Walk(item.Target, visit)
		}
		WalkAll(n.Body, visit)
	case *Try:
		WalkAll(n.Body, visit)
		WalkAll(n.Handlers, visit)
		WalkAll(n.Else, visit)
		WalkAll(n.Finally, visit)
	case *Match:
		Walk(n.Subject, visit)
		for _, c := range n.Cases {
			Walk(c.Pattern, visit)
			Walk(c.Guard, visit)
			WalkAll(c.Body, visit)
		}
	case *Keyword:
		Walk(n.Value, visit)
	case *Param:
		Walk(n.Annotation, visit)
		Walk(n.Default, visit)
	case *TypeParam:
		Walk(n.Bound, visit)
		Walk(n.Default, visit)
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
