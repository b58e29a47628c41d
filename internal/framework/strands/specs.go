package strands

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// This file reads the tools whose name, description and schema are written out in a dict, which Strands calls a spec.

const specVariable = "TOOL_SPEC"

// locator finds the nested keys of a dict in the source.
type locator = func(path ...string) spec.Location

// handler is PythonAgentTool. Strands makes one of each TOOL_SPEC module, so that has the same Options.
var handler = &functiontools.Form{
	Kind: functiontools.Constructor, Name: "PythonAgentTool", Modules: []string{"strands.tools", "strands.tools.tools"},
	Positional: handlerArguments, Keywords: handlerArguments, Required: handlerArguments, IsHandler: true,
	Options: functiontools.Options{Function: []string{"tool_func"}, Name: "tool_name"},
	Accepts: func(use functiontools.Use) bool { return python.Str(use.Option("tool_name")) != "" },
	ReadInput: func(r *functiontools.Reading) {
		at := r.Use.Site.Node
		if written := at.(*syntax.Call).Argument(1, "tool_spec"); written != nil {
			at = written
		}
		readSpec(r, r.Use.Option("tool_spec"), framework.DictKeyLocator(r.Use.Site.Scope(), at.Range()))
	},
}

var handlerArguments = []string{"tool_name", "tool_spec", "tool_func"}

// Entry looks a key up in a dict. A value that is computed is found, and may be nil.
func Entry(dict *python.Dict, key string) (value python.Value, found bool) {
	return dict.Get(key), slices.Contains(dict.Keys, python.Value(key))
}

// readSpec reads a spec into a tool that already has the name under which it is registered.
func readSpec(r *functiontools.Reading, value python.Value, locate locator) {
	dict, isKnown := value.(*python.Dict)
	if !isKnown {
		r.MarkUnresolved("description")
		readSchema(r, nil, locate)
		return
	}
	if name, isText := dict.Get("name").(string); isText {
		r.Rename(name)
		r.NameAt = locate("name")
	}
	description, isDescribed := Entry(dict, "description")
	r.Description = r.Text("description", framework.Attribute{Value: description, Missing: !isDescribed})
	r.DescriptionAt = locate("description")
	readSchema(r, dict.Get("inputSchema"), below(locate, "inputSchema"))
}

// readSchema reads an inputSchema, which may be under the key "json".
func readSchema(r *functiontools.Reading, schema python.Value, locate locator) {
	if outer, isDict := schema.(*python.Dict); isDict {
		if inner, isWrapped := Entry(outer, "json"); isWrapped {
			schema, locate = inner, below(locate, "json")
		}
	}
	if _, call, scope := python.CallOf(schema); call != nil && syntax.LastName(call.Func) == "model_json_schema" {
		r.ReadSchema(scope, schema, call.Range())
		return
	}
	r.SetWrittenSchema(schema, locate())
	r.SetWritten(locate)
	r.DescribeParam = `give %s a "description" in the inputSchema`
}

func below(locate locator, key string) locator {
	return func(path ...string) spec.Location { return locate(append([]string{key}, path...)...) }
}

// ModuleName is the name that a module's function must have, and under which Strands registers it.
func ModuleName(module *python.Module) string {
	return strings.TrimSuffix(path.Base(strings.TrimSuffix(module.Path, "/__init__.py")), ".py")
}

// WrittenSpec returns what a module assigns to TOOL_SPEC, or nil.
func WrittenSpec(module *python.Module) syntax.Expr {
	return framework.AssignedAtTop(module, specVariable)
}

// readModules reads the modules with a TOOL_SPEC, less those that give it to a tool which is already made.
func readModules(s *functiontools.Spec, source *framework.Source, made []framework.Tool) (tools []framework.Tool) {
	for _, module := range source.Modules {
		written := WrittenSpec(module)
		if written == nil {
			continue
		}
		value, _ := module.Scope().Lookup(specVariable)
		function := moduleFunction(module, value)
		isTaken := func(tool framework.Tool) bool {
			given, _ := tool.Options.Get(-1, "tool_spec")
			return function != nil && tool.Entry == function || given != nil && given == value
		}
		if slices.ContainsFunc(made, isTaken) || !isToolModule(source, module, function, value) {
			continue
		}
		name := ModuleName(module)
		at := framework.Locate(module, written.Range())
		tool := framework.Tool{Tool: &spec.Tool{Framework: s.Framework.Name, Location: at, Symbol: name}, Entry: function}
		if function != nil && function.Scope.Module == module {
			tool = framework.OfFunction(s.Framework.Name, function, nil)
		}
		tool.Dispatched = true
		tool.Recipe = tool.Recipe.With("module", name)
		tool.Rename(name)
		use := functiontools.Use{Form: handler}
		use.Set("tool_name", name)
		use.Set("tool_spec", value)
		r := s.Start(source, tool, use)
		readSpec(r, value, framework.DictKeyLocator(module.Scope(), written.Range()))
		tools = append(tools, r.Tool)
	}
	return tools
}

