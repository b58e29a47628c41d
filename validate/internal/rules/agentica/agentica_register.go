package agentica

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/agentica"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var Register = &lint.Rule{
	Name: "agentica-register", Severity: lint.Error,
	Finds: "`register` before `super().__init__`, or with a wrong argument; a warning for a `Tool` that registers " +
		"nothing, or is given as a class",
	Cost: "The class cannot be constructed.",
	Fix:  "call super().__init__(name=...) first, and then self.register(self.method)",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
-        self.register(self.next_tide)
         super().__init__(name="tides")
+        self.register(self.next_tide)`},
	Check: checkRegistration,
}

var registerKeywords = strings.Fields(
	"function concurrency_safe is_read_only is_destructive available_when parameters_override")

func checkRegistration(p *lint.Pass) {
	if !p.IsImported("agentica") {
		return
	}
	for _, lineage := range p.Code.Subclasses(agentica.Family) {
		if p.Code.IsHost(lineage.Scope.Module) || lineage.HasUnknownAncestor() {
			continue
		}
		if init := lineage.Body().OwnFunction("__init__"); init != nil && lineage.Method("register") == nil {
			checkConstructor(p, lineage, init)
		}
		if !lineage.Extended && !mayRegister(p, lineage) {
			p.ReportNode(lineage.Scope.Module, lineage.Def.Name, nil, "%s registers no function", lineage.Def.Name.ID).
				DowngradeIf(len(p.Tools) > 0, lint.Warning).WithCost("Its methods are not offered to the model.")
		}
	}
	for _, item := range functiontools.AgentTools(p, "Agent", "agentica.Agent", "agentica.agent.Agent",
		"agentica.agent.base.Agent") {
		if class, ok := item.Value.(*python.Class); ok && agentica.Family.Has(class) {
			p.ReportNode(item.Module, item.Node, nil, "the class %s is given as a tool, not an instance", class.Def.Name.ID).
				Downgrade(lint.Warning).WithCost("None of its functions is offered to the model.").
				WithAdvice("write %s()", class.Def.Name.ID)
		}
	}
}

func checkConstructor(p *lint.Pass, lineage *framework.Lineage, init *python.Function) {
	body := p.Flow.Body(init)
	initialised := false
	for _, call := range body.Calls {
		if syntax.LastName(call.Func) == "__init__" {
			initialised = true
			for _, keyword := range call.Keywords {
				if len(lineage.Classes) == 1 && !slices.Contains([]string{"", "name", "description"}, keyword.Name) {
					p.ReportNode(body.Module(), keyword, nil, "Tool takes no %s", keyword.Name).
						WithAdvice("it takes name and description; add each function with self.register")
				}
			}
		}
		if body.OfSelf(call.Func) != "register" {
			continue
		}
		if !initialised && !astutil.HasIdentifier(init.Def, "functions") {
			p.ReportNode(body.Module(), call.Func, nil, "register is called before super().__init__")
			initialised = true
		}
		given := call.Argument(0, "function")
		if name := body.OfSelf(framework.Uncalled(given)); name != "" && !lineage.Extended {
			_, defined := lineage.Lookup(name)
			method := lineage.Method(name)
			if !defined && len(body.Here(given).Sources()) == 0 {
				p.ReportNode(body.Module(), given, nil, "%s has no method %s", lineage.Def.Name.ID, name).
					WithAdvice("check its name")
			} else if method != nil && given != framework.Uncalled(given) &&
				len(astutil.All[*syntax.FunctionDef](method.Def.Body...)) == 0 {
				p.ReportNode(body.Module(), given, nil, "this registers what %s returns, not the method", name).
					WithAdvice("leave out the brackets")
			}
		}
		for _, keyword := range call.Keywords {
			if keyword.Name != "" && !slices.Contains(registerKeywords, keyword.Name) {
				p.ReportNode(body.Module(), keyword, nil, "register takes no %s", keyword.Name).
					WithAdvice("a tool has its method's name and docstring; change those")
			}
		}
	}
}

// mayRegister also counts a class that only adds to the system prompt, and one whose instance registers from outside.
func mayRegister(p *lint.Pass, lineage *framework.Lineage) bool {
	return slices.ContainsFunc(lineage.Classes, func(class *python.Class) bool {
		return astutil.HasIdentifier(class.Def, "get_system_prompt") ||
			astutil.Contains(class.Def, func(a *syntax.Attribute) bool {
				return a.Attr == "functions" || strings.HasPrefix(a.Attr, "register")
			})
	}) || slices.ContainsFunc(p.Code.Instantiations(lineage.Class), func(site *framework.Site) bool {
		return site.Variable != "" && astutil.ModuleContains(site.Module, func(a *syntax.Attribute) bool {
			return a.Attr == "register" && syntax.LastName(a.Value) == site.Variable
		})
	})
}
