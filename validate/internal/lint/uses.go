package lint

import (
	"slices"
	"sort"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Use is a node with all that surrounds it. A fix looks at the uses of what it changes, to see who else depends on it.
type Use struct {
	Node  syntax.Node
	Scope *python.Scope
	// Parents are the nodes that hold it, the innermost first.
	Parents []syntax.Node
	// Function is the innermost one whose body holds it, or nil.
	Function *python.Function
}

// UseAt finds what surrounds a node of a module.
func UseAt(module *python.Module, node syntax.Node) Use {
	use, at, body := Use{Node: node, Scope: module.Scope()}, node.Range(), module.File.Body
	first := sort.Search(len(body), func(i int) bool { return body[i].Range().End >= at.End })
	syntax.WalkAll(body[first:min(first+1, len(body))], func(outer syntax.Node) bool {
		if outer == node || !withDecorators(outer).Contains(at) {
			return false
		}
		use.Parents = append(use.Parents, outer)
		if statement, ok := outer.(syntax.Stmt); ok && syntax.IsInBodyOf(statement, node) {
			switch definition := use.Scope.Definition(statement).(type) {
			case *python.Function:
				use.Scope, use.Function = definition.Body(), definition
			case *python.Class:
				use.Scope = definition.Body()
			}
		}
		return true
	})
	slices.Reverse(use.Parents)
	return use
}

func withDecorators(node syntax.Node) syntax.Span {
	span := node.Range()
	if def, ok := node.(*syntax.FunctionDef); ok && len(def.Decorators) > 0 {
		span.Start = def.Decorators[0].Range().Start
	} else if def, ok := node.(*syntax.ClassDef); ok && len(def.Decorators) > 0 {
		span.Start = def.Decorators[0].Range().Start
	}
	return span
}

// Parent is the node that directly holds the use, or nil.
func (u Use) Parent() syntax.Node {
	if len(u.Parents) == 0 {
		return nil
	}
	return u.Parents[0]
}

// Outer is the Use of the parent, which must not be nil.
func (u Use) Outer() Use {
	u.Node, u.Parents = u.Parents[0], u.Parents[1:]
	return u
}

// IsCalled reports whether the use is what a call calls.
func (u Use) IsCalled() bool {
	call, ok := u.Parent().(*syntax.Call)
	return ok && call.Func == u.Node
}

// IsAssigned reports whether the use is the one target of an assignment.
func (u Use) IsAssigned() bool {
	switch n := u.Parent().(type) {
	case *syntax.Assign:
		return len(n.Targets) == 1 && n.Targets[0] == u.Node
	case *syntax.AnnAssign:
		return n.Target == u.Node
	}
	return false
}

// AssignedTo is the one target that the use is assigned to, or nil.
func (u Use) AssignedTo() syntax.Expr {
	if n, ok := u.Parent().(*syntax.Assign); ok && n.Value == u.Node && len(n.Targets) == 1 {
		return n.Targets[0]
	}
	if n, ok := u.Parent().(*syntax.AnnAssign); ok && n.Value == u.Node {
		return n.Target
	}
	return nil
}

// LocalUses lists the other places where a function has the variable that a use is. It is not ok for anything but a
// local variable.
func (u Use) LocalUses() (uses []Use, ok bool) {
	variable, isName := u.Node.(*syntax.Name)
	if !isName || u.Function == nil {
		return nil, false
	}
	ok = true
	syntax.WalkAll(u.Function.Def.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Global:
			ok = ok && !slices.Contains(n.Names, variable.ID)
		case *syntax.Name:
			if n.ID == variable.ID && n != variable {
				uses = append(uses, UseAt(u.Scope.Module, n))
			}
		}
		return true
	})
	return uses, ok
}

// UsesOfName lists every variable and attribute with a name in the toolkit's files, also under an import's alias.
// The first call walks all files, so a rule asks only once it has a finding.
func (p *Pass) UsesOfName(name string) (uses []Use) {
	for _, mention := range Cached(p, readMentions)[name] {
		uses = append(uses, UseAt(mention.module, mention.node))
	}
	return uses
}

// UsesOf is UsesOfName for a function or a class. It leaves out what is sure to be something else of the same name.
func (p *Pass) UsesOf(definition python.Value) []Use {
	name := nameOf(definition)
	return slices.DeleteFunc(p.UsesOfName(name.ID), func(use Use) bool {
		switch value := use.Scope.Eval(use.Node.(syntax.Expr)).(type) {
		case *python.Function, *python.Class:
			return nameOf(value).ID == name.ID && nameOf(value) != name
		case python.External, python.Parameter:
			return true
		}
		return false
	})
}

// nameOf tells definitions apart. A narrowed copy of a function has the name of the original.
func nameOf(definition python.Value) *syntax.Name {
	if function, ok := definition.(*python.Function); ok {
		return function.Def.Name
	}
	return definition.(*python.Class).Def.Name
}

type mention struct {
	module *python.Module
	node   syntax.Expr
}

func readMentions(p *Pass) map[string][]mention {
	mentions := map[string][]mention{}
	for _, module := range p.Code.Modules {
		if p.Code.IsHost(module) {
			continue
		}
		originals := map[string]string{}
		var defined *syntax.Name
		syntax.WalkAll(module.File.Body, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.FunctionDef:
				defined = n.Name
			case *syntax.ClassDef:
				defined = n.Name
			case *syntax.Alias:
				originals[n.As] = n.Name
			case *syntax.Attribute:
				mentions[n.Attr] = append(mentions[n.Attr], mention{module, n})
			case *syntax.Name:
				if n != defined {
					mentions[n.ID] = append(mentions[n.ID], mention{module, n})
				}
				if original := originals[n.ID]; original != "" && original != n.ID {
					mentions[original] = append(mentions[original], mention{module, n})
				}
			}
			return true
		})
	}
	return mentions
}

// HasOneReader reports whether the list that an item is written in has no reader but the one that is accepted. That is
// asked of the list itself or, if it is kept in a variable, of each use of that variable.
func (p *Pass) HasOneReader(item Use, isReader func(list Use) bool) bool {
	list := item.Outer()
	switch n := list.Node.(type) {
	case *syntax.List, *syntax.Tuple:
	case *syntax.Call:
		method, ok := n.Func.(*syntax.Attribute)
		return ok && method.Attr == "append" && p.hasOneReader(UseAt(item.Scope.Module, method.Value), isReader)
	default:
		return false
	}
	list = wholeSum(list)
	if variable := list.AssignedTo(); variable != nil {
		return p.hasOneReader(UseAt(item.Scope.Module, variable), isReader)
	}
	return isReader(list)
}

func (p *Pass) hasOneReader(variable Use, isReader func(list Use) bool) bool {
	uses, isLocal := variable.LocalUses()
	if !isLocal {
		uses = p.UsesOfName(syntax.LastName(variable.Node.(syntax.Expr)))
	}
	return !slices.ContainsFunc(uses, func(use Use) bool {
		method, _ := use.Parent().(*syntax.Attribute)
		isAddedTo := method != nil && (method.Attr == "append" || method.Attr == "extend")
		return !use.IsAssigned() && !isAddedTo && !isReader(wholeSum(use))
	})
}

// wholeSum is a + b for the use of a or b.
func wholeSum(use Use) Use {
	if _, isSum := use.Parent().(*syntax.BinOp); isSum {
		return wholeSum(use.Outer())
	}
	return use
}
