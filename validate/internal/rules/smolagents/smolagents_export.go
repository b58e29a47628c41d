package smolagents

import (
	"slices"
	"strings"

	"toolkit/internal/framework/smolagents"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// Export follows https://github.com/huggingface/smolagents/issues/1162 and
// https://github.com/huggingface/smolagents/issues/110.
var Export = &lint.Rule{
	Name: "smolagents-export", Severity: lint.Error,
	Finds: "A tool that is saved, pushed to the Hub or run by a remote executor, and that smolagents cannot rebuild " +
		"from its own source; a warning for a required constructor argument in a class that is left for others to use",
	Cost: "smolagents refuses to save the tool, or to send it to a remote executor.",
	Fix:  "import what a method uses inside it, and give the constructor's parameters constant defaults",
	Example: lint.Example{Sample: "smolagents", File: "moon_tool.py", Diff: `
-import json
 from smolagents import tool

 @tool
 def moonrise() -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk."""
+    import json
     return json.dumps({"time": "21:40"})

 moonrise.save("moonrise")`},
	Check: lint.EachToolOf(&smolagents.Framework, checkExport),
}

func checkExport(p *lint.Pass, t *lint.Tool) {
	exported := lint.Cached(p, findExported)
	if t.Object == nil {
		if t.Entry != nil && exported[t.Entry] {
			checkSelfContained(p, t, t.Entry)
		}
		return
	}
	// smolagents reads only the class's own body.
	class, isExported := t.Object.Class, exported[t.Object.Class]
	if init := class.Body().OwnFunction("__init__"); init != nil {
		checkConstructor(p, t, init, isExported)
	}
	if !isExported {
		return
	}
	for _, statement := range class.Def.Body {
		if assign, ok := statement.(*syntax.Assign); ok && astutil.Contains(assign.Value, isComplex) {
			p.ReportNode(class.Scope.Module, assign.Targets[0], t, "%s of %s is more than constants and dicts",
				syntax.LastName(assign.Targets[0]), t.Symbol).WithAdvice("set it in __init__")
		}
	}
	for _, method := range astutil.Methods([]*python.Class{class}) {
		checkSelfContained(p, t, method)
	}
}

// exportedSet holds the classes and functions of the tools that smolagents is asked to write out as source.
type exportedSet map[python.Value]bool

func findExported(p *lint.Pass) exportedSet {
	exported := exportedSet{}
	add := func(tool python.Value) {
		if class, _, _ := python.CallOf(tool); class != nil {
			tool = class
		}
		exported[tool] = true
	}
	saved := map[syntax.Node]bool{}
	for _, site := range slices.Concat(p.Code.CallsNamed("save"), p.Code.CallsNamed("push_to_hub")) {
		if method, ok := site.Node.(*syntax.Call).Func.(*syntax.Attribute); ok {
			receiver := site.Scope().Eval(method.Value)
			_, call, _ := python.CallOf(receiver)
			saved[call] = true
			add(receiver)
		}
	}
	for _, agent := range agents(p) {
		executor := python.Str(agent.Scope().Eval(agent.Node.(*syntax.Call).Keyword("executor_type")))
		if saved[agent.Node] || executor != "" && executor != "local" {
			for _, item := range toolsOf(agent) {
				add(item.Value)
			}
		}
	}
	return exported
}

func checkConstructor(p *lint.Pass, t *lint.Tool, init *python.Function, isExported bool) {
	for _, param := range astutil.OwnParams(init) {
		switch param.Default.(type) {
		case *syntax.Str, *syntax.Num, *syntax.Singleton, *syntax.Dict, *syntax.List, *syntax.Set:
			continue
		}
		if param.Kind != syntax.Ordinary || !isExported && param.Default != nil {
			continue
		}
		finding := p.ReportNode(init.Scope.Module, param, t, "%s of %s has no constant default", param.Name, t.Symbol).
			WithAdvice("give it one, such as None")
		// A project that constructs the tool itself, and does not export it, has nothing to change.
		if !isExported {
			finding.Downgrade(lint.Warning).DowngradeIf(len(p.UsesOf(t.Owner)) > 0, lint.Info)
		}
	}
}

// isComplex recognises what smolagents refuses in a class attribute. That includes any list.
func isComplex(node syntax.Node) bool {
	switch node.(type) {
	case *syntax.Name, *syntax.List, *syntax.Tuple, *syntax.BinOp, *syntax.UnaryOp, *syntax.FString, *syntax.Call:
		return true
	}
	return false
}

// provided are the names that a tool's rebuilt source is given.
var provided = strings.Fields(
	"Any collections datetime itertools math queue random re stat statistics time unicodedata")

// checkSelfContained finds the first use in a function of each name that only its file defines.
func checkSelfContained(p *lint.Pass, t *lint.Tool, function *python.Function) {
	module, seen := function.Scope.Module, slices.Clone(provided)
	for _, name := range astutil.All[*syntax.Name](function.Def.Body...) {
		isOwn := slices.Contains(function.Body().Names(), name.ID)
		if isOwn || slices.Contains(seen, name.ID) || !slices.Contains(module.Scope().Names(), name.ID) {
			continue
		}
		seen = append(seen, name.ID)
		p.ReportNode(module, name, t, "%s uses %s, which is defined outside it", function.Def.Name.ID, name.ID).
			WithAdvice("import or define it inside %s", function.Def.Name.ID)
	}
}