// moduleFunction gives the function that is named as its module is or else, as its author meant, as the spec is.
func moduleFunction(module *python.Module, toolSpec python.Value) *python.Function {
	value, isBound := module.Scope().Lookup(ModuleName(module))
	if dict, isKnown := toolSpec.(*python.Dict); isKnown && !isBound {
		value, _ = module.Scope().Lookup(python.Str(dict.Get("name")))
	}
	function, _ := value.(*python.Function)
	return function
}

// isToolModule tells Strands' modules, which need not import it, from other code that has a TOOL_SPEC.
func isToolModule(source *framework.Source, module *python.Module, f *python.Function, toolSpec python.Value) bool {
	usesStrands := source.Preferred == "strands" || source.Imports("strands")
	dict, isKnown := toolSpec.(*python.Dict)
	if !isKnown {
		return usesStrands && f != nil
	}
	schema, hasSchema := Entry(dict, "inputSchema")
	if f == nil {
		_, isNamed := Entry(dict, "name")
		return usesStrands && hasSchema && isNamed && DecoratedIn(module) == nil
	}
	takesToolUse := len(f.Def.Params) == 2 && f.Def.Params[1].Kind == syntax.VarKeyword
	outer, _ := schema.(*python.Dict)
	isWrapped := outer != nil && outer.Get("json") != nil && f.Def.Name.ID == ModuleName(module)
	return isWrapped || hasSchema && takesToolUse || usesStrands && (hasSchema || takesToolUse)
}

// DecoratedIn returns a @tool function that a module defines or imports, or nil. With one, Strands ignores a TOOL_SPEC.
func DecoratedIn(module *python.Module) *python.Function {
	for _, name := range module.Scope().Names() {
		value, _ := module.Scope().Lookup(name)
		if function, ok := value.(*python.Function); ok && Decorator.DecoratorOn(function) != nil {
			return function
		}
	}
	return nil
}

var agentTool = framework.Family{
	Bases:   []python.External{toolTypes + ".AgentTool"},
	Builtin: framework.NamedLike("strands.*.PythonAgentTool"), IgnoresArguments: true,
}

// readClasses reads the subclasses of AgentTool.
func readClasses(s *functiontools.Spec, source *framework.Source) (tools []framework.Tool) {
	for _, lineage := range source.Subclasses(agentTool) {
		construction := source.Construction(lineage.Class, lineage.NeedsArguments())
		object := lineage.Construct(construction.Arguments)
		name, isNamed := follow(object, object.Attribute("tool_name").Value).(string)
		if !isNamed {
			if !lineage.Extended {
				source.AddGap(s.Framework.Name, framework.SiteOf(lineage.Class), framework.ComputedName, nil)
			}
			continue
		}
		at := framework.Locate(lineage.Scope.Module, lineage.Def.Name.Span)
		symbol := framework.Symbol(lineage.Scope, lineage.Def.Name.ID)
		tool := framework.Tool{
			Tool:  &spec.Tool{Framework: s.Framework.Name, Location: at, Symbol: symbol},
			Entry: lineage.Method("stream"), Dispatched: true, Owner: lineage.Class,
		}
		tool.Rename(name)
		construction.Apply(&tool)
		r := s.Start(source, tool, functiontools.Use{Form: handler})
		toolSpec := follow(object, object.Attribute("tool_spec").Value)
		if dict, isKnown := toolSpec.(*python.Dict); isKnown {
			followed := &python.Dict{Keys: dict.Keys}
			for _, value := range dict.Values {
				followed.Values = append(followed.Values, follow(object, value))
			}
			toolSpec = followed
		}
		readSpec(r, toolSpec, func(...string) spec.Location { return at })
		tools = append(tools, r.Tool)
	}
	return tools
}

// follow goes through an object's properties and its attributes, as far as each has one known value.
func follow(object *framework.Object, value python.Value) python.Value {
	const maxSteps = 8
	for range maxSteps {
		opaque, _ := value.(python.Opaque)
		if read, ok := opaque.Expr.(*syntax.Attribute); ok && framework.ClassOfSelf(opaque.Scope.Eval(read.Value)) != nil {
			attribute := object.Attribute(read.Attr)
			if attribute.Uncertain {
				return nil
			}
			value = attribute.Value
		} else if getter, ok := value.(*python.Function); ok && len(framework.ReturnedValues(getter)) == 1 {
			value = framework.ReturnedValues(getter)[0]
		} else {
			return value
		}
	}
	return nil
}
