package llamaindex

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// printer writes a signature as inspect.signature does in Python 3.12.
type printer struct {
	scope *python.Scope
	// inexact lists the hints and defaults that are left as written, since only running would give their text.
	inexact []string
	// steps counts the hints that are read, so that aliases which refer to each other end.
	steps int
}

const maxSteps = 1000

func (p *printer) signature(r *functiontools.Reading) string {
	params := slices.Clone(r.Entry.Def.Params)
	if r.Use.Bound && !r.Entry.Decorated("builtins.staticmethod") {
		params = params[min(1, len(params)):]
	}
	params = slices.DeleteFunc(params, func(param *syntax.Param) bool { return slices.Contains(r.Injected, param.Name) })
	var parts []string
	for i, param := range params {
		if param.Kind == syntax.KeywordOnly && (i == 0 || params[i-1].Kind < syntax.KeywordOnly) {
			parts = append(parts, "*")
		}
		parts = append(parts, p.param(param))
		if param.Kind == syntax.PositionalOnly && (i == len(params)-1 || params[i+1].Kind != param.Kind) {
			parts = append(parts, "/")
		}
	}
	signature := "(" + strings.Join(parts, ", ") + ")"
	if returns := r.Entry.Def.Returns; returns != nil {
		signature += " -> " + p.annotation(returns)
	}
	return signature
}

func (p *printer) param(param *syntax.Param) string {
	text := map[syntax.ParamKind]string{syntax.VarPositional: "*", syntax.VarKeyword: "**"}[param.Kind] + param.Name
	equals := "="
	if param.Annotation != nil {
		text += ": " + p.annotation(param.Annotation)
		equals = " = "
	}
	if param.Default == nil || isField(p.scope.Eval(param.Default)) {
		return text
	}
	return text + equals + p.orAsWritten(p.constant(param.Default), param.Default)
}

var typingPrefix = regexp.MustCompile(`\btyping\.`)

func (p *printer) annotation(hint syntax.Expr) string {
	if p.scope.Module.Postponement() != nil {
		return quote(strings.ReplaceAll(p.written(hint), `"`, "'"))
	}
	text := p.hint(p.scope.Eval(hint), false)
	// The prefix stays inside list[...] and its like.
	if strings.HasPrefix(text, "typing.") {
		text = typingPrefix.ReplaceAllString(text, "")
	}
	return p.orAsWritten(text, hint)
}

// unknown stands in a text for a part that cannot be worked out. No repr has it.
const unknown = "\x00"

func (p *printer) orAsWritten(text string, expr syntax.Expr) string {
	if !strings.Contains(text, unknown) {
		return text
	}
	p.inexact = append(p.inexact, p.written(expr))
	return p.written(expr)
}

func (p *printer) written(expr syntax.Expr) string {
	return words.OneLine(p.scope.Module.File.Text[expr.Range().Start:expr.Range().End])
}

// homeModules define the classes that they export, so that a class is printed as it is imported.
var homeModules = []string{"typing", "datetime", "decimal", "uuid", "pathlib", "collections", "collections.abc"}

// hint is the repr of a hint. Inside one from typing, None and quoted hints are converted.
func (p *printer) hint(hint python.Value, inTyping bool) string {
	p.steps++
	switch h := hint.(type) {
	case python.None:
		if inTyping {
			return "NoneType"
		}
	case string:
		if inTyping {
			return "ForwardRef(" + quote(h) + ")"
		}
	case python.External:
		return externalName(string(h))
	case *python.Class:
		module := h.Scope.Module
		path := strings.TrimPrefix(module.Path, module.ImportRoots()[0]+"/")
		path = strings.TrimSuffix(strings.TrimSuffix(path, ".py"), "/__init__")
		return strings.ReplaceAll(path, "/", ".") + "." + h.Def.Name.ID
	case python.Opaque:
		if p.steps < maxSteps {
			return p.compound(h)
		}
	}
	return scalar(hint)
}

func externalName(dotted string) string {
	dot := max(strings.LastIndexByte(dotted, '.'), 0)
	switch module := dotted[:dot]; {
	case dotted == "builtins.Ellipsis":
		return "..."
	case module == "builtins":
		return dotted[dot+1:]
	case slices.Contains(homeModules, module):
		return dotted
	case strings.HasPrefix(module, "llama_index.core") && dotted[dot:] == ".Document":
		return "llama_index.core.schema.Document"
	}
	return unknown
}

