package python

import (
	"slices"
	"strings"

	"toolkit/internal/python/syntax"
)

// Function is a def, with the scope that contains it.
type Function struct {
	Def   *syntax.FunctionDef
	Scope *Scope
	// Narrowing is set on a copy of a function that has only the code which one kind of call runs.
	Narrowing *Narrowing

	body *Scope
}

// Narrowing is what is known of the calls that a narrowed function stands for.
type Narrowing struct {
	// Callees gives the function that an expression is, where the body calls it or hands it to a thread.
	Callees map[syntax.Expr]*Function
	// Avoids lists functions that these calls never run, though the code refers to them, as a table of handlers does.
	Avoids []*Function
}

// Body returns the scope inside the function.
func (f *Function) Body() *Scope {
	if f.body == nil {
		f.body = newScope(f.Scope.Module, f.Scope, f, f.Def.Body)
	}
	return f.body
}

// Class returns the class that the function is a method of, or nil.
func (f *Function) Class() *Class {
	class, _ := f.Scope.owner.(*Class)
	return class
}

// TopLevel reports whether the function is defined directly in its module.
func (f *Function) TopLevel() bool { return f.Scope.parent == nil }

// Decorated reports whether the function has the given decorator.
func (f *Function) Decorated(name External) bool { return decorated(f.Scope, f.Def.Decorators, name) }

// docSuffix makes the name under which an assignment to f.__doc__ is bound.
const docSuffix = ".__doc__"

// Doc returns the function's __doc__, as written. Known is false when it is computed.
func (f *Function) Doc() (doc string, known bool) {
	if value, assigned := f.Scope.Lookup(f.Def.Name.ID + docSuffix); assigned {
		doc, known = value.(string)
		return doc, known
	}
	if literal := Docstring(f.Def.Body); literal != nil {
		return literal.Value, !literal.Inexact
	}
	return "", true
}

// Docstring returns the string that opens a block, or nil.
func Docstring(body []syntax.Stmt) *syntax.Str {
	if len(body) > 0 {
		if statement, ok := body[0].(*syntax.ExprStmt); ok {
			if literal, ok := statement.Value.(*syntax.Str); ok && !literal.Bytes {
				return literal
			}
		}
	}
	return nil
}

// Class is a class statement, with the scope that contains it.
type Class struct {
	Def   *syntax.ClassDef
	Scope *Scope

	body  *Scope
	order []Value
}

// Body returns the scope inside the class.
func (c *Class) Body() *Scope {
	if c.body == nil {
		c.body = newScope(c.Scope.Module, c.Scope, c, c.Def.Body)
	}
	return c.body
}

// Decorated reports whether the class has the given decorator, called or not.
func (c *Class) Decorated(name External) bool { return decorated(c.Scope, c.Def.Decorators, name) }

func decorated(scope *Scope, decorators []syntax.Expr, name External) bool {
	return slices.ContainsFunc(decorators, func(decorator syntax.Expr) bool {
		if call, ok := decorator.(*syntax.Call); ok {
			decorator = call.Func
		}
		return scope.Eval(decorator) == name
	})
}

// Ancestry is the method resolution order, starting with the class itself. An item is a *Class,
// an External, or nil for a base that cannot be resolved.
func (c *Class) Ancestry() []Value {
	if c.order != nil {
		return c.order
	}
	c.order = []Value{c} // Set first, so that a class that inherits from itself ends the recursion.
	var lines [][]Value
	var bases []Value
	for _, expr := range c.Def.Bases {
		if generic, ok := expr.(*syntax.Subscript); ok {
			expr = generic.Value
		}
		line := []Value{nil}
		switch base := c.Scope.Eval(expr).(type) {
		case *Class:
			if ancestry := base.Ancestry(); len(ancestry) <= syntax.MaxNesting {
				line = ancestry
			}
		case External:
			line = []Value{base}
		}
		lines = append(lines, line)
		bases = append(bases, line[0])
	}
	c.order = append(c.order, linearize(append(lines, bases))...)
	return c.order
}

// linearize is the merge step of C3 linearization. Where Python would refuse the bases, the leftmost wins.
func linearize(lines [][]Value) (order []Value) {
	for {
		lines = slices.DeleteFunc(lines, func(line []Value) bool { return len(line) == 0 })
		if len(lines) == 0 {
			return order
		}
		free := slices.IndexFunc(lines, func(candidate []Value) bool {
			return !slices.ContainsFunc(lines, func(line []Value) bool { return slices.Contains(line[1:], candidate[0]) })
		})
		head := lines[max(free, 0)][0]
		order = append(order, head)
		for i, line := range lines {
			if line[0] == head {
				lines[i] = line[1:]
			}
		}
	}
}

// Inherits reports whether any of the outside classes is an ancestor.
func (c *Class) Inherits(bases ...External) bool {
	return slices.ContainsFunc(c.Ancestry(), func(ancestor Value) bool {
		name, ok := ancestor.(External)
		return ok && slices.Contains(bases, name)
	})
}

// Lookup finds an attribute in the class or in its ancestors within the tree.
func (c *Class) Lookup(name string) (Value, bool) {
	for _, ancestor := range c.Ancestry() {
		if class, ok := ancestor.(*Class); ok {
			if value, bound := class.Body().Lookup(name); bound {
				return value, true
			}
		}
	}
	return nil, false
}

// IsEnum reports whether the class is an Enum with separate members; a Flag is not.
func (c *Class) IsEnum() bool { return c.Inherits("enum.Enum", "enum.StrEnum", "enum.IntEnum") }

// Members lists an Enum's members in order, with auto() worked out.
func (c *Class) Members() (members []Member) {
	var last int64
	for _, name := range c.Body().Names() {
		value, _ := c.Body().Lookup(name)
		switch value.(type) {
		case *Function, *Class:
			continue
		}
		if strings.HasPrefix(name, "_") || strings.HasSuffix(name, docSuffix) {
			continue
		}
		if callee, _, _ := CallOf(value); callee == External("enum.auto") {
			_, custom := c.Lookup("_generate_next_value_")
			switch {
			case custom:
			case c.Inherits("enum.StrEnum"):
				value = strings.ToLower(name)
			case c.Inherits("builtins.str"):
				last++
				value = Str(last)
			default:
				value = last + 1
			}
		}
		if number, ok := value.(int64); ok {
			last = number
		}
		members = append(members, Member{name, value})
	}
	return members
}
