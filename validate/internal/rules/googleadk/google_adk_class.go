package googleadk

import (
	"slices"

	"toolkit/internal/framework/googleadk"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Class = &lint.Rule{
	Name: "google-adk-class", Severity: lint.Error,
	Finds: "A `BaseTool` with no `_get_declaration`, with another name in that, with a `run_async` that does not take " +
		"`args` and `tool_context`, or whose constructor does not pass on `name=` and `description=`",
	Cost: "Every call fails.",
	Fix:  "write async def run_async(self, *, args, tool_context)",
	Example: example(`
-    async def run_async(self, port):
+    async def run_async(self, *, args, tool_context):`),
	Check: lint.EachToolOf(adk, func(p *lint.Pass, t *lint.Tool) {
		if t.Object == nil {
			return
		}
		if t.Unoffered {
			p.Report(t.Location, t, "%s has no %s method", t.Symbol, googleadk.Declaration).
				WithCost("The model is never told of the tool.").
				WithAdvice("return a types.FunctionDeclaration from it, or write the tool as a function")
		}
		if t.Knows("name") && t.ModelName != "" && t.Object.Attribute("name").IsSet() && t.ModelName != t.Name {
			p.Report(t.Location, t, "%s is declared as %s, but ADK looks it up as %s", t.Symbol, t.ModelName, t.Name).
				WithAdvice("declare it with name=self.name")
		}
		if t.Entry != nil && len(t.Entry.Def.Decorators) == 0 && !takesArgsAndContext(t.Entry) {
			p.ReportNode(t.Entry.Scope.Module, t.Entry.Def.Name, t, "ADK calls run_async with args= and tool_context= only")
		}
		checkConstructor(p, t)
	}),
}

func takesArgsAndContext(method *python.Function) bool {
	taken := 0
	for _, param := range astutil.OwnParams(method) {
		switch {
		case param.Kind == syntax.VarKeyword:
			return true
		case astutil.IsStarred(param):
		case param.Name == "args" || param.Name == "tool_context":
			taken++
		case param.Default == nil:
			return false
		}
	}
	return taken == 2
}

// checkConstructor looks only at a class whose one parent is BaseTool.
func checkConstructor(p *lint.Pass, t *lint.Tool) {
	if len(t.Object.Classes) > 1 || t.Object.HasUnknownAncestor() {
		return
	}
	report := func(module *python.Module, call *syntax.Call) {
		isOpen := slices.ContainsFunc(call.Keywords, func(keyword *syntax.Keyword) bool { return keyword.Name == "" })
		if !isOpen && (call.Keyword("name") == nil || call.Keyword("description") == nil) {
			p.ReportNode(module, call, t, "BaseTool's constructor needs name= and description=").
				WithCost("Constructing the tool fails with a TypeError.").WithAdvice("give both, by keyword")
		}
	}
	init := t.Object.Method("__init__")
	if init == nil {
		for _, site := range p.Code.Instantiations(t.Owner) {
			report(site.Module, site.Node.(*syntax.Call))
		}
		return
	}
	for _, call := range astutil.All[*syntax.Call](init.Def) {
		if astutil.CallsMethod(call, "__init__") {
			report(init.Scope.Module, call)
		}
	}
}
