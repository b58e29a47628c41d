package framework

import (
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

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
			f.entry(home, entry.Index, value)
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
			if !isCall {
				break
			}
			if target, added := extension(call); syntax.LastName(target) == name && f.isNew(call) {
				f.expression(home.Beside(added))
			}
		}
		return true
	})
	return isSet
}
