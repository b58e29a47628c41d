package validate

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/agentica"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

// eachHint makes a check for the parameters of the functions whose schema Agentica makes.
func eachHint(check func(p *pass, t *tool, param *syntax.Param, hint *hints.Type)) func(*pass) {
	return eachOf(&agentica.Framework, func(p *pass, t *tool) {
		if t.Entry == nil || t.WrittenAt != nil || !t.knows("name") && !t.knows("input_schema") {
			return
		}
		for _, param := range ownParams(t.Entry) {
			hint := &hints.Type{}
			if field := t.field(param.Name); field != nil {
				hint = field.Type
			} else if _, isClass := t.Entry.Scope.Eval(param.Annotation).(*python.Class); !isClass {
				hint = new(hints.Reader).Type(t.Entry.Scope, t.Entry.Scope.Eval(param.Annotation))
			}
			check(p, t, param, hint)
		}
	})
}

var agenticaDecorators = agentica.Exported("decorators", "tool")

func init() { frameworkSections[&agentica.Framework] = section{rules: agenticaRules} }

var agenticaRules = []*rule{{
	name: "agentica-async", severity: Error,
	finds: "`@tool` on an async function, or an async generator",
	cost:  "The body never runs, and the model gets the text of a coroutine as a success.",
	fix:   "remove the decorator, since Agentica awaits a plain async function",
	check: eachOf(&agentica.Framework, func(p *pass, t *tool) {
		if t.Entry == nil || !t.Entry.Def.Async {
			return
		}
		decorator := decoratorOf(t.Entry, agenticaDecorators...)
		if p.flow.Body(t.Entry).Yields {
			p.found(t.Location, t, "%s is an async generator", t.Symbol).advise("collect the parts, and return them")
		} else if decorator != nil {
			p.foundIn(t.Entry.Scope.Module, decorator, t, "@tool is on the async function %s", t.Symbol)
		}
	}),
}, {
	name: "agentica-parameter-lost", severity: Error,
	finds: "A parameter that Agentica leaves out, invents or fills in itself: untyped, starred, `A | B`, of an " +
		"arbitrary class, or named `agent` or `fc`",
	cost:  "The model cannot give it, or is asked for something that the schema does not describe.",
	fix:   "give it one plain type",
	check: eachHint(checkLostParameter),
}, {
	name: "agentica-lossy-type", severity: Warning,
	finds: "A hint that Agentica sends as a bare object or as a string: an Enum, a model, a date, a Path, Any, Sequence " +
		"or Union; info for a string or a list",
	cost: "The model is told the wrong type, and sends values that are refused.",
	fix:  "use str, int, float, bool, Literal[...] or list[...]",
	check: eachHint(func(p *pass, t *tool, param *syntax.Param, hint *hints.Type) {
		members, _ := hint.Members()
		if param.Annotation == nil || isStarred(param) || isInjected(param) || notJSON(hint) != "" ||
			agentica.SentType(hint) == "" {
			return
		}
		sent, meansObject := agentica.SentType(hint), holds(hint, hints.Mapping) || holds(hint, hints.Unknown)
		if len(members) > 1 || sent == "object" && !meansObject {
			module := t.Entry.Scope.Module
			p.foundIn(module, param.Annotation, t, "Agentica sends %s: %.40s as a bare %s", param.Name,
				textOf(module, param.Annotation), sent).
				lower(Info,
					len(members) == 2 && holds(hint, hints.Array) && (members[0].JSON == "string" || members[1].JSON == "string"))
		}
	}),
}, {
	name: "agentica-implicit-optional", severity: Warning, fixable: true,
	finds: "`x: T = None` without `| None`",
	cost:  "A model that sends null for it is refused.",
	fix:   "add | None to the hint",
	check: eachHint(func(p *pass, t *tool, param *syntax.Param, hint *hints.Type) {
		none, _ := param.Default.(*syntax.Singleton)
		if none == nil || none.Text != "None" || isInjected(param) || param.Annotation == nil || holds(hint, hints.Null) ||
			hint.Kind <= hints.Any {
			return
		}
		finding := p.foundIn(t.Entry.Scope.Module, param, t, "%s of %s defaults to None, which its hint does not allow",
			param.Name, t.Name)
		if _, quoted := param.Annotation.(*syntax.Str); !quoted && hint.Kind != hints.Union {
			finding.mend(pyedit.Insert(param.Annotation.Range().End, " | None"))
		}
	}),
}, {
	name: "agentica-ignored-metadata", severity: Warning,
	finds: "A description in `Field` or `Annotated` and not in the docstring, or `@tool(...)` on a method",
	cost:  "Agentica drops it, so the model never reads it.",
	fix:   "put it in the docstring",
	check: eachHint(func(p *pass, t *tool, param *syntax.Param, _ *hints.Type) {
		module := t.Entry.Scope.Module
		field := t.field(param.Name)
		if field != nil && field.Description+field.Type.Description+field.Type.Prose != "" && !t.explainsInProse(param.Name) {
			p.foundIn(module, param, t, "the description of %s is only in its hint or Field", param.Name).advise(
				t.of.DescribeParam, param.Name)
		}
		if call, ok := decoratorOf(t.Entry, agenticaDecorators...).(*syntax.Call); ok && t.Entry.Class() != nil &&
			(call.Keyword("name") != nil || call.Keyword("description") != nil) {
			p.foundIn(module, call, t, "register ignores the @tool on %s", t.Symbol).advise(
				"name the method as the tool is to be named, and describe it in the docstring")
		}
	}),
}, {
	name: "agentica-name", severity: Error,
	finds: "A name that Agentica drops the tool for, or replaces with `tool`; a warning if it loses part of it",
	cost:  "The model does not get the tool under its name.",
	fix:   "use at most 64 ASCII letters, digits and underscores",
	check: eachOf(&agentica.Framework, func(p *pass, t *tool) {
		switch {
		case !t.knows("name") || t.Entry == nil:
		case t.Name != t.ModelName && !isPlain(t.Name, "_"):
			p.found(t.Location, t, "Agentica makes %q of the name %s", t.ModelName, t.Name).lower(Warning, t.ModelName != "tool")
		case (!isPlain(t.ModelName, "_-") || len(t.ModelName) > 64) && p.refusing("OpenAI", "Azure", "Bedrock") == "":
			p.found(t.Location, t, "Agentica drops a tool named %q", t.ModelName)
		}
	}),
}, {
	name: "agentica-register", severity: Error,
	finds: "`register` before `super().__init__`, or with a wrong argument; a warning for a `Tool` that registers " +
		"nothing, or is given as a class",
	cost:  "The class cannot be constructed.",
	fix:   "call super().__init__(name=...) first, and then self.register(self.method)",
	check: checkRegistration,
}, {
	name: "agentica-removed-api", severity: Error,
	finds: "`Toolkit`, `MCPConfig(servers=)` or `Agent(mcp_config=)`, which Agentica does not have",
	cost:  "The program fails as it starts.",
	fix:   "derive from Tool; for MCP, use McpTool or an mcp_config.json file",
	check: checkRemovedAPI,
}, {
	name: "agentica-error-prefix", severity: Info,
	finds: "An error message that does not start with `Error:`",
	cost:  "Agentica counts the call as a success.",
	fix:   `start it with "Error: "`,
	check: eachEntry(func(p *pass, t *tool, body *callflow.Body) {
		for _, statement := range body.Returns {
			opening, _ := statement.Value.(*syntax.Str)
			if formatted, ok := statement.Value.(*syntax.FString); ok && len(formatted.Parts) > 0 {
				opening, _ = formatted.Parts[0].(*syntax.Str)
			}
			if t.of == &agentica.Framework && opening != nil && !strings.HasPrefix(opening.Value, "Error:") &&
				slices.ContainsFunc([]string{"error", "failed", "错误", "失败"},
					func(word string) bool { return strings.HasPrefix(strings.ToLower(opening.Value), word) }) {
				p.foundIn(body.Module(), statement.Value, t, `this error of %s does not start with "Error:"`, t.Name)
			}
		}
	}),
}}

