package python

import (
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/python/syntax"
)

// Value is what an expression is known to be. It is nil when nothing is known, a string, int64,
// float64 or bool, a *Module, *Function, *Class or *Instance, or one of the types below.
type Value any

type (
	// None is Python's None.
	None struct{}
	// List is a list, tuple or set. Its items need not be known.
	List struct{ Items []Value }
	// Dict has known keys, in order.
	Dict struct{ Keys, Values []Value }
	// External is the dotted name of something outside the tree, such as "os.getenv" or "builtins.str".
	External string
	// Opaque is an expression that does not fold. Names are followed to the expression they stand for.
	Opaque struct {
		Scope *Scope
		Expr  syntax.Expr
	}
	// Parameter is an argument of a function, seen from inside it.
	Parameter struct {
		Function *Function
		Name     string
	}
	// TypeParameter is the T of class Page[T], seen from inside the class.
	TypeParameter struct{ Def *syntax.TypeParam }
	// Member is a member of an Enum.
	Member struct {
		Name  string
		Value Value
	}
)

// Get returns the value under a key, or nil.
func (d *Dict) Get(key Value) Value {
	if i := slices.Index(d.Keys, key); i >= 0 {
		return d.Values[i]
	}
	return nil
}

func (d *Dict) set(key, value Value) {
	if i := slices.Index(d.Keys, key); i >= 0 {
		d.Values[i] = value
	} else {
		d.Keys, d.Values = append(d.Keys, key), append(d.Values, value)
	}
}

func (d *Dict) update(other *Dict) {
	for i, key := range other.Keys {
		d.set(key, other.Values[i])
	}
}

// CallOf returns the call that an unfolded value stands for, with the scope of its arguments.
func CallOf(value Value) (callee Value, call *syntax.Call, scope *Scope) {
	if opaque, ok := value.(Opaque); ok {
		if call, ok := opaque.Expr.(*syntax.Call); ok {
			return opaque.Scope.Eval(call.Func), call, opaque.Scope
		}
	}
	return nil, nil, nil
}

// Str is Python's str() of a scalar, and "" for anything else.
func Str(value Value) string {
	s, _ := text(value)
	return s
}

// text is Python's str() of a scalar.
func text(value Value) (string, bool) {
	switch v := value.(type) {
	case string:
		return v, true
	case int64:
		return strconv.FormatInt(v, 10), true
	case float64:
		if size := max(v, -v); size != 0 && (size < 1e-4 || size >= 1e16) {
			return strconv.FormatFloat(v, 'e', -1, 64), true
		}
		digits := strconv.FormatFloat(v, 'f', -1, 64)
		if !strings.Contains(digits, ".") {
			digits += ".0"
		}
		return digits, true
	case bool:
		if v {
			return "True", true
		}
		return "False", true
	case None:
		return "None", true
	}
	return "", false
}

// repr is Python's repr() of a scalar, for strings only where no escape is needed.
func repr(value Value) (string, bool) {
	s, isString := value.(string)
	if !isString {
		return text(value)
	}
	needsEscape := func(r rune) bool { return r == '\'' || r == '\\' || !strconv.IsPrint(r) }
	return "'" + s + "'", !strings.ContainsFunc(s, needsEscape)
}

func isScalar(value Value) bool {
	_, ok := text(value)
	return ok
}

// Is reports whether a value is one of the named definitions. A definition in the tree matches by its file's path,
// so that a library's own repository reads like code that imports the library.
func Is(value Value, names ...External) bool {
	var module *Module
	var name string
	switch v := value.(type) {
	case External:
		return slices.Contains(names, v)
	case *Class:
		module, name = v.Scope.Module, v.Def.Name.ID
	case *Function:
		module, name = v.Scope.Module, v.Def.Name.ID
	default:
		return false
	}
	return slices.ContainsFunc(names, func(dotted External) bool {
		owner, found := strings.CutSuffix(string(dotted), name)
		if !found || !strings.HasSuffix(owner, ".") {
			return false
		}
		file := "/" + strings.ReplaceAll(owner[:len(owner)-1], ".", "/") + ".py"
		return strings.HasSuffix(module.project.folder+"/"+module.Path, file)
	})
}
