package framework

import (
	"slices"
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

// findLists enters only the nodes whose text has the word, in any case.
func findLists(module *python.Module) (lists []*Site) {
	offsets := toolsOffsets(module.File.Text)
	var scan func(body []syntax.Stmt, within *Site)
	scan = func(body []syntax.Stmt, within *Site) {
		site := func(node syntax.Node) *Site { return &Site{Module: module, Node: node, Within: within} }
		syntax.WalkAll(body, func(node syntax.Node) bool {
			span := node.Range()
			if i, _ := slices.BinarySearch(offsets, span.Start); i == len(offsets) || offsets[i] >= span.End {
				return false
			}
			switch n := node.(type) {
			case *syntax.ClassDef:
				scan(n.Body, site(n))
				return false
			case *syntax.FunctionDef:
				scan(n.Body, site(n))
				return false
			}
			if list := toolsList(node); list != nil {
				lists = append(lists, site(list))
			}
			return true
		})
	}
	if len(offsets) > 0 {
		scan(module.File.Body, nil)
	}
	return lists
}

func toolsOffsets(text string) (offsets []int) {
	for _, ending := range []string{"ls", "lS", "L"} {
		for at := range occurrences(text, ending) {
			start := at - len("too")
			if start >= 0 && strings.EqualFold(text[start:min(start+len("tools"), len(text))], "tools") {
				offsets = append(offsets, start)
			}
		}
	}
	slices.Sort(offsets)
	return offsets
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
			known = known && isList
			if isList {
				items = append(items, list.Items...)
			}
		}
		_, nested := node.(*syntax.FunctionDef)
		return !nested
	})
	return items, known
}
