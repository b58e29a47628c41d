package python

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/python/syntax"
)

const (
	// maxDepth leaves room for the longest chain that the parser accepts.
	maxDepth = 2 * syntax.MaxChain
	maxItems = 10_000
	// maxDots keeps it cheap to evaluate every prefix of a very long a.b.c.
	maxDots = 8
)

// Eval works out what an expression written in this scope is, without running anything.
func (s *Scope) Eval(expr syntax.Expr) Value {
	project := s.Module.project
	if expr == nil || project.depth > maxDepth {
		return nil
	}
	if s.operand != nil {
		return s.operand(expr)
	}
	project.depth++
	defer func() { project.depth-- }()
	if name, ok := expr.(*syntax.Name); ok {
		return s.resolve(name.ID, name.Start)
	}
	if value := s.fold(expr); value != nil {
		return value
	}
	return Opaque{s, expr}
}

// IsTypeAlias reports whether an expression comes from a type statement. Eval sees through that, but Python keeps it
// as an object of its own.
func (s *Scope) IsTypeAlias(expr syntax.Expr) bool {
	before := s.Module.project.aliasReads
	s.Eval(expr)
	return s.Module.project.aliasReads != before
}

// Fold works out one operation, such as an f-string or a string's method, from operands that the caller supplies. It
// returns nil if the result is not known.
func (m *Module) Fold(expr syntax.Expr, operand func(syntax.Expr) Value) Value {
	return (&Scope{Module: m, operand: operand}).fold(expr)
}

// EvalDotted is a quicker Eval for a and a.b.c. It gives nil for any other expression, and for an attribute of
// something that cannot be seen into, such as a parameter.
func (s *Scope) EvalDotted(expr syntax.Expr) Value { return s.evalDotted(expr, maxDots) }

func (s *Scope) evalDotted(expr syntax.Expr, dotsLeft int) Value {
	switch n := expr.(type) {
	case *syntax.Name:
		return s.Eval(n)
	case *syntax.Attribute:
		if dotsLeft > 0 {
			return s.attribute(s.evalDotted(n.Value, dotsLeft-1), n.Attr)
		}
	}
	return nil
}

// DefinedName is syntax.LastName that sees through aliases: after "from json import dumps as d", d gives "dumps".
func (s *Scope) DefinedName(expr syntax.Expr) string {
	switch v := s.EvalDotted(expr).(type) {
	case External:
		return string(v[strings.LastIndexByte(string(v), '.')+1:])
	case *Function:
		return v.Def.Name.ID
	case *Class:
		return v.Def.Name.ID
	}
	return syntax.LastName(expr)
}

// fold returns nil for an expression whose value is not known.
func (s *Scope) fold(expr syntax.Expr) Value {
	switch n := expr.(type) {
	case *syntax.Str:
		if !n.Bytes && !n.Inexact && s.fits(len(n.Value), 0, n.Span) {
			return n.Value
		}
	case *syntax.Num:
		return number(n.Text)
	case *syntax.Singleton:
		return singletons[n.Text]
	case *syntax.FString:
		return s.fstring(n)
	case *syntax.Attribute:
		return s.attribute(s.Eval(n.Value), n.Attr)
	case *syntax.Subscript:
		return s.item(n)
	case *syntax.UnaryOp:
		if n.Op == "-" || n.Op == "+" {
			return s.binary(int64(0), n.Op, s.Eval(n.Operand), n.Span)
		}
	case *syntax.BinOp:
		return s.binary(s.Eval(n.Left), n.Op, s.Eval(n.Right), n.Span)
	case *syntax.List:
		return s.list(n.Items)
	case *syntax.Tuple:
		return s.list(n.Items)
	case *syntax.Set:
		return s.list(n.Items)
	case *syntax.Dict:
		return s.dict(n)
	case *syntax.Call:
		return s.call(n)
	case *syntax.BoolOp:
		return s.foldBoolOp(n)
	case *syntax.IfExp:
		switch s.Truth(n.Test) {
		case Always:
			return s.Eval(n.Body)
		case Never:
			return s.Eval(n.Else)
		}
		return s.importOrFallback(n.Body, n.Else)
	}
	return nil
}

var singletons = map[string]Value{"None": None{}, "True": true, "False": false, "...": External("builtins.Ellipsis")}

func number(literal string) Value {
	if whole, err := strconv.ParseInt(literal, 0, 64); err == nil {
		return whole
	}
	fraction, err := strconv.ParseFloat(strings.ReplaceAll(literal, "_", ""), 64)
	if err == nil && strings.ContainsAny(literal, ".eE") {
		return fraction
	}
	return nil
}

func (s *Scope) attribute(owner Value, name string) Value {
	switch o := owner.(type) {
	case External:
		return o + "." + External(name)
	case *Module:
		return o.attribute(name)
	case namespace:
		return o.attribute(s.Module.project, name)
	case *Class:
		if o.IsEnum() {
			for _, member := range o.Members() {
				if member.Name == name {
					return member
				}
			}
		}
		value, _ := o.Lookup(name)
		return value
	case *Instance:
		return o.attribute(name)
	case Member:
		return map[string]Value{"name": o.Name, "value": o.Value}[name]
	}
	return nil
}