// compound is the repr of X[...] or X | Y.
func (p *printer) compound(hint python.Opaque) string {
	name, args := takeApart(hint)
	if name == "|" || name == "typing.Union" {
		return p.union(hint)
	}
	var texts []string
	for i, arg := range args {
		if name == "typing.Literal" || name == "typing.Annotated" && i > 0 {
			texts = append(texts, extra(arg))
		} else {
			texts = append(texts, p.hint(arg, strings.HasPrefix(name, "typing.")))
		}
	}
	return name + "[" + strings.Join(texts, ", ") + "]"
}

// takeApart gives the name and arguments of X[...]. It calls X | Y "|", and makes a Union of an Optional.
func takeApart(hint python.Value) (name string, args []python.Value) {
	opaque, _ := hint.(python.Opaque)
	switch n := opaque.Expr.(type) {
	case *syntax.BinOp:
		return "|", []python.Value{opaque.Scope.Eval(n.Left), opaque.Scope.Eval(n.Right)}
	case *syntax.Subscript:
		origin, _ := opaque.Scope.Eval(n.Value).(python.External)
		args = []python.Value{opaque.Scope.Eval(n.Index)}
		if list, ok := args[0].(*python.List); ok {
			args = list.Items
		}
		if origin == "typing.Optional" {
			return "typing.Union", append(slices.Clone(args), python.None{})
		}
		return externalName(string(origin)), args
	}
	return unknown, nil
}

// union flattens a union. One member from typing turns a | into a Union.
func (p *printer) union(hint python.Value) string {
	var members []string
	isTyping := false
	for pending := []python.Value{hint}; len(pending) > 0 && p.steps < maxSteps; p.steps++ {
		name, args := takeApart(pending[0])
		if name == "|" || name == "typing.Union" {
			isTyping = isTyping || name != "|"
			pending = slices.Concat(args, pending[1:])
			continue
		}
		if text := p.hint(pending[0], true); !slices.Contains(members, text) {
			isTyping = isTyping || strings.HasPrefix(text, "typing.") && text != "typing.Any"
			members = append(members, text)
		}
		pending = pending[1:]
	}
	none := slices.Index(members, "NoneType")
	switch {
	case !isTyping:
		if none >= 0 {
			members[none] = "None"
		}
		return strings.Join(members, " | ")
	case len(members) == 2 && none >= 0:
		return "typing.Optional[" + members[1-none] + "]"
	}
	return "typing.Union[" + strings.Join(members, ", ") + "]"
}

// extra is the repr of an item of Literal or Annotated. Of a Field, it knows only one with just a description.
func extra(value python.Value) string {
	_, call, scope := python.CallOf(value)
	if !isField(value) || len(call.Args) > 0 || len(call.Keywords) != 1 {
		return scalar(value)
	}
	description := scalar(scope.Eval(call.Keyword("description")))
	return "FieldInfo(annotation=NoneType, required=True, description=" + description + ")"
}

// constant is the repr of a default.
func (p *printer) constant(expr syntax.Expr) string {
	join := func(items []syntax.Expr) string {
		var texts []string
		for _, item := range items {
			texts = append(texts, p.constant(item))
		}
		return strings.Join(texts, ", ")
	}
	switch n := expr.(type) {
	case *syntax.List:
		return "[" + join(n.Items) + "]"
	case *syntax.Tuple:
		if len(n.Items) == 1 {
			return "(" + join(n.Items) + ",)"
		}
		return "(" + join(n.Items) + ")"
	case *syntax.Dict:
		if len(n.Keys) == 0 {
			return "{}"
		}
	case *syntax.Attribute:
		if member, ok := p.scope.Eval(n).(python.Member); ok {
			return fmt.Sprintf("<%s.%s: %s>", p.scope.DefinedName(n.Value), member.Name, scalar(member.Value))
		}
	}
	return scalar(p.scope.Eval(expr))
}

func scalar(value python.Value) string {
	if text, ok := value.(string); ok {
		return quote(text)
	}
	return cmp.Or(python.Str(value), unknown)
}

// quote is Python's repr of a string.
func quote(text string) string {
	quoted := strconv.Quote(text)
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		return quoted
	}
	return "'" + strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "'", `\'`).Replace(quoted[1:len(quoted)-1]) + "'"
}
