package llamaindex

import (
	"cmp"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// ToolSpecs are the classes whose spec_functions names the methods that are tools.
var ToolSpecs = framework.Family{
	Bases:   framework.Exports([]string{specHome, "llama_index.tools.tool_spec.base"}, "BaseToolSpec"),
	Builtin: framework.NamedLike("llama_index.tools.*ToolSpec"),
}

// readToolSpecs leaves out the methods behind the tools that are already made.
func readToolSpecs(s *functiontools.Spec, source *framework.Source, made []framework.Tool) (tools []framework.Tool) {
	for _, lineage := range source.Subclasses(ToolSpecs) {
		if lineage.Extended && source.Instantiations(lineage.Class) == nil {
			continue
		}
		site := framework.SiteOf(lineage.Class)
		construction := source.Construction(lineage.Class, lineage.NeedsArguments())
		entries, isComplete := SpecFunctions(source, lineage.Construct(construction.Arguments))
		if !isComplete {
			source.AddGap(s.Framework.Name, site, "its spec_functions are chosen as the code runs", nil)
		}
		for _, entry := range entries {
			method := lineage.Method(python.Str(entry[0]))
			if method == nil || slices.ContainsFunc(made, func(tool framework.Tool) bool { return tool.Entry == method }) {
				continue
			}
			r := s.Read(source, functiontools.Use{Form: undecorated, Function: method, Owner: lineage.Class, Bound: true})
			r.OfferIf(site.Guards())
			construction.Apply(&r.Tool)
			r.Recipe = r.Recipe.With("spec_function", entry)
			if hasOwnMetadata(source, lineage) {
				r.Input = nil
				r.MarkUnresolved("description")
				r.MarkUnresolved("input_schema")
			}
			tools = append(tools, r.Tool)
		}
	}
	return tools
}

// SpecFunctions lists the entries of a tool spec. Each has a method's name, and maybe that of its async twin.
func SpecFunctions(source *framework.Source, toolSpec *framework.Object) (entries [][]any, isComplete bool) {
	var lists []python.Value
	attribute := toolSpec.Attribute("spec_functions")
	if attribute.Value == nil && !attribute.Missing {
		attribute = toolSpec.Declarations("spec_functions")[0]
		attribute.Uncertain = !toolSpec.HasUnknownAncestor()
	}
	if !attribute.Missing && (attribute.Value != nil || !toolSpec.HasUnknownAncestor()) {
		lists = append(lists, attribute.Value)
	}
	for _, arguments := range toolListCalls(source, toolSpec.Lineage) {
		// Where the class has a list, a computed one most likely picks from that.
		if given, _ := arguments.Get(0, "spec_functions"); isList(given) || given != nil && lists == nil {
			lists = append(lists, given)
		}
	}
	isComplete = !attribute.Uncertain
	for _, value := range lists {
		if !isList(value) {
			isComplete = false
			continue
		}
		for _, item := range value.(*python.List).Items {
			entry := []any{item}
			if pair, _ := python.Strings(item); len(pair) == 2 {
				entry = []any{pair[0], pair[1]}
			}
			if _, isName := entry[0].(string); !isName {
				isComplete = false
			} else if !slices.ContainsFunc(entries, func(other []any) bool { return other[0] == entry[0] }) {
				entries = append(entries, entry)
			}
		}
	}
	return entries, isComplete
}

func isList(value python.Value) bool {
	_, ok := value.(*python.List)
	return ok
}

// toolListCalls gives the arguments of each to_tool_list() on an instance of a class.
func toolListCalls(source *framework.Source, lineage *framework.Lineage) (calls []python.Arguments) {
	for _, site := range source.CallsNamed("to_tool_list") {
		call := site.Node.(*syntax.Call)
		if method, ok := call.Func.(*syntax.Attribute); ok {
			if class, _, _ := python.CallOf(site.Scope().Eval(method.Value)); class == python.Value(lineage.Class) {
				calls = append(calls, site.Scope().Arguments(call))
			}
		}
	}
	return calls
}

// hasOwnMetadata reports whether a tool spec, or its user, replaces what LlamaIndex reads from the methods.
func hasOwnMetadata(source *framework.Source, lineage *framework.Lineage) bool {
	isMapped := slices.ContainsFunc(toolListCalls(source, lineage), func(arguments python.Arguments) bool {
		_, given := arguments.Get(1, "func_to_metadata_mapping")
		return given
	})
	return isMapped || cmp.Or(lineage.Method("to_tool_list"), lineage.Method("get_metadata_from_fn_name"),
		lineage.Method("get_fn_schema_from_fn_name")) != nil
}

var toolClass = &functiontools.Form{
	Kind: functiontools.Registration, Docstring: readDocstring, ReadInput: readSchemaOrText,
	Options: functiontools.Options{Name: "name", Description: "description", Schema: "fn_schema"},
}

// readToolClasses reads the subclasses of BaseTool. One that is named as it is constructed is a gap.
func readToolClasses(s *functiontools.Spec, source *framework.Source) (tools []framework.Tool) {
	var family framework.Family
	for _, base := range []string{"BaseTool", "AsyncBaseTool", "FunctionTool", "QueryEngineTool", "RetrieverTool"} {
		family.Bases = append(family.Bases, framework.Exports(modules, base)...)
	}
	for _, lineage := range source.Subclasses(family) {
		if lineage.Extended && source.Instantiations(lineage.Class) == nil || source.IsHost(lineage.Scope.Module) {
			continue
		}
		construction := source.Construction(lineage.Class, lineage.NeedsArguments())
		entry := cmp.Or(lineage.Method("acall"), lineage.Method("__call__"))
		use := functiontools.Use{Form: toolClass, Function: entry, Owner: lineage.Class, Bound: true}
		use.Site = framework.SiteOf(lineage.Class)
		use.Set("metadata", metadataOf(lineage.Construct(construction.Arguments)))
		use = applyMetadata(use)
		if _, isNamed := use.Option("name").(string); !isNamed || entry == nil {
			source.AddGap(s.Framework.Name, use.Site, functiontools.MadeByClass, nil)
			continue
		}
		r := s.Read(source, use)
		r.Symbol = framework.Symbol(lineage.Scope, lineage.Def.Name.ID)
		r.Location = framework.Locate(lineage.Scope.Module, lineage.Def.Name.Span)
		construction.Apply(&r.Tool)
		tools = append(tools, r.Tool)
	}
	return tools
}

// metadataOf follows the metadata property to what it returns, or to the attribute that holds that.
func metadataOf(tool *framework.Object) python.Value {
	property := tool.Method("metadata")
	if property == nil {
		return tool.Attribute("metadata").Value
	}
	values := framework.ReturnedValues(property)
	if len(values) != 1 {
		return nil
	}
	opaque, _ := values[0].(python.Opaque)
	if held, ok := opaque.Expr.(*syntax.Attribute); ok {
		return tool.Attribute(held.Attr).Value
	}
	return values[0]
}
