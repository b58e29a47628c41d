package syntax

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