func (s *Scope) item(subscript *syntax.Subscript) Value {
	switch container := s.Eval(subscript.Value).(type) {
	case *Dict:
		return container.Get(s.Eval(subscript.Index))
	case *List:
		index, ok := s.Eval(subscript.Index).(int64)
		if index < 0 {
			index += int64(len(container.Items))
		}
		if ok && index >= 0 && index < int64(len(container.Items)) {
			return container.Items[index]
		}
	}
	return nil
}

func (s *Scope) list(items []syntax.Expr) Value {
	list := &List{}
	for _, item := range items {
		if starred, ok := item.(*syntax.Starred); ok {
			inner, known := s.Eval(starred.Value).(*List)
			if !known {
				return nil
			}
			list.Items = append(list.Items, inner.Items...)
		} else {
			list.Items = append(list.Items, s.Eval(item))
		}
		if len(list.Items) > maxItems {
			return nil
		}
	}
	return list
}

func (s *Scope) dict(display *syntax.Dict) Value {
	dict := &Dict{}
	for i, keyExpr := range display.Keys {
		key, value := s.Eval(keyExpr), s.Eval(display.Values[i])
		inner, isDict := value.(*Dict)
		switch {
		case len(dict.Keys) > maxItems:
			return nil
		case keyExpr == nil && isDict:
			dict.update(inner)
		case isScalar(key):
			dict.set(key, value)
		default:
			return nil
		}
	}
	return dict
}

func (s *Scope) binary(left Value, op string, right Value, at syntax.Span) Value {
	switch l := left.(type) {
	case string:
		return s.stringOperation(l, op, right, at)
	case *List:
		if r, ok := right.(*List); ok && op == "+" && len(l.Items)+len(r.Items) <= maxItems {
			return &List{append(slices.Clip(l.Items), r.Items...)}
		}
	case int64, float64:
		if text, ok := right.(string); ok && op == "*" {
			return s.stringOperation(text, op, left, at)
		}
		return arithmetic(left, op, right)
	}
	return nil
}

// arithmetic folds + - * and / on numbers. It works in floats, which hold every integer below 2^53 exactly.
func arithmetic(left Value, op string, right Value) Value {
	l, r := asFloat(left), asFloat(right)
	result, ok := map[string]float64{"+": l + r, "-": l - r, "*": l * r, "/": l / r}[op]
	_, leftIsInt := left.(int64)
	_, rightIsInt := right.(int64)
	switch {
	case !ok || math.IsNaN(result) || math.IsInf(result, 0):
		return nil
	case !leftIsInt || !rightIsInt || op == "/":
		return result
	case math.Abs(result) < 1<<53:
		return int64(result)
	}
	return nil
}

// asFloat is NaN for a value that is not a number.
func asFloat(value Value) float64 {
	switch v := value.(type) {
	case int64:
		return float64(v)
	case float64:
		return v
	}
	return math.NaN()
}

func (s *Scope) call(call *syntax.Call) Value {
	if method, ok := call.Func.(*syntax.Attribute); ok {
		switch receiver := s.Eval(method.Value).(type) {
		case string:
			return s.stringMethod(receiver, method.Attr, call)
		case External:
			return s.externalCall(receiver+"."+External(method.Attr), call)
		case *Dict:
			return s.dictMethod(receiver, method.Attr, call)
		}
		return nil
	}
	callee, _ := s.Eval(call.Func).(External)
	return s.externalCall(callee, call)
}

func (s *Scope) dictMethod(dict *Dict, method string, call *syntax.Call) Value {
	if method == "keys" {
		return &List{dict.Keys}
	}
	key := s.Eval(call.Argument(0, ""))
	switch {
	case method != "get" || !isScalar(key) || len(call.Keywords) > 0:
		return nil
	case slices.Contains(dict.Keys, key):
		return dict.Get(key)
	case len(call.Args) == 1:
		return None{}
	}
	return s.Eval(call.Args[1])
}

func (s *Scope) externalCall(callee External, call *syntax.Call) Value {
	switch callee {
	case "textwrap.dedent":
		if text, ok := s.Eval(call.Argument(0, "text")).(string); ok {
			return Dedent(text)
		}
	case "inspect.cleandoc":
		if doc, ok := s.Eval(call.Argument(0, "doc")).(string); ok {
			return GetDoc(doc)
		}
	case "builtins.list", "builtins.tuple":
		return iterate(s.Eval(call.Argument(0, "iterable")))
	case "builtins.getattr":
		if name, ok := s.Eval(call.Argument(1, "name")).(string); ok && len(call.Args) == 2 {
			return s.attribute(s.Eval(call.Args[0]), name)
		}
	case "builtins.str":
		if text, ok := text(s.Eval(call.Argument(0, "object"))); ok {
			return text
		}
	case "builtins.dict":
		if len(call.Args) > 0 || call.Keyword("") != nil {
			return nil
		}
		dict := &Dict{}
		for _, keyword := range call.Keywords {
			dict.set(keyword.Name, s.Eval(keyword.Value))
		}
		return dict
	}
	return nil
}

// iterate gives the *List of what a for loop over a value yields, or nil.
func iterate(value Value) Value {
	switch v := value.(type) {
	case *List:
		return v
	case *Dict:
		return &List{v.Keys}
	}
	return nil
}
