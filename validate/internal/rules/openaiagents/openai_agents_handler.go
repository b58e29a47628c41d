package openaiagents

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Handler = &lint.Rule{
	Name: "openai-agents-handler", Severity: lint.Error,
	Finds: "A `FunctionTool` whose `on_invoke_tool` is not async or takes its JSON text for a dict, or whose " +
		"schema is a class",
	Cost: "Every call fails, and ends the agent's run.",
	Fix:  "make it an async def that parses its second argument with json.loads",
	Example: lint.Example{Sample: sdk.Name, File: "moon_tool.py", Diff: `
 from agents import FunctionTool

-def rise(context, arguments):
+async def rise(context, arguments):
     return "21:40"

 DESCRIPTION = "Give tonight's time of moonrise. Use it when the user plans a night walk."
 moonrise = FunctionTool("moonrise", DESCRIPTION, {"type": "object", "properties": {}}, rise)`},
	Check: lint.EachToolOf(sdk, checkHandler),
}

func checkHandler(p *lint.Pass, t *lint.Tool) {
	if class, isClass := option(t, "params_json_schema").(*python.Class); isClass {
		p.Report(t.Location, t, "the schema of %s is the class %s", t.Name, class.Def.Name.ID).
			WithCost("Importing the file fails.").WithAdvice("write %s.model_json_schema()", class.Def.Name.ID)
	}
	if !t.Dispatched || t.Entry == nil || len(t.Entry.Def.Decorators) > 0 {
		return
	}
	def, module := t.Entry.Def, t.Entry.Scope.Module
	// A function that is not async may still return a coroutine, so only a result that is plain data counts.
	isData := func(result *syntax.Return) bool {
		callee, _, _ := python.CallOf(t.Entry.Body().Eval(result.Value))
		return result.Value != nil && astutil.JSONType(t.Entry.Body(), result.Value) != "" ||
			python.Is(callee, "json.dumps", "builtins.str")
	}
	returnsText := python.Is(t.Entry.Scope.Eval(def.Returns), "builtins.str")
	if !def.Async && (returnsText || slices.ContainsFunc(p.Flow.Body(t.Entry).Returns, isData)) {
		p.ReportNode(module, def.Name, t, "the SDK awaits %s, which is not async", def.Name.ID).
			WithAdvice("make it an async def")
	}
	params := astutil.OwnParams(t.Entry)
	if len(params) != 2 {
		return
	}
	if use := keyedUse(t.Entry, params[1].Name); use != nil {
		p.ReportNode(module, use, t, "%s is JSON text, and is read as a dict", params[1].Name).
			WithAdvice("parse it first, with json.loads")
	}
}

// keyedUse finds name["key"] or name.get(...), in a function that neither assigns to the name nor tests its type.
func keyedUse(function *python.Function, name string) syntax.Node {
	value, _ := function.Body().Lookup(name)
	if _, isUnchanged := value.(python.Parameter); !isUnchanged || astutil.HasIdentifier(function.Def, "isinstance") {
		return nil
	}
	for _, node := range astutil.All[syntax.Expr](function.Def.Body...) {
		switch n := node.(type) {
		case *syntax.Subscript:
			if _, isKey := n.Index.(*syntax.Str); isKey && astutil.IsName(n.Value, name) {
				return n
			}
		case *syntax.Attribute:
			if n.Attr == "get" && astutil.IsName(n.Value, name) {
				return n
			}
		}
	}
	return nil
}
