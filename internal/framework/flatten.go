package framework

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Flatten gives all that a list of tools may hold. Unlike Items it follows the list through conditions, appends,
// parameters and the functions that return it. Unknown lists the parts that it cannot see into.
func (s *Source) Flatten(list *Site) (items []Listed, unknown []*Site) {
	f := &flattener{source: s, seen: map[visit]bool{}}
	f.expression(list)
	return f.items, f.unknown
}

type flattener struct {
	source  *Source
	seen    map[visit]bool
	items   []Listed
	unknown []*Site
	// key is set while a dict is followed for one entry, as in settings["tools"]. Its other entries need not be tools.
	key string
}

type visit struct {
	node syntax.Node
	key  string
}

// isNew notes a node, and reports whether this is its first visit.
func (f *flattener) isNew(node syntax.Node) bool {
	wasSeen := f.seen[visit{node, f.key}]
	f.seen[visit{node, f.key}] = true
	return !wasSeen
}

// withKey follows an expression for one of its entries, or for all that it holds if the key is "".
func (f *flattener) withKey(key string, site *Site) {
	outer := f.key
	f.key = key
	f.expression(site)
	f.key = outer
}

// entry follows a value that a dict is given under a key, which is nil for **other.
func (f *flattener) entry(site *Site, key, value syntax.Expr) {
	if key == nil {
		f.expression(site.Beside(value))
	} else if f.key == "" {
		f.display(site, []syntax.Expr{value})
	} else if text, isKnown := site.Scope().Eval(key).(string); !isKnown || text == f.key {
		f.withKey("", site.Beside(value))
	}
}

func (f *flattener) expression(site *Site) {
	if !f.isNew(site.Node) {
		return
	}
	each := func(parts ...syntax.Expr) {
		for _, part := range parts {
			f.expression(site.Beside(part))
		}
	}
	switch n := site.Node.(type) {
	case *syntax.Singleton:
	case *syntax.List:
		f.display(site, n.Items)
	case *syntax.Tuple:
		f.display(site, n.Items)
	case *syntax.BinOp:
		each(n.Left, n.Right)
	case *syntax.IfExp:
		each(n.Body, n.Else)
	case *syntax.BoolOp:
		each(n.Values...)
	case *syntax.Await:
		each(n.Value)
	case *syntax.Call:
		f.call(site, n)
	case *syntax.Name, *syntax.Attribute:
		f.variable(site)
	default:
		f.selection(site)
	}
}

// selection follows what picks from a list or a dict. Only a fixed key shows which items it picks.
func (f *flattener) selection(site *Site) {
	f.unknown = append(f.unknown, site)
	switch n := site.Node.(type) {
	case *syntax.Dict:
		for i, value := range n.Values {
			f.entry(site, n.Keys[i], value)
		}
	case *syntax.Subscript:
		key, _ := site.Scope().Eval(n.Index).(string)
		f.withKey(key, site.Beside(n.Value))
	case *syntax.Call:
		method, ok := n.Func.(*syntax.Attribute)
		if ok && slices.Contains([]string{"values", "items", "get", "copy"}, method.Attr) {
			key, _ := site.Scope().Eval(n.Argument(0, "")).(string)
			f.withKey(key, site.Beside(method.Value))
		}
	case *syntax.Comprehension:
		if _, isVariable := n.Item.(*syntax.Name); isVariable {
			f.expression(site.Beside(n.Clauses[0].Iter))
		} else {
			f.item(site.Beside(n.Item))
		}
	}
}

func (f *flattener) display(site *Site, items []syntax.Expr) {
	for _, item := range items {
		if starred, ok := item.(*syntax.Starred); ok {
			f.expression(site.Beside(starred.Value))
		} else if _, isList := item.(*syntax.List); isList {
			f.expression(site.Beside(item))
		} else {
			f.item(site.Beside(item))
		}
	}
}

func (f *flattener) item(site *Site) {
	if choice, ok := site.Node.(*syntax.IfExp); ok {
		f.item(site.Beside(choice.Body))
		f.item(site.Beside(choice.Else))
		return
	}
	for _, scope := range f.source.Rounds(site) {
		value := scope.Eval(site.Node.(syntax.Expr))
		f.items = append(f.items, Listed{site, value})
		if f.isNew(site.Node) {
			f.follow(value)
		}
	}
}

// follow adds what an item may be, if it is a parameter or is picked from a registry.
func (f *flattener) follow(value python.Value) {
	switch v := value.(type) {
	case python.Parameter:
		for _, argument := range f.source.Passed(v) {
			f.item(argument)
		}
		for _, function := range f.source.decoratedAs(v) {
			f.items = append(f.items, Listed{SiteOf(function).Beside(function.Def.Name), function})
		}
	case python.Opaque:
		// A fixed key picks one entry, and the registry's others need not be tools.
		if registry, isFixed := LookupOf(v); registry != nil && !isFixed {
			f.unknown = append(f.unknown, registry)
			f.withKey("", registry)
		}
	}
}

// LookupOf gives the registry in registry[key] or registry.get(key), and whether the key is a known text. The registry
// is nil for any other value.
func LookupOf(value python.Value) (registry *Site, isFixed bool) {
	opaque, _ := value.(python.Opaque)
	var holder, key syntax.Expr
	switch n := opaque.Expr.(type) {
	case *syntax.Subscript:
		holder, key = n.Value, n.Index
	case *syntax.Call:
		if method, isMethod := n.Func.(*syntax.Attribute); isMethod && method.Attr == "get" {
			holder, key = method.Value, n.Argument(0, "")
		}
	}
	if holder == nil {
		return nil, false
	}
	_, isFixed = opaque.Scope.Eval(key).(string)
	return Enclose(opaque.Scope.Module, holder), isFixed
}

func (f *flattener) call(site *Site, call *syntax.Call) {
	callee := site.Scope().Eval(call.Func)
	if python.Is(callee, "builtins.list", "builtins.tuple") && len(call.Args) == 1 {
		f.expression(site.Beside(call.Args[0]))
		return
	}
	function, owner := Callable(callee)
	if function == nil {
		f.selection(site)
		return
	}
	f.results(function)
	// A base class often calls a method of its own that only its heirs fill in.
	if owner != nil && isOfSelf(site.Beside(call.Func)) {
		for _, heir := range f.source.Heirs(owner) {
			if override := heir.Body().OwnFunction(function.Def.Name.ID); override != nil {
				f.results(override)
			}
		}
	}
}

// results follows each list that a function returns.
func (f *flattener) results(function *python.Function) {
	inside := &Site{Module: function.Scope.Module, Within: SiteOf(function)}
	syntax.WalkStatements(function.Def.Body, func(statement syntax.Stmt) bool {
		if exit, ok := statement.(*syntax.Return); ok && exit.Value != nil {
			f.expression(inside.Beside(exit.Value))
		}
		_, isNested := statement.(*syntax.FunctionDef)
		return !isNested
	})
}
