package framework

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Flatten gives all that a list of tools may hold. Unlike Items it follows the list through conditions, appends,
// parameters and the functions that return it. Unknown lists the parts that it cannot see into.
func (s *Source) Flatten(list *Site) (items []Listed, unknown []*Site) {
	f := &flattener{source: s, seen: map[syntax.Node]bool{}}
	f.expression(list)
	return f.items, f.unknown
}

type flattener struct {
	source  *Source
	seen    map[syntax.Node]bool
	items   []Listed
	unknown []*Site
}

func (f *flattener) expression(site *Site) {
	if f.seen[site.Node] {
		return
	}
	f.seen[site.Node] = true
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

// selection follows what picks from a list or a dict. Which items it picks is not known.
func (f *flattener) selection(site *Site) {
	f.unknown = append(f.unknown, site)
	switch n := site.Node.(type) {
	case *syntax.Dict:
		f.display(site, n.Values)
	case *syntax.Subscript:
		f.expression(site.Beside(n.Value))
	case *syntax.Call:
		method, ok := n.Func.(*syntax.Attribute)
		if ok && slices.Contains([]string{"values", "items", "get", "copy"}, method.Attr) {
			f.expression(site.Beside(method.Value))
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
		if !f.seen[site.Node] {
			f.seen[site.Node] = true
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
			f.expression(registry)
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

// variable reads every statement that sets or extends a variable or an attribute, in the scope that has it.
func (f *flattener) variable(site *Site) {
	expr := site.Node.(syntax.Expr)
	value := site.Scope().Eval(expr)
	if param, ok := value.(python.Parameter); ok {
		arguments := f.source.Passed(param)
		for _, argument := range arguments {
			f.expression(argument)
		}
		if arguments == nil {
			f.unknown = append(f.unknown, site)
		}
		return
	}
	home, name := homeOf(site)
	if home == nil || !f.writes(home, home.block(), name) || f.source.isGrownElsewhere(site) && !isOfSelf(site) {
		f.unknown = append(f.unknown, site)
	}
}

func isOfSelf(site *Site) bool {
	attribute, ok := site.Node.(*syntax.Attribute)
	return ok && ClassOfSelf(site.Scope().Eval(attribute.Value)) != nil
}

// homeOf gives a site in the scope that assigns a variable, and the variable's name there. It follows imports.
func homeOf(site *Site) (home *Site, name string) {
	name = syntax.LastName(site.Node.(syntax.Expr))
	if attribute, ok := site.Node.(*syntax.Attribute); ok {
		owner := site.Scope().Eval(attribute.Value)
		if class := ClassOfSelf(owner); class != nil {
			return &Site{Module: class.Scope.Module, Within: SiteOf(class)}, name
		}
		if module, ok := owner.(*python.Module); ok {
			return homeInModule(module, name)
		}
		return nil, ""
	}
	for outer := site; outer.Within != nil; outer = outer.Within {
		if _, bound := outer.Scope().Lookup(name); bound {
			if module, original := importOf(outer.Module, outer.block(), name); module != nil {
				return homeInModule(module, original)
			}
			return outer, name
		}
	}
	return homeInModule(site.Module, name)
}

func homeInModule(module *python.Module, name string) (*Site, string) {
	for range maxCallers {
		next, original := importOf(module, module.File.Body, name)
		if next == nil {
			break
		}
		module, name = next, original
	}
	return &Site{Module: module}, name
}

// importOf gives the module of the tree from which a block imports a name, and the name there.
func importOf(module *python.Module, block []syntax.Stmt, name string) (from *python.Module, original string) {
	syntax.WalkStatements(block, func(statement syntax.Stmt) bool {
		n, ok := statement.(*syntax.ImportFrom)
		if !ok || from != nil {
			_, isNested := statement.(*syntax.FunctionDef)
			return !isNested
		}
		for _, alias := range n.Names {
			if alias.As == name || alias.As == "" && alias.Name == name {
				from, _ = module.Imported(python.ImportStatement{Level: n.Level, Module: n.Module})
				original = alias.Name
			}
		}
		return false
	})
	return from, original
}

// writes follows each statement that sets or extends a name, and reports whether any sets it. It enters the functions
// that have no variable of their own by that name, and all methods.
func (f *flattener) writes(home *Site, block []syntax.Stmt, name string) (isSet bool) {
	assign := func(target, value syntax.Expr) {
		if entry, isEntry := target.(*syntax.Subscript); isEntry && syntax.LastName(entry.Value) == name && value != nil {
			f.item(home.Beside(value))
		} else if syntax.LastName(target) == name && value != nil {
			isSet = true
			f.expression(home.Beside(value))
		}
	}
	syntax.WalkStatements(block, func(statement syntax.Stmt) bool {
		switch n := statement.(type) {
		case *syntax.ClassDef:
			return false
		case *syntax.FunctionDef:
			inner := &Site{Module: home.Module, Within: home.Beside(n)}
			if _, isLocal := inner.Scope().Lookup(name); !isLocal || inner.Function().Class() != nil {
				isSet = f.writes(inner, n.Body, name) || isSet
			}
			return false
		case *syntax.Assign:
			assign(n.Targets[0], n.Value)
		case *syntax.AnnAssign:
			assign(n.Target, n.Value)
		case *syntax.AugAssign:
			assign(n.Target, n.Value)
		case *syntax.ExprStmt:
			call, isCall := n.Value.(*syntax.Call)
			if !isCall || f.seen[call] {
				break
			}
			if target, added := extension(call); syntax.LastName(target) == name {
				f.seen[call] = true
				f.expression(home.Beside(added))
			}
		}
		return true
	})
	return isSet
}
