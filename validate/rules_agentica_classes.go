package validate

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/agentica"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

var registerKeywords = strings.Fields(
	"function concurrency_safe is_read_only is_destructive available_when parameters_override")

func checkRegistration(p *pass) {
	if !p.imports("agentica") {
		return
	}
	for _, lineage := range p.code.Derived(agentica.Family) {
		if p.code.IsHost(lineage.Scope.Module) || lineage.Foreign() {
			continue
		}
		if init := lineage.Body().OwnFunction("__init__"); init != nil && lineage.Method("register") == nil {
			checkConstructor(p, lineage, init)
		}
		if !lineage.Extended && !mayRegister(p, lineage) {
			p.foundIn(lineage.Scope.Module, lineage.Def.Name, nil, "%s registers no function", lineage.Def.Name.ID).
				lower(Warning, len(p.tools) > 0).costs("Its methods are not offered to the model.")
		}
	}
	for _, item := range p.agentTools("Agent", "agentica.Agent", "agentica.agent.Agent", "agentica.agent.base.Agent") {
		if class, ok := item.Value.(*python.Class); ok && agentica.Family.Has(class) {
			p.foundIn(item.Module, item.Node, nil, "the class %s is given as a tool, not an instance", class.Def.Name.ID).
				lower(Warning, true).costs("None of its functions is offered to the model.").advise("write %s()", class.Def.Name.ID)
		}
	}
}

func checkConstructor(p *pass, lineage *framework.Lineage, init *python.Function) {
	body, initialised := p.flow.Body(init), false
	for _, call := range body.Calls {
		if syntax.LastName(call.Func) == "__init__" {
			initialised = true
			for _, keyword := range call.Keywords {
				if len(lineage.Classes) == 1 && !slices.Contains([]string{"", "name", "description"}, keyword.Name) {
					p.foundIn(body.Module(), keyword, nil,
						"Tool takes no %s", keyword.Name).advise("it takes name and description; add each function with self.register")
				}
			}
		}
		if body.OfSelf(call.Func) != "register" {
			continue
		}
		if !initialised && !strings.Contains(textOf(body.Module(), init.Def), "self.functions") {
			p.foundIn(body.Module(), call.Func, nil, "register is called before super().__init__")
			initialised = true
		}
		given := call.Argument(0, "function")
		if name := body.OfSelf(framework.Uncalled(given)); name != "" && !lineage.Extended {
			_, defined := lineage.Lookup(name)
			method := lineage.Method(name)
			if !defined && len(body.Here(given).Sources()) == 0 {
				p.foundIn(body.Module(), given, nil, "%s has no method %s", lineage.Def.Name.ID, name).advise("check its name")
			} else if method != nil && given != framework.Uncalled(given) &&
				!strings.Contains(textOf(body.Module(), method.Def)[len("async def"):], "def ") {
				p.foundIn(body.Module(), given, nil, "this registers what %s returns, not the method", name).advise(
					"leave out the brackets")
			}
		}
		for _, keyword := range call.Keywords {
			if keyword.Name != "" && !slices.Contains(registerKeywords, keyword.Name) {
				p.foundIn(body.Module(), keyword, nil,
					"register takes no %s", keyword.Name).advise("a tool has its method's name and docstring; change those")
			}
		}
	}
}

// mayRegister also counts a class that only adds to the system prompt, and one whose instance registers from outside.
func mayRegister(p *pass, lineage *framework.Lineage) bool {
	return slices.ContainsFunc(lineage.Classes, func(class *python.Class) bool {
		text := textOf(class.Scope.Module, class.Def)
		return strings.Contains(text, ".register") || strings.Contains(text, ".functions") || strings.Contains(text,
			"get_system_prompt")
	}) || slices.ContainsFunc(p.code.Instantiations(lineage.Class), func(site *framework.Site) bool {
		return site.Variable != "" && strings.Contains(site.Module.File.Text, site.Variable+".register(")
	})
}
