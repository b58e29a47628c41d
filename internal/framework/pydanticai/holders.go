package pydanticai

import (
	"cmp"
	"fmt"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

func discover(s *functiontools.Spec, source *framework.Source) []framework.Tool {
	tools := slices.Concat(s.ReadAll(source), readUnknownReceivers(s, source))
	tellApart(tools)
	bases := framework.Exports([]string{home, home + ".toolsets", home + ".toolsets.abstract"}, "AbstractToolset")
	for _, lineage := range source.Subclasses(framework.Family{Bases: bases}) {
		if lineage.Body().OwnFunction("get_tools") != nil {
			source.AddGap(s.Framework.Name, framework.SiteOf(lineage.Class), "get_tools() makes this toolset's tools", nil)
		}
	}
	return tools
}

// tellApart gives a symbol of its own to a function that has the name of an earlier one. Both stay registered.
func tellApart(tools []framework.Tool) {
	first := map[[2]string]*python.Function{}
	for _, tool := range tools {
		key := [2]string{tool.File, tool.Symbol}
		if first[key] == nil {
			first[key] = tool.Entry
		} else if first[key] != tool.Entry && !tool.Conditional && tool.Recipe.Get("maker") != nil {
			tool.Symbol = fmt.Sprint(tool.Symbol, "_line", tool.Line)
		}
	}
}

// readUnknownReceivers reads @x.tool above a function that takes a RunContext, whatever x is.
func readUnknownReceivers(s *functiontools.Spec, source *framework.Source) (tools []framework.Tool) {
	for _, def := range source.DecoratedFunctions() {
		for _, decorator := range def.Node.(*syntax.FunctionDef).Decorators {
			method, isMethod := framework.Uncalled(decorator).(*syntax.Attribute)
			if !isMethod || method.Attr != WithContext.Name || WithContext.Matches(def.Scope(), method) {
				continue
			}
			function := def.Definition().(*python.Function)
			if params := function.Def.Params; len(params) > 0 && IsContext(function, params[0]) {
				tools = append(tools, s.Read(source, functiontools.Use{
					Form: WithContext, Function: function, Site: def.Beside(decorator), Decorator: decorator,
					Arguments: functiontools.BindArguments(function.Scope, decorator),
				}).Tool)
			}
		}
	}
	return tools
}

// holderOf gives the agent, toolset or capability that a function is registered with, or nil.
func holderOf(use functiontools.Use) python.Value {
	if use.Taker != nil {
		return python.Opaque{Scope: use.Taker.Scope(), Expr: use.Taker.Node.(syntax.Expr)}
	}
	if use.Form.Registers {
		return use.Receiver()
	}
	return nil
}

// inherit gives an option, for which a tool's toolset may have a default. That is added to the tool's Options.
func inherit(r *functiontools.Reading, keyword string) python.Value {
	if own := r.Use.Option(keyword); own != nil {
		return own
	}
	holder := holderOf(r.Use)
	_, call, scope := python.CallOf(holder)
	if call == nil || call.Keyword(keyword) == nil || framework.IsInstance(holder, Toolsets...) != python.Always {
		return nil
	}
	given := functiontools.Use{Arguments: scope.Arguments(call)}.Option(keyword)
	r.Options.Set(keyword, given)
	return given
}

// readHolder groups the tool with the others that are offered with it.
func readHolder(r *functiontools.Reading) {
	holder := holderOf(r.Use)
	if _, call, scope := python.CallOf(holder); call != nil {
		r.Server = framework.Locate(scope.Module, call.Range())
		rename(r, holder)
	}
}

// rename gives the tool the name that the wrappers around its toolset give it.
func rename(r *functiontools.Reading, holder python.Value) {
	name := r.ModelName
	found := *framework.Once(r.Source, func() *renamings { return findRenamings(r.Source) })
	var last *renaming
	for _, next := range found {
		if !slices.Contains(next.wraps, holder) {
			continue
		}
		if last != nil && !slices.Contains(next.wraps, last.wrapper) {
			r.Source.AddGap(r.Framework, next.site, framework.SecondName, nil)
			continue
		}
		last = next
		switch change := next.change.(type) {
		case string:
			name = change + "_" + name
		case *python.Dict:
			if i := slices.Index(change.Values, python.Value(name)); i >= 0 {
				name = python.Str(change.Keys[i])
			}
		default:
			r.MarkUnresolved("name")
		}
	}
	if name != r.ModelName && r.ModelName != "" {
		r.Recipe = r.Recipe.With("own_name", r.ModelName)
		r.Name, r.ModelName = name, name
	}
}

// renaming is a call of prefixed() or renamed(), or of the class that either makes.
type renaming struct {
	site    *framework.Site
	wrapper python.Value
	// wraps lists the toolsets inside it, from the outermost.
	wraps []python.Value
	// change is the prefix, or the dict from new names to old.
	change python.Value
}

// renamings has each after those that it wraps.
type renamings []*renaming

func findRenamings(source *framework.Source) *renamings {
	var found renamings
	for _, name := range []string{"prefixed", "renamed", "PrefixedToolset", "RenamedToolset"} {
		for _, site := range source.CallsNamed(name) {
			call := site.Node.(*syntax.Call)
			wrapper := python.Opaque{Scope: site.Scope(), Expr: call}
			change := cmp.Or(call.Keyword("prefix"), call.Keyword("name_map"))
			if change == nil && len(call.Args) > 0 {
				change = call.Args[len(call.Args)-1]
			}
			found = append(found, &renaming{site, wrapper, unwrap(wrapper), site.Scope().Eval(change)})
		}
	}
	slices.SortStableFunc(found, func(a, b *renaming) int { return len(a.wraps) - len(b.wraps) })
	return &found
}

// unwrap follows x.method(...), Wrapper(x, ...) and the tree's factories from a toolset to those inside it.
func unwrap(toolset python.Value) (inner []python.Value) {
	for range syntax.MaxNesting {
		callee, call, scope := python.CallOf(toolset)
		if call == nil {
			break
		}
		method, isMethod := call.Func.(*syntax.Attribute)
		_, isImported := callee.(python.External)
		factory, _ := framework.Callable(callee)
		switch {
		case factory != nil && len(framework.ReturnedValues(factory)) == 1:
			toolset = framework.ReturnedValues(factory)[0]
		case isMethod && !isImported:
			toolset = scope.Eval(method.Value)
		default:
			toolset = scope.Eval(call.Argument(0, "wrapped"))
		}
		inner = append(inner, toolset)
	}
	return inner
}

// readPrepare is for a function that can hide the tool at each step, or rewrite it.
func readPrepare(r *functiontools.Reading) {
	given := r.Use.Option("prepare")
	if given == nil {
		return
	}
	r.OfferIf([]framework.Guard{{Text: "its prepare function offers it"}})
	function, _ := framework.Callable(given)
	signs := []string{"description", "parameters_json_schema", "replace", "ToolDefinition"}
	mayRewrite := func(node syntax.Node) bool {
		expr, _ := node.(syntax.Expr)
		return slices.Contains(signs, syntax.LastName(expr))
	}
	if function == nil || framework.ContainsNode(function.Def.Body, mayRewrite) {
		r.MarkUnresolved("description")
		r.MarkUnresolved("input_schema")
	}
}
