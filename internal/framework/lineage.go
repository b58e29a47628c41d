package framework

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

// Family describes the classes that derive from one of a framework's base classes.
type Family struct {
	// Bases are the names under which the base class can be imported, with the place of its definition.
	Bases []python.External
	// Builtin recognises the framework's own subclasses, whose source is not at hand. It may be nil.
	Builtin func(python.Value) bool
	// IgnoresArguments is set if the base's constructor does not make attributes of its keywords.
	IgnoresArguments bool
}

// Lineage is a class that derives from a framework's base class, with its ancestors.
type Lineage struct {
	*python.Class
	// Classes are the class and its ancestors in the tree, less the framework's base.
	Classes []*python.Class
	// Extended is set when another class of the tree derives from it.
	Extended bool
	// visible counts the Classes that come before any ancestor whose source is not at hand.
	visible int
	foreign bool
	// ignoresArguments is as in Family.
	ignoresArguments bool
	// base is the file of the base class, if that is in the tree.
	base *python.Module
}

// Subclasses lists the classes of a family, less those in the base class's own file.
func (s *Source) Subclasses(family Family) (lineages []*Lineage) {
	extended := map[*python.Class]bool{}
	for _, site := range s.index().classes {
		if lineage := family.lineage(site.Definition().(*python.Class)); lineage != nil {
			if lineage.base != nil && !slices.Contains(s.bases, lineage.base) {
				s.bases = append(s.bases, lineage.base)
			}
			lineages = append(lineages, lineage)
			for _, ancestor := range lineage.Classes[1:] {
				extended[ancestor] = true
			}
		}
	}
	for _, lineage := range lineages {
		lineage.Extended = extended[lineage.Class]
	}
	return lineages
}

// IsHost reports whether a module is a framework's own machinery, which it is if the tree is that
// framework's repository and the module is in its package but not among its tools.
func (s *Source) IsHost(module *python.Module) bool {
	return slices.ContainsFunc(s.bases, func(base *python.Module) bool {
		tools := path.Dir(base.Path)
		inPackage := strings.HasPrefix(module.Path, path.Dir(tools)+"/") || tools != "." && path.Dir(tools) == "."
		return module == base || inPackage && !strings.HasPrefix(module.Path, tools+"/")
	})
}

// IsBase reports whether a module defines a framework's base class.
func (s *Source) IsBase(module *python.Module) bool { return slices.Contains(s.bases, module) }

// Has reports whether a class is of the family.
func (f Family) Has(class *python.Class) bool { return f.lineage(class) != nil }

func (f Family) lineage(class *python.Class) *Lineage {
	l := &Lineage{Class: class, ignoresArguments: f.IgnoresArguments}
	var base python.Value
	// above lists the ancestors of the base class, which are the framework's too.
	var above []python.Value
	for _, ancestor := range class.Ancestry() {
		own, inTree := ancestor.(*python.Class)
		switch {
		case python.Is(ancestor, f.Bases...):
			base = ancestor
			if inTree {
				above = own.Ancestry()
				l.base = own.Scope.Module
				if l.base == class.Scope.Module {
					return nil
				}
			}
		case slices.Contains(above, ancestor), hints.Fieldless(ancestor):
		case inTree:
			l.Classes = append(l.Classes, own)
			if !l.foreign {
				l.visible++
			}
		default:
			l.foreign = true
			if f.Builtin != nil && f.Builtin(ancestor) {
				base = ancestor
			}
		}
	}
	if base == nil {
		return nil
	}
	return l
}

// HasUnknownAncestor reports whether some ancestor's source is not at hand.
func (l *Lineage) HasUnknownAncestor() bool { return l.foreign }

// Method finds a method among the Classes, or returns nil.
func (l *Lineage) Method(name string) *python.Function {
	for _, class := range l.Classes[:l.visible] {
		if method := class.Body().OwnFunction(name); method != nil {
			return method
		}
		if value, bound := class.Body().Lookup(name); bound {
			method, _ := value.(*python.Function)
			return method
		}
	}
	return nil
}

// Attribute is a class attribute or a pydantic field, as an instance has it.
type Attribute struct {
	// Value is nil if it is not known.
	Value python.Value
	// Missing is set when nothing gives it a value.
	Missing bool
	// Uncertain is set when a constructor may or may not replace the value, and Overridable when other arguments would.
	Uncertain, Overridable bool
	// Hint is the annotation, or nil.
	Hint  python.Value
	Scope *python.Scope
	At    syntax.Span
}

// IsSet reports whether the attribute has a value other than None, or may have.
func (a Attribute) IsSet() bool { return !a.Missing && a.Value != python.None{} }

// Declarations lists what each of the Classes says of an attribute, nearest first.
func (l *Lineage) Declarations(name string) (found []Attribute) {
	for _, class := range l.Classes[:l.visible] {
		value, bound := class.Body().Lookup(name)
		attribute := Attribute{Value: value, Missing: !bound, Scope: class.Body(), At: class.Def.Name.Span}
		for _, statement := range class.Def.Body {
			target, assigned := Assignment(statement)
			if target == nil || target.ID != name {
				continue
			}
			if assigned != nil {
				attribute.At = assigned.Range()
			}
			if annotated, ok := statement.(*syntax.AnnAssign); ok {
				attribute.Hint = class.Body().Eval(annotated.Annotation)
				bound = true
			}
		}
		if bound {
			found = append(found, unwrapField(attribute))
		}
	}
	return append(found, Attribute{Missing: !l.foreign, Scope: l.Body(), At: l.Def.Name.Span})
}

// unwrapField replaces Field(...) with the default that it gives.
func unwrapField(attribute Attribute) Attribute {
	callee, call, scope := python.CallOf(attribute.Value)
	if !hints.IsField(callee) {
		return attribute
	}
	written, factory := call.Argument(0, "default"), call.Keyword("default_factory")
	if lambda, ok := factory.(*syntax.Lambda); ok {
		written = lambda.Body
	}
	attribute.Value = scope.Eval(written)
	attribute.Missing = written == nil && factory == nil || attribute.Value == python.External("builtins.Ellipsis")
	made := scope.Eval(factory)
	switch {
	case attribute.Missing:
		attribute.Value = nil
	case python.Is(made, "builtins.list"):
		attribute.Value = &python.List{}
	case python.Is(made, "builtins.dict"):
		attribute.Value = &python.Dict{}
	}
	return attribute
}

// NeedsArguments reports whether the class cannot be constructed without any.
func (l *Lineage) NeedsArguments(fields ...string) bool {
	if init := l.Method("__init__"); init != nil {
		return slices.ContainsFunc(init.Def.Params[min(1, len(init.Def.Params)):], func(p *syntax.Param) bool {
			return p.Default == nil && !IsStarred(p)
		})
	}
	for _, class := range l.Classes {
		for _, statement := range class.Def.Body {
			if field, ok := statement.(*syntax.AnnAssign); ok && !isPrivate(syntax.LastName(field.Target)) {
				fields = append(fields, syntax.LastName(field.Target))
			}
		}
	}
	return slices.ContainsFunc(fields, func(name string) bool { return l.Declarations(name)[0].Missing })
}

func isPrivate(name string) bool { return name == "" || name[0] == '_' }
