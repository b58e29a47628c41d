package superagi

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// returnedItems lists the items of the lists that a method returns. The method may be nil.
func returnedItems(p *lint.Pass, method *python.Function) (items []callflow.Origin) {
	if method != nil {
		body := p.Flow.Body(method)
		for _, statement := range body.Returns {
			items = append(items, listedItems(body, statement.Value, 0)...)
		}
	}
	return items
}

// asToolConfiguration returns an expression if it is a call of ToolConfiguration, and else nil.
func asToolConfiguration(scope *python.Scope, expr syntax.Expr) *syntax.Call {
	if call, ok := expr.(*syntax.Call); ok && astutil.DefinedName(scope, call.Func) == "ToolConfiguration" {
		return call
	}
	return nil
}

func bracket(expr syntax.Expr) []pyedit.Edit {
	return []pyedit.Edit{pyedit.Insert(expr.Range().Start, "["), pyedit.Insert(expr.Range().End, "]")}
}

// unlessCalled withholds edits to what a toolkit's method returns if code other than SuperAGI's uses that.
func unlessCalled(p *lint.Pass, method *python.Function, edits ...pyedit.Edit) []pyedit.Edit {
	if len(p.UsesOf(method)) > 0 {
		return nil
	}
	return edits
}

// importing is astutil.Importing for one of SuperAGI's names.
func importing(scope *python.Scope, at syntax.Node, name string) (edits []pyedit.Edit, ok bool) {
	return astutil.Importing(scope, at, superagi.Framework.Exports[name], name)
}

// listedItems gives the items that are written in a list, or added to the variable that holds it.
func listedItems(body *callflow.Body, list syntax.Expr, depth int) (items []callflow.Origin) {
	var written []syntax.Expr
	switch n := list.(type) {
	case *syntax.List:
		written = n.Items
	case *syntax.Tuple:
		written = n.Items
	case *syntax.BinOp:
		return slices.Concat(listedItems(body, n.Left, depth), listedItems(body, n.Right, depth))
	case *syntax.Attribute:
		if body.OfSelf(n) == "" || depth > 0 {
			return nil
		}
		for _, statement := range body.Function.Class().Def.Body {
			if name, value := framework.Assignment(statement); name != nil && name.ID == body.OfSelf(n) {
				return listedItems(body, value, depth+1)
			}
		}
	case *syntax.Name:
		sources := body.Here(n).Sources()
		if len(sources) == 0 {
			sources = []callflow.Origin{{Expr: framework.AssignedAtTop(body.Module(), n.ID)}}
		}
		// A variable that is given a new list made from the old, as by a comprehension, no longer holds the old items.
		if depth > 3 || slices.ContainsFunc(sources, isComprehension) {
			return nil
		}
		for _, source := range sources {
			// The items are read in this body's scope, and edited in its file.
			if source.Scope == nil || source.Scope.Module == body.Module() {
				items = append(items, listedItems(body, source.Expr, depth+1)...)
			}
		}
		for _, call := range body.Calls {
			method, ok := call.Func.(*syntax.Attribute)
			if ok && method.Attr == "append" && syntax.LastName(method.Value) == n.ID {
				written = append(written, call.Args...)
			}
		}
	}
	for _, expr := range written {
		items = append(items, body.Here(expr))
	}
	return items
}

func isComprehension(origin callflow.Origin) bool {
	_, ok := origin.Expr.(*syntax.Comprehension)
	return ok
}
