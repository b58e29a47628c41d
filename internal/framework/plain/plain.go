// Package plain reads tools that are ordinary Python functions.
package plain

import (
	"fmt"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/hints"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

const name = "python"

// Framework is plain functions, with no library behind them.
var Framework = framework.Framework{Name: name, Discover: listed, Adopt: adopt}

// listed finds the functions that a module puts in a list called tools.
func listed(module *python.Module) (tools []framework.Tool) {
	if text := module.File.Text; !strings.Contains(text, "tools") && !strings.Contains(text, "TOOLS") {
		return nil
	}
	// Scopes are built only around a match, since most files have none.
	var search func(body []syntax.Stmt, scope func() *python.Scope)
	search = func(body []syntax.Stmt, scope func() *python.Scope) {
		syntax.WalkAll(body, func(node syntax.Node) bool {
			switch def := node.(type) {
			case *syntax.FunctionDef:
				search(def.Body, func() *python.Scope { return scope().Definition(def).(*python.Function).Body() })
				return false
			case *syntax.ClassDef:
				search(def.Body, func() *python.Scope { return scope().Definition(def).(*python.Class).Body() })
				return false
			}
			if list := toolsList(node); list != nil {
				for _, item := range items(scope(), list) {
					if function, ok := item.(*python.Function); ok && function.TopLevel() {
						tools = append(tools, read(function, nil))
					}
				}
			}
			return true
		})
	}
	search(module.File.Body, module.Scope)
	return tools
}

// toolsList returns the value in "tools=..." or "tools = ...".
func toolsList(node syntax.Node) syntax.Expr {
	var target, value syntax.Expr
	switch n := node.(type) {
	case *syntax.Keyword:
		if n.Name == "tools" {
			return n.Value
		}
	case *syntax.Assign:
		target, value = n.Targets[0], n.Value
	case *syntax.AnnAssign:
		target, value = n.Target, n.Value
	case *syntax.AugAssign:
		target, value = n.Target, n.Value
	}
	switch t := target.(type) {
	case *syntax.Name:
		if strings.EqualFold(t.ID, "tools") {
			return value
		}
	case *syntax.Attribute:
		if t.Attr == "tools" {
			return value
		}
	}
	return nil
}

// items returns what is known of a list, even when it is joined to an unknown one.
func items(scope *python.Scope, list syntax.Expr) (values []python.Value) {
	switch n := list.(type) {
	case *syntax.BinOp:
		return append(items(scope, n.Left), items(scope, n.Right)...)
	case *syntax.List:
		for _, item := range n.Items {
			if starred, ok := item.(*syntax.Starred); ok {
				values = append(values, items(scope, starred.Value)...)
			} else {
				values = append(values, scope.Eval(item))
			}
		}
		return values
	}
	if known, ok := scope.Eval(list).(*python.List); ok {
		return known.Items
	}
	return nil
}

func adopt(module *python.Module, symbol string) ([]framework.Tool, error) {
	if symbol == "" {
		return public(module)
	}
	outer, method, isMethod := strings.Cut(symbol, ".")
	value, bound := module.Scope().Lookup(outer)
	if own := module.Scope().OwnFunction(outer); own != nil {
		value = own
	}
	class, isClass := value.(*python.Class)
	if isClass && isMethod {
		value, bound = class.Lookup(method)
	}
	switch function, isFunction := value.(*python.Function); {
	case isFunction && isMethod == isClass && (isClass || function.TopLevel()):
		return []framework.Tool{read(function, class)}, nil
	case !bound:
		return nil, fmt.Errorf("%s defines no %s%s", module.Path, symbol, functionsIn(module))
	case isClass && !isMethod:
		return nil, fmt.Errorf("%s is a class; name one of its methods, as in %s:%s.METHOD", symbol, module.Path, symbol)
	}
	return nil, fmt.Errorf("%s in %s is not a function that can be read from the source; define it once, with def", symbol, module.Path)
}

func functionsIn(module *python.Module) string {
	tools, _ := public(module)
	if len(tools) == 0 {
		return ""
	}
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return "; its functions are " + strings.Join(names, ", ")
}

// public reads the functions in __all__, else the public ones that the module defines.
func public(module *python.Module) (tools []framework.Tool, err error) {
	names, declared, known := module.All()
	if declared && !known {
		return nil, fmt.Errorf("__all__ in %s is computed; write it as a list of names, or name each tool as %s:NAME", module.Path, module.Path)
	}
	if !declared {
		names = module.Scope().Names()
	}
	for _, name := range names {
		function := module.Scope().OwnFunction(name)
		if declared && function == nil {
			imported, _ := module.Scope().Lookup(name)
			function, _ = imported.(*python.Function)
		}
		if function != nil && function.TopLevel() && (declared || name[0] != '_') {
			tools = append(tools, read(function, nil))
		}
	}
	return tools, nil
}

func read(function *python.Function, owner *python.Class) framework.Tool {
	def, module := function.Def, function.Scope.Module
	text, docKnown := function.Doc()
	doc := docstring.Parse(text)
	tool := &spec.Tool{
		Name: def.Name.ID, ModelName: def.Name.ID, Symbol: def.Name.ID, Framework: name,
		Location: framework.Locate(module, def.Name.Span), Description: doc.Description,
	}
	tool.DescriptionAt = tool.Location
	if literal := python.Docstring(def.Body); literal != nil {
		tool.DescriptionAt = framework.Locate(module, literal.Span)
	}
	if !docKnown {
		tool.Description, tool.Unresolved = "", []string{"description"}
	}
	params := def.Params
	if owner != nil {
		tool.Symbol = owner.Def.Name.ID + "." + tool.Name
		if function.Class() != owner {
			tool.Location = framework.Locate(owner.Scope.Module, owner.Def.Name.Span)
		}
		if len(params) > 0 && !function.Decorated("builtins.staticmethod") {
			params = params[1:]
		}
	}
	readParams(tool, function.Scope, params, doc, docKnown)
	return framework.Tool{Tool: tool, Entry: function, Owner: owner}
}

func readParams(tool *spec.Tool, scope *python.Scope, params []*syntax.Param, doc docstring.Doc, docKnown bool) {
	var converter hints.Converter
	var fields []hints.Field
	open := false
	for _, param := range params {
		if param.Kind == syntax.VarPositional || param.Kind == syntax.VarKeyword {
			open = open || param.Kind == syntax.VarKeyword
			continue
		}
		field := converter.Field(scope, param.Name, param.Annotation, param.Default)
		field.Describe(doc.Params[param.Name])
		fields = append(fields, field)
		tool.Params = append(tool.Params, spec.Param{
			Name: param.Name, Required: field.Required, Schema: field.Schema,
			Location:           framework.Locate(scope.Module, param.Span),
			DescriptionUnknown: field.DescriptionUnknown || !docKnown,
		})
	}
	tool.InputSchema = hints.Object(fields)
	if open {
		tool.InputSchema = tool.InputSchema.With("additionalProperties", true)
	}
	if len(converter.Definitions) > 0 {
		tool.InputSchema = tool.InputSchema.With("$defs", converter.Definitions)
	}
	if converter.Unresolved {
		tool.Unresolved = append(tool.Unresolved, "input_schema")
	}
}
