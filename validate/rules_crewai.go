package validate

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/framework/crewai"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

func init() { frameworkSections[&crewai.Framework] = section{rules: crewaiRules} }

var crewaiRules = []*rule{{
	name: "crewai-import", severity: Error, fixable: true,
	finds: "`BaseTool` or `tool` imported from `crewai_tools` or `crewai`",
	cost:  "Importing the file fails.",
	fix:   "import it from crewai.tools",
	check: func(p *pass) {
		names := []string{"BaseTool", "tool"}
		p.eachImportOf([]string{"crewai", "crewai_tools", "crewai_tools.tools.base_tool"}, names,
			func(module *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
				finding := p.foundIn(module, alias, nil, "%s has no %s", from.Module, alias.Name)
				if p.pinsBelow("crewai", "0.79") {
					finding.lower(Warning, true).costs("It was there before CrewAI 0.79; with a later one, importing the file fails.")
				} else {
					finding.mend(moveImport(module, from,
						"crewai.tools", func(a *syntax.Alias) bool { return slices.Contains(names, a.Name) })...)
				}
			})
		for _, t := range p.toolsOf(&crewai.Framework) {
			for i := 0; t.Owner != nil && i < len(t.Owner.Def.Bases) && !p.pinsBelow("crewai", "0.79"); i++ {
				base, ok := t.Owner.Def.Bases[i].(*syntax.Attribute)
				if ok && python.Is(t.Owner.Scope.Eval(base), "crewai.BaseTool", "crewai_tools.BaseTool") {
					p.foundIn(t.Owner.Scope.Module, base, t, "%s has no BaseTool", syntax.LastName(base.Value))
				}
			}
		}
	},
}, {
	name: "crewai-name", severity: Error,
	finds: "A name that starts with a digit once CrewAI has cleaned it; a warning if cleaning loses part of it",
	cost:  "CrewAI stops the whole crew.",
	fix:   "start with a letter, and use at most 64 ASCII letters, digits and underscores",
	check: eachOf(&crewai.Framework, func(p *pass, t *tool) {
		switch lost := strings.ContainsFunc(t.Name,
			func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }); {
		case !t.knows("name") || t.ModelName == "":
		case t.ModelName[0] <= '9':
			p.found(t.nameAt(), t, "CrewAI makes %s of the name %q, which starts with a digit", t.ModelName, t.Name)
		case lost || len(t.ModelName) >= 63 && len(t.Name) > 64:
			p.found(t.nameAt(), t, "CrewAI makes %s of the name %q", t.ModelName, t.Name).lower(Warning, true).costs(
				"The model does not see the name that you gave.")
		}
	}),
}, {
	name: "crewai-decorator", severity: Error, fixable: true,
	finds: "`@tool` with an argument that it does not take, on a method, or on a function that is then called",
	cost:  "Importing the file fails with a TypeError.",
	fix:   `give the name alone, as in @tool("name"); the description is the docstring`,
	check: eachOf(&crewai.Framework, checkCrewAIDecorator),
}, {
	name: "crewai-postponed-annotations", severity: Error,
	finds: "`from __future__ import annotations` where CrewAI infers a schema from hints that are not built in",
	cost:  "CrewAI cannot resolve the hint, so the tool has no schema and the crew stops.",
	fix:   "remove this import, or give the tool an args_schema",
	check: eachOf(&crewai.Framework, func(p *pass, t *tool) {
		if t.Entry != nil && t.sent().Schema == nil && crewai.UnresolvableHint(t.Entry) != "" {
			module := t.Entry.Scope.Module
			p.foundIn(module, module.Postponement(), t, "postponed annotations hide %s, in the signature of %s, from CrewAI",
				crewai.UnresolvableHint(t.Entry), t.Name)
		}
	}),
}, {
	name: "crewai-agent-tools", severity: Error, fixable: true,
	finds: "A plain function, a class or a LangChain tool among the `tools` of an `Agent` or `Task`",
	cost:  "CrewAI refuses it, so the agent cannot be made.",
	fix:   "make it with tool or BaseTool from crewai.tools",
	check: checkAgentTools,
}, {
	name: "crewai-no-schema", severity: Warning,
	finds: "A tool that reads arguments which CrewAI cannot see, as with `_run(**kwargs)` and no `args_schema`",
	cost:  "The model is shown no parameters.",
	fix:   "name the parameters, or give the tool an args_schema",
	check: eachOf(&crewai.Framework, func(p *pass, t *tool) {
		if t.Entry == nil || t.Input == nil || !t.Input.OfFunction || !t.knows("input_schema") || !t.knows("name") ||
			t.sent().Schema == nil || len(t.sent().Schema.Get("properties").(spec.Object)) > 0 {
			return
		}
		def := t.Entry.Def
		body := t.Entry.Scope.Module.File.Text[def.Body[0].Range().Start:def.End]
		if i := slices.IndexFunc(ownParams(t.Entry), func(param *syntax.Param) bool {
			return strings.Contains(body, param.Name)
		}); i >= 0 && !slices.Contains(t.Overridable, "input_schema") {
			p.foundIn(t.Entry.Scope.Module, ownParams(t.Entry)[i], t, "%s reads %s, but is sent with no parameters", t.Name,
				ownParams(t.Entry)[i].Name)
		}
	}),
}, {
	name: "crewai-nested-model", severity: Warning,
	finds: "An attribute taken from an argument that is a nested model",
	cost:  "CrewAI passes it as a dict, so the call fails with an AttributeError.",
	fix:   `index it, as in address["city"], or rebuild it with model_validate`,
	check: eachOf(&crewai.Framework, checkNestedModels),
}, {
	name: "crewai-env-var", severity: Error,
	finds: "An `EnvVar` with no description; a warning if the code counts on its default",
	cost:  "Pydantic refuses it, so the tool cannot be defined or constructed.",
	fix:   `add description="..."`,
	check: checkEnvVars,
}, {
	name: "crewai-exports", severity: Warning,
	finds: "In a CrewAI tool project, an `__init__.py` under `src` with no `__all__`",
	cost:  "crewai tool publish stops at it.",
	fix:   "add __all__, with the tools that the package exports",
	check: func(p *pass) {
		for _, module := range p.code.Modules {
			if strings.HasPrefix(module.Path, "src/") && module.IsPackage() && module.Err == nil && p.isCrewAIProject() {
				if names, declared, known := module.All(); !declared {
					p.found(p.wholeLine(module.Path, 1), nil, "%s has no __all__", module.Path)
				} else if i := slices.IndexFunc(names, p.survey(module).names().Lacks); i >= 0 &&
					!p.exists(path.Join(path.Dir(module.Path), names[i]+".py")) {
					p.found(p.wholeLine(module.Path, 1), nil, "__all__ names %s, which is not imported", names[i]).advise("import it")
				} else if known && len(names) == 0 && path.Dir(path.Dir(module.Path)) == "src" && len(p.tools) > 0 {
					p.found(p.wholeLine(module.Path, 1), nil,
						"%s exports no tool", module.Path).advise("import the tools there, and name them in __all__")
				}
			}
		}
	},
}, {
	name: "crewai-constructor", severity: Warning,
	finds: "In a CrewAI tool project, a class that needs constructor arguments; info elsewhere",
	cost:  "A JSON project, which names the class and passes nothing, cannot load it.",
	fix:   "give each argument a default",
	check: eachOf(&crewai.Framework, func(p *pass, t *tool) {
		if t.Object != nil && !t.Object.Foreign() && !t.Object.Attribute("name").Missing &&
			!t.Object.Attribute("description").Missing && t.Object.NeedsArguments() {
			p.found(t.Location, t, "%s cannot be constructed without arguments", t.Symbol).lower(Info, !p.isCrewAIProject())
		}
	}),
}, {
	name: "crewai-hidden-default", severity: Info,
	finds: "A default that the parameter's description does not mention",
	cost:  "CrewAI sends every parameter as required and drops defaults, so the model has to invent a value.",
	fix:   "state the default in the description, or allow None",
	check: eachOf(&crewai.Framework, func(p *pass, t *tool) {
		for _, param := range t.Params {
			said, value := strings.ToLower(param.Schema.Text("description")+t.Description), param.Schema.Get("default")
			if field := t.field(param.Name); field != nil && value != nil && !param.DescriptionUnknown && !holds(field.Type,
				hints.Null) &&
				!strings.Contains(said, "default") && !strings.Contains(said, "默认") && !strings.Contains(said,
				strings.ToLower(python.Str(value))) {
				p.found(param.Location, t, "the model is not told the default of %s of %s", param.Name, t.Name)
			}
		}
	}),
}}

func (c *context) isCrewAIProject() bool {
	lines := c.lines("pyproject.toml")
	return slices.Contains(lines, "[tool.crewai]") && slices.ContainsFunc(lines,
		func(line string) bool { return strings.ReplaceAll(line, " ", "") == `type="tool"` })
}
