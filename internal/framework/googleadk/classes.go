package googleadk

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Declaration is the method with which a class says what the model is sent.
const Declaration = "_get_declaration"

// BaseTool is the family of the classes that write their own declaration.
var BaseTool = framework.Family{
	Bases:   framework.Exports([]string{home, home + ".base_tool"}, "BaseTool"),
	Builtin: framework.NamedLike(home+".*BaseRetrievalTool", home+".*BaseAuthenticatedTool"),
}

var baseTool = &functiontools.ClassForm{
	Family:   BaseTool,
	Contract: &framework.Contract{Entry: "run_async", Async: python.Always},
	Form:     &functiontools.Form{Options: functiontools.Options{Schema: "declaration"}, ReadInput: readDeclaration},
}

func discover(s *functiontools.Spec, source *framework.Source) []framework.Tool {
	tools := slices.DeleteFunc(s.ReadAll(source), func(tool framework.Tool) bool {
		if tool.Object == nil {
			return false
		}
		isBase := tool.Object.Extended && tool.ModelName == "" && len(source.Instantiations(tool.Owner)) == 0
		// A class may only edit the request, as ADK's own google_search does.
		return isBase || tool.Entry == nil && tool.Object.Method("process_llm_request") != nil
	})
	family := framework.Family{Bases: framework.Exports(functionTool.Modules, functionTool.Name)}
	for _, lineage := range source.Subclasses(family) {
		for _, r := range readSubclass(s, source, lineage) {
			if lineage.Method(Declaration) != nil {
				r.Unresolved = []string{"name", "description", "input_schema"}
			}
			tools = append(tools, r.Tool)
		}
	}
	return tools
}

// readSubclass reads a subclass of FunctionTool. It is one tool if it picks its function, and else each instance is.
func readSubclass(
	s *functiontools.Spec, source *framework.Source, lineage *framework.Lineage,
) (readings []*functiontools.Reading) {
	if use := wrappedBy(lineage, python.Arguments{Open: true}); use.Function != nil {
		use.Form = function
		r := s.Read(source, use)
		r.Symbol, r.Owner = framework.Symbol(lineage.Scope, lineage.Def.Name.ID), lineage.Class
		r.Location = framework.Locate(lineage.Scope.Module, lineage.Def.Name.Span)
		r.Recipe = r.Recipe.Without("maker")
		source.Construction(lineage.Class, true).Apply(&r.Tool)
		return append(readings, r)
	}
	for _, site := range source.Instantiations(lineage.Class) {
		use := wrappedBy(lineage, site.Scope().Arguments(site.Node.(*syntax.Call)))
		if use.Function == nil {
			source.AddGap(s.Framework.Name, site, "this tool's function is chosen as the code runs", nil)
			continue
		}
		use.Form, use.Site = functionTool, site
		readings = append(readings, s.Read(source, use))
	}
	return readings
}

// wrappedBy follows a constructor to the function that it gives to FunctionTool's.
func wrappedBy(lineage *framework.Lineage, arguments python.Arguments) (use functiontools.Use) {
	instance := &python.Instance{
		Classes: lineage.Classes, Attributes: map[string]python.Value{}, Visit: func(python.Step) {},
		Default: func(name string) python.Value { return lineage.Declarations(name)[0].Value },
		InitBase: func(given python.Arguments) {
			value, _ := given.Get(0, "func")
			use.Function, use.Owner = framework.Callable(value)
			use.Bound = use.Function != nil && use.Function.Class() != nil
		},
	}
	instance.Construct(arguments)
	return use
}

// noteCallable records a gap for an object with __call__ among an agent's tools, which ADK takes for a function.
func noteCallable(s *functiontools.Spec, source *framework.Source, item framework.Listed) []framework.Tool {
	maker, _, _ := python.CallOf(item.Value)
	if class, ok := maker.(*python.Class); ok && !BaseTool.Has(class) {
		if _, isCallable := class.Lookup("__call__"); isCallable {
			source.AddGap(s.Framework.Name, item.Site, "this object is made a tool as the code runs", nil)
		}
	}
	return nil
}