func isInjected(param *syntax.Param) bool { return param.Name == "agent" || param.Name == "fc" }

func checkLostParameter(p *pass, t *tool, param *syntax.Param, hint *hints.Type) {
	found := func(format string) draft {
		return p.foundIn(t.Entry.Scope.Module, param, t, format, param.Name, t.Name)
	}
	const dropped = "Agentica drops the tool, or fails as the class registers it."
	members, _ := hint.Members()
	switch {
	case isStarred(param):
		found("Agentica lists the starred %s of %s as a required parameter").advise("name each parameter")
	case python.Is(t.Entry.Scope.Eval(param.Annotation), "agentica.Agent", "agentica.agent.Agent",
		"agentica.agent.base.Agent"):
		found("pydantic cannot validate the hint of %s of %s").costs(dropped).advise("leave it without a hint")
	case isInjected(param):
		if len(members) > 0 && (members[0].Kind == hints.Scalar || members[0].Kind == hints.Literal) {
			found("Agentica passes an object of its own as %s of %s").advise("rename it")
		}
	case param.Annotation == nil:
		found("%s of %s has no type, so Agentica leaves it out of the schema").lower(Warning, param.Default != nil)
	case notJSON(hint) != "":
		found("pydantic cannot validate the hint of %s of %s").costs(dropped)
	case isOnlyForCheckers(p.survey(t.Entry.Scope.Module).names(), param.Annotation):
		found("the hint of %s of %s is imported only under TYPE_CHECKING").costs(dropped)
	case agentica.SentType(hint) == "":
		found("%s of %s has a union written with |, so Agentica leaves it out of the schema")
	}
}

func isOnlyForCheckers(names *python.Names, hint syntax.Expr) (only bool) {
	if quoted, ok := hint.(*syntax.Str); ok {
		hint = syntax.ParseExpr(quoted.Value)
	}
	syntax.Walk(hint, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Name); ok {
			only = only || names.IsForCheckers(name.ID)
		}
		return true
	})
	return only
}

func checkRemovedAPI(p *pass) {
	if !p.imports("agentica") || p.pinsBelow("agentica", "1.0.7") {
		return
	}
	p.eachImportOf([]string{"agentica", "agentica.tools", "agentica.tools.base", "agentica.tools.toolkit"},
		[]string{"Toolkit"},
		func(module *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
			p.foundIn(module, alias, nil, "%s has no Toolkit", from.Module).advise("derive from Tool, in agentica.tools.base")
		})
	for _, removed := range [][2]string{{"MCPConfig", "servers"}, {"Agent", "mcp_config"}} {
		for _, site := range p.code.Calls(removed[0], func(callee python.Value) bool {
			name, _ := callee.(python.External)
			return strings.HasPrefix(string(name), "agentica.")
		}) {
			if value := site.Node.(*syntax.Call).Keyword(removed[1]); value != nil {
				p.found(framework.Locate(site.Module, value.Range()), nil,
					"%s takes no %s", removed[0], removed[1]).advise("use McpTool, or an mcp_config.json file")
			}
		}
	}
}
