package syntax

import (
	"fmt"
	"reflect"
	"strings"
)

// describeFile lists a file's nodes in the words of testdata/oracle.py.
// It reports false when a string's value is not known exactly.
func describeFile(file *File) (lines []string, exact bool) {
	exact = true
	starts := file.index()
	place := func(offset int) string {
		line, _ := file.Position(offset)
		return fmt.Sprintf("%d:%d", line, offset-starts[line-1])
	}
	var fstring Span
	inTemplate := map[Node]bool{}
	WalkAll(file.Body, func(node Node) bool {
		kind, detail := cpythonForm(node)
		span := place(node.Range().Start) + "-" + place(node.Range().End)
		inside := fstring.Contains(node.Range())
		switch n := node.(type) {
		case *FString:
			if !inside {
				fstring = n.Span
			}
			for _, part := range n.Parts {
				inTemplate[part] = n.Template
			}
		case *FormattedValue:
			kind = choose(inTemplate[n], "Interpolation", kind)
		case *Str:
			exact = exact && !n.Inexact
			if inside && n.Value == "" && !n.Bytes {
				return true
			}
		case *TypeParam:
			stars := strings.IndexFunc(file.Text[n.Start:], func(r rune) bool { return r != '*' })
			kind = [...]string{"TypeVar", "TypeVarTuple", "ParamSpec"}[stars]
		}
		lines = append(lines, kind+" "+choose(inside, "", span)+" "+detail)
		return true
	})
	return lines, exact
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func cpythonForm(node Node) (kind, detail string) {
	kind = reflect.TypeOf(node).Elem().Name()
	switch n := node.(type) {
	case *Name:
		detail = n.ID
	case *Str:
		return "Constant", fmt.Sprintf("%s%x", choose(n.Bytes, "b", "s"), n.Value)
	case *Num:
		return "Constant", "number"
	case *Singleton:
		return "Constant", n.Text
	case *FString:
		kind = choose(n.Template, "TemplateStr", "JoinedStr")
	case *FormattedValue:
		detail = fmt.Sprint(n.Conversion)
	case *Attribute:
		detail = n.Attr
	case *BinOp:
		detail = n.Op
	case *UnaryOp:
		detail = n.Op
	case *BoolOp:
		detail = n.Op
	case *AugAssign:
		detail = n.Op
	case *Compare:
		detail = strings.Join(n.Ops, ",")
	case *Yield:
		kind = choose(n.From, "YieldFrom", kind)
	case *Comprehension:
		kind = map[byte]string{
			'(': "GeneratorExp", '[': "ListComp", '{': choose(n.Key != nil, "DictComp", "SetComp"),
		}[n.Bracket]
	case *FunctionDef:
		return choose(n.Async, "Async", "") + kind, n.Name.ID
	case *ClassDef:
		detail = n.Name.ID
	case *For:
		kind = choose(n.Async, "Async", "") + kind
	case *With:
		kind = choose(n.Async, "Async", "") + kind
	case *Try:
		kind = choose(n.Star, "TryStar", kind)
	case *ExprStmt:
		kind = "Expr"
	case *Simple:
		kind = strings.ToUpper(n.Keyword[:1]) + n.Keyword[1:]
	case *Global:
		return choose(n.Nonlocal, "Nonlocal", kind), strings.Join(n.Names, ",")
	case *ImportFrom:
		detail = strings.Repeat(".", n.Level) + n.Module
	case *Alias:
		return "alias", n.Name + "/" + n.As
	case *Keyword:
		return "keyword", n.Name
	case *Param:
		return "arg", n.Name
	case *TypeParam:
		detail = n.Name
	case *Handler:
		return "ExceptHandler", n.Name
	case *Pattern:
		return "Match" + [...]string{"Value", "Sequence", "Mapping", "Class", "Star", "As", "Or"}[n.Kind], n.Name
	}
	return kind, detail
}
