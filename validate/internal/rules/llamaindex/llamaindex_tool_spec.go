package llamaindex

import (
	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/framework/llamaindex"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var toolSpec = &lint.Rule{
	Name: "llamaindex-tool-spec", Severity: lint.Error,
	Finds: "A tool spec whose `spec_functions` is missing, is not a list, or names a method that the class lacks",
	Cost:  "to_tool_list() fails, so none of its tools load.",
	Fix:   "list the names of the methods in spec_functions",
	Example: example(`
 class Moon(BaseToolSpec):
-    spec_functions = ["moon_rise"]
+    spec_functions = ["moonrise"]`),
	Check: ifUsed(func(p *lint.Pass) {
		for _, lineage := range p.Code.Subclasses(llamaindex.ToolSpecs) {
			if !lineage.Extended && !lineage.HasUnknownAncestor() && lineage.Method("to_tool_list") == nil &&
				!setsAttributesByName(lineage) {
				checkToolSpec(p, lineage.Construct(python.Arguments{Open: true}))
			}
		}
	}),
}

func setsAttributesByName(lineage *framework.Lineage) bool {
	for _, class := range lineage.Classes {
		if astutil.HasIdentifier(class.Def, "setattr", "__getattr__") || len(class.Def.Decorators) > 0 {
			return true
		}
	}
	return false
}

func checkToolSpec(p *lint.Pass, object *framework.Object) {
	name, list := object.Def.Name.ID, object.Attribute("spec_functions")
	at := framework.Locate(list.Scope.Module, list.At)
	entries, isComplete := llamaindex.SpecFunctions(p.Code.Source, object)
	if text, isText := list.Value.(string); isText {
		p.Report(at, nil, "the spec_functions of %s is a string", name).WithAdvice("write [%q]", text)
	}
	// Its user may be another project, which then gives to_tool_list the names.
	if list.Missing && isComplete && entries == nil && !astutil.HasIdentifier(object.Def, "spec_functions") {
		p.Report(at, nil, "%s has no spec_functions", name).
			DowngradeIf(p.Code.Instantiations(object.Class) == nil, lint.Warning)
	}
	var methods []string
	for _, method := range astutil.Methods(object.Classes) {
		methods = append(methods, method.Def.Name.ID)
	}
	for _, entry := range entries {
		for _, item := range entry {
			method := python.Str(item)
			isAssigned := astutil.Contains(object.Def, func(n *syntax.Attribute) bool { return n.Attr == method })
			if !object.Attribute(method).Missing || isAssigned {
				continue
			}
			finding := p.Report(at, nil, "%s has no method %s", name, method)
			if meant := words.Nearest(method, methods); meant != "" {
				finding.WithAdvice("did you mean %s?", meant)
			}
		}
	}
}
