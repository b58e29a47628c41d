package framework

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Listed is one item of a list called tools.
type Listed struct {
	// Site is that of the item or, if that is elsewhere, of the list.
	*Site
	Value python.Value
}

// Listed gives the items of every "tools=...", "tools = ...", "tools.append(...)" and dict key "tools", with those that
// are listed only under a condition last.
func (s *Source) Listed() (found []Listed) {
	var conditional []Listed
	for _, site := range s.index().lists {
		if items := Items(site); len(items) > 0 && len(site.Guards()) > 0 {
			conditional = append(conditional, items...)
		} else {
			found = append(found, items...)
		}
	}
	return append(found, conditional...)
}

// Lists gives the items of each list called tools, with the list's place.
func (s *Source) Lists() (sites []*Site, items [][]Listed) {
	for _, site := range s.index().lists {
		items = append(items, Items(site))
	}
	return s.index().lists, items
}

// ListNames are the names of a variable that holds a list of tools.
var ListNames = []string{"tools", "TOOLS", "Tools"}

// findLists finds the lists called tools.
func findLists(module *python.Module) (lists []*Site) {
	WalkWords(module, ListNames, func(node syntax.Node, within *Site) {
		if list := toolsList(node); list != nil {
			lists = append(lists, &Site{Module: module, Node: list, Within: within})
		}
	})
	return lists
}

// toolsList returns the list that a node assigns or adds to anything called tools, or nil.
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
	case *syntax.Call:
		target, value = extension(n)
	case *syntax.Dict:
		if i := slices.IndexFunc(n.Keys, isToolsKey); i >= 0 {
			return n.Values[i]
		}
	}
	if entry, ok := target.(*syntax.Subscript); ok && isToolsKey(entry.Index) {
		return value
	}
	if name, ok := target.(*syntax.Name); ok && slices.Contains(ListNames, name.ID) || syntax.LastName(target) == "tools" {
		return value
	}
	return nil
}

func isToolsKey(key syntax.Expr) bool {
	text, isText := key.(*syntax.Str)
	return isText && text.Value == "tools"
}

// extension takes x.append(item), x.insert(i, item) or x.extend(items) apart, and gives what is added as a list. It
// gives nils for any other call.
func extension(call *syntax.Call) (target, list syntax.Expr) {
	method, isMethod := call.Func.(*syntax.Attribute)
	if !isMethod || len(call.Args) == 0 {
		return nil, nil
	}
	last := call.Args[len(call.Args)-1]
	switch method.Attr {
	case "extend":
		return method.Value, last
	case "append", "insert":
		one := &syntax.List{Items: []syntax.Expr{last}}
		one.Span = last.Range()
		return method.Value, one
	}
	return nil, nil
}

// Items returns what is known of a list, even when it is joined to an unknown one.
func Items(list *Site) (items []Listed) {
	switch n := list.Node.(type) {
	case *syntax.BinOp:
		return append(Items(list.Beside(n.Left)), Items(list.Beside(n.Right))...)
	case *syntax.List:
		for _, item := range n.Items {
			if starred, ok := item.(*syntax.Starred); ok {
				items = append(items, Items(list.Beside(starred.Value))...)
			} else {
				items = append(items, Listed{list.Beside(item), list.Scope().Eval(item)})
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
