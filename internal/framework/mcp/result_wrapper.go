package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// typingDictSince is the release from which the SDK takes typing.Dict as it takes dict.
const typingDictSince = "2.4"

// From these releases FastMCP sends no structured content for bytes, or for a list of anything.
const (
	rawBytesSince = "3.2.4"
	rawListsSince = "4.0.3"
)

// fastMCPStructures reports whether FastMCP sends a value as structured content.
func (l *Library) fastMCPStructures(hint spelled, schema spec.Object) bool {
	if python.Is(hint.value(), "builtins.bytearray") || l.AtLeast(rawBytesSince) && mayBeBytes(hint) {
		return false
	}
	origin, args := hints.Generic(hint.scope, hint.scope.Eval(hint.expr))
	if origin == "Annotated" && len(args) > 0 {
		origin, _ = hints.Generic(hint.scope, args[0])
	}
	items, hasItems := schema.Get("items").(spec.Object)
	isSequence := slices.Contains([]string{"list", "List", "tuple", "Tuple", "Sequence"}, origin)
	return !isSequence || !hasItems || len(items) > 0 || !l.AtLeast(rawListsSince)
}

// mayBeBytes looks into unions and Annotated. An alias may name itself, so only so many parts are looked at.
func mayBeBytes(hint spelled) bool {
	const maxParts = 1000
	parts := []spelled{hint}
	for i := 0; i < len(parts) && i < maxParts; i++ {
		value := parts[i].value()
		if python.Is(value, "builtins.bytes") {
			return true
		}
		if inner, isTransparent := innerHint(value); isTransparent {
			parts = append(parts, inner)
		} else {
			parts = append(parts, unionMembers(value)...)
		}
	}
	return false
}

// sdkWraps reports whether the SDK sends a value as {"result": value}, and whether it sends structured content at all.
// isForced is its structured_output=True.
func (l *Library) sdkWraps(hint spelled, isForced bool) (isWrapped, isStructured bool) {
	value := hint.value()
	for range syntax.MaxNesting {
		inner, isTransparent := innerHint(value)
		if !isTransparent {
			break
		}
		value = inner.value()
	}
	switch v := value.(type) {
	case *python.Class:
		return false, !v.IsEnum() && !v.Inherits("typing.NamedTuple")
	case python.External:
		return v != "builtins.dict", isForced || !isUnstructured(v)
	case python.Opaque:
		return !l.isObjectHint(v), true
	}
	return true, true
}

// isUnstructured recognises the classes from outside the tree that the SDK makes no schema for: all but the scalars.
// Most names in typing and pydantic are no classes.
func isUnstructured(name python.External) bool {
	module, _, _ := strings.Cut(string(name), ".")
	if module == "pydantic" {
		return strings.Contains(string(name), "Url") || strings.Contains(string(name), "Secret") ||
			python.Is(name, "pydantic.EmailStr", "pydantic.AwareDatetime", "pydantic.NaiveDatetime")
	}
	return module != "typing" &&
		!python.Is(name, "builtins.str", "builtins.int", "builtins.float", "builtins.bool", "builtins.bytes")
}

// isObjectHint recognises the calls and subscripts whose value the SDK sends as it is.
func (l *Library) isObjectHint(hint python.Opaque) bool {
	if callee, _, _ := python.CallOf(hint); python.Is(callee, "typing.TypedDict") {
		return true
	}
	origin, args := applied(hint)
	if class, inTree := origin.(*python.Class); inTree {
		// Only pydantic makes a class of Page[Item].
		return class.Inherits("pydantic.BaseModel", "pydantic.RootModel")
	}
	isDict := python.Is(origin, "builtins.dict") ||
		python.Is(origin, "typing.Dict") && l.Module != SDK1.Module && l.AtLeast(typingDictSince)
	if isDict {
		return len(args) == 2 && !args[0].scope.IsTypeAlias(args[0].expr) &&
			python.Is(args[0].scope.Eval(args[0].expr), "builtins.str")
	}
	return python.Is(origin, "pydantic.RootModel")
}

// innerHint gives the X of Annotated[X, ...], Annotated[CallToolResult, X] and Union[X].
func innerHint(hint python.Value) (inner spelled, found bool) {
	origin, args := applied(hint)
	isAnnotated := python.Is(origin, "typing.Annotated")
	switch {
	case isAnnotated && len(args) > 1 && isType(args[0].value(), "CallToolResult"):
		return args[1], true
	case isAnnotated && len(args) > 0, python.Is(origin, "typing.Union") && len(args) == 1:
		return args[0], true
	}
	return spelled{}, false
}

// besideQuestion gives the X of X | InputRequiredResult. That asks the client for more, and is no result.
func besideQuestion(hint python.Value) (answer spelled, found bool) {
	members := unionMembers(hint)
	if len(members) != 2 {
		return spelled{}, false
	}
	for i, member := range members {
		if isType(member.value(), "InputRequiredResult") {
			return members[1-i], true
		}
	}
	return spelled{}, false
}

// unionMembers gives those of X | Y, Union[X, Y] and Optional[X], or nil for any other hint.
func unionMembers(hint python.Value) []spelled {
	opaque, _ := hint.(python.Opaque)
	if union, isUnion := opaque.Expr.(*syntax.BinOp); isUnion {
		return []spelled{{opaque.Scope, union.Left}, {opaque.Scope, union.Right}}
	}
	if origin, members := applied(hint); python.Is(origin, "typing.Union", "typing.Optional") {
		return members
	}
	return nil
}

// spelled is a hint as it is written.
type spelled struct {
	scope *python.Scope
	expr  syntax.Expr
}

// value is nil for an alias from a type statement, which the SDK does not look into.
func (s spelled) value() python.Value {
	if quoted, isQuoted := s.scope.Eval(s.expr).(string); isQuoted && !s.scope.IsTypeAlias(s.expr) {
		s.expr = syntax.ParseExpr(quoted)
	}
	value := s.scope.Eval(s.expr)
	if _, isText := value.(string); isText || s.scope.IsTypeAlias(s.expr) {
		return nil
	}
	return value
}

// applied takes Origin[args] apart.
func applied(hint python.Value) (origin python.Value, args []spelled) {
	opaque, _ := hint.(python.Opaque)
	subscript, isApplied := opaque.Expr.(*syntax.Subscript)
	if !isApplied {
		return nil, nil
	}
	items := []syntax.Expr{subscript.Index}
	if tuple, isTuple := subscript.Index.(*syntax.Tuple); isTuple {
		items = tuple.Items
	}
	for _, item := range items {
		args = append(args, spelled{opaque.Scope, item})
	}
	return opaque.Scope.Eval(subscript.Value), args
}
