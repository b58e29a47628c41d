package framework

import (
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Listed is one item of a list called tools.
type Listed struct {
	// Site is that of the item or, if that is elsewhere, of the list.
	*Site
	Value python.Value
}

// Listed gives the items of every "tools=..." and "tools = ...".
func (s *Source) Listed() (found []Listed) {
	for _, site := range s.index().lists {
		found = append(found, Items(site)...)
	}
	return found
}

func toolsList(node syntax.Node) syntax.Expr {
	var target, value syntax.Expr
	switch n := node.(type) {
	case *syntax.Keyword:
		if n.Name == "tools" {
			return n.Value
		}
	case *syntax.Assign:
		target, value = n.Targets[0], n.Value
	case *syntax.AnnAssign:
		target, value = n.Target, n.Value
	case *syntax.AugAssign:
		target, value = n.Target, n.Value
	}
	if name, ok := target.(*syntax.Name); ok && strings.EqualFold(name.ID, "tools") || lastName(target) == "tools" {
		return value
	}
	return nil
}

// Items returns what is known of a list, even when it is joined to an unknown one.
func Items(list *Site) (items []Listed) {
	at := func(node syntax.Node) *Site { return &Site{Module: list.Module, Node: node, Within: list.Within} }
	switch n := list.Node.(type) {
	case *syntax.BinOp:
		return append(Items(at(n.Left)), Items(at(n.Right))...)
	case *syntax.List:
		for _, item := range n.Items {
			if starred, ok := item.(*syntax.Starred); ok {
				items = append(items, Items(at(starred.Value))...)
			} else {
				items = append(items, Listed{at(item), list.Scope().Eval(item)})
			}
		}
		return items
	}
	if known, ok := list.Scope().Eval(list.Node.(syntax.Expr)).(*python.List); ok {
		for _, item := range known.Items {
			items = append(items, Listed{list, item})
		}
	}
	return items
}

// Returned lists the items of each list that a function returns. Known is false if there may be others.
func Returned(function *python.Function) (items []python.Value, known bool) {
	known = true
	syntax.WalkAll(function.Def.Body, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Return); ok {
			list, isList := function.Body().Eval(statement.Value).(*python.List)
			if known = known && isList; isList {
				items = append(items, list.Items...)
			}
		}
		_, nested := node.(*syntax.FunctionDef)
		return !nested
	})
	return items, known
}
