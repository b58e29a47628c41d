package code

import (
	"slices"

	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var RawResponse = &lint.Rule{
	Name: "code-raw-response", Severity: lint.Warning,
	Finds: "An HTTP response object that is returned; info for its whole body",
	Cost:  "It can be of any size, and most of it is of no use to the model.",
	Fix:   "return the fields that answer the question",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-    return response
+    return response.json()["time"]`},
	Check: lint.EachEntry(func(p *lint.Pass, t *lint.Tool, body *callflow.Body) {
		for _, statement := range body.Returns {
			switch rawness(body.Here(statement.Value), 0) {
			case rawObject:
				p.ReportNode(body.Module(), statement.Value, t, "%s returns the response object", t.Name).
					WithCost(`The model reads "<Response [200]>".`)
			case rawBody:
				if isMeasured(body, statement.Value) {
					continue
				}
				p.ReportNode(body.Module(), statement.Value, t, "%s returns the whole body of the response", t.Name).
					Downgrade(lint.Info)
			}
		}
	}),
}

// isMeasured reports whether a function takes len of an expression, and so presumably limits its size.
func isMeasured(body *callflow.Body, expr syntax.Expr) bool {
	sameNode := func(a, b syntax.Node) bool { return astutil.Identifier(a) == astutil.Identifier(b) }
	return slices.ContainsFunc(body.Calls, func(call *callflow.Call) bool {
		return call.Name() == "builtins.len" &&
			slices.EqualFunc(astutil.All[syntax.Node](call.Args...), astutil.All[syntax.Node](expr), sameNode)
	})
}

const (
	notRaw = iota
	rawObject
	rawBody
)

// rawness says whether an expression gives a response object, its whole body, or neither.
func rawness(o callflow.Origin, depth int) int {
	if depth > 8 || o.Body == nil {
		return notRaw
	}
	of := func(expr syntax.Expr) int { return rawness(o.Body.Here(expr), depth+1) }
	switch n := o.Expr.(type) {
	case *syntax.Name:
		if sources := o.Sources(); len(sources) == 1 {
			return rawness(sources[0], depth+1)
		}
	case *syntax.Await:
		return of(n.Value)
	case *syntax.Attribute:
		if slices.Contains([]string{"text", "content", "json", "read", "decode"}, n.Attr) && of(n.Value) != notRaw {
			return rawBody
		}
	case *syntax.Call:
		switch name := astutil.DefinedName(o.Scope, n.Func); {
		case o.Body.CallAt(n) != nil && o.Body.CallAt(n).Client() != "":
			return rawObject
		case name == "str" && len(n.Args) == 1:
			return of(n.Args[0])
		case slices.Contains([]string{"dumps", "load", "loads", "success_response"}, name) && len(n.Args) > 0 &&
			of(n.Args[0]) != notRaw:
			return rawBody
		case name == "ToolResult":
			return max(of(n.Keyword("output")), of(n.Keyword("content")))
		}
		if len(n.Args) == 0 || syntax.LastName(n.Func) != "read" {
			return of(n.Func)
		}
	}
	return notRaw
}
