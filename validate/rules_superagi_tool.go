package validate

import (
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

func eachSuperAGITool(check func(p *pass, t *tool)) func(*pass) {
	return eachOf(&superagi.Framework, func(p *pass, t *tool) {
		if t.Object != nil {
			check(p, t)
		}
	})
}

func eachInputField(check func(p *pass, t *tool, field hints.Field)) func(*pass) {
	return eachSuperAGITool(func(p *pass, t *tool) {
		for i := 0; !t.Input.OfFunction && i < len(t.Input.Fields); i++ {
			check(p, t, t.Input.Fields[i])
		}
	})
}

var superagiToolRules = []*rule{{
	name: "superagi-args-schema", severity: Error, fixable: true,
	finds: "An `args_schema` that is missing, or not annotated with `Type[...]`",
	cost:  "The model is shown tool_input and kwargs in place of the tool's parameters.",
	fix:   "add args_schema: type[BaseModel] = ...; a tool with no parameters needs an empty model",
	check: eachSuperAGITool(checkArgsSchema),
}, {
	name: "superagi-constructor", severity: Error,
	finds: "A tool that needs constructor arguments; a warning if `get_tools` passes any",
	cost:  "SuperAGI builds each tool anew with no arguments, so it cannot load this one.",
	fix:   "give every field a default, and read settings with get_tool_config",
	check: func(p *pass) {
		needy := map[*python.Class]bool{}
		eachSuperAGITool(func(p *pass, t *tool) {
			if need := neededArgument(t.Object, t.Contract); need != "" && !t.Object.Extended {
				needy[t.Owner] = true
				p.found(t.Location, t, "%s has no default for %s", t.Symbol, need)
			}
		})(p)
		eachToolkit(func(p *pass, kit *superagi.Toolkit) {
			for i, method := 0, kit.Method("get_tools"); method != nil && i < len(p.flow.Body(method).Calls); i++ {
				call := p.flow.Body(method).Calls[i]
				class, ok := call.In.Scope.Eval(call.Func).(*python.Class)
				if ok && slices.Contains(kit.Tools, class) && !needy[class] && len(call.Args)+len(call.Keywords) > 0 {
					p.foundIn(method.Scope.Module, call, nil, "the arguments of %s are lost", class.Def.Name.ID).
						lower(Warning, call.Keyword("name") == nil).costs(
						"SuperAGI discards this instance, and builds another with no arguments.")
				}
			}
		})(p)
	},
}, {
	name: "superagi-reserved-name", severity: Error,
	finds: "A tool named `finish`, or an input field named like a method of pydantic's, such as `json`; a warning for " +
		"a field of your own that the host overwrites",
	cost: aborts,
	fix:  "rename it",
	check: func(p *pass) {
		eachSuperAGITool(func(p *pass, t *tool) {
			if t.of.MatchName(t.ModelName) == "finish" {
				p.found(t.nameAt(), t, "a call of %s ends the agent's run", t.ModelName).costs("The tool never runs.")
			}
			for _, name := range []string{"goals", "instructions"} {
				field := t.Object.Attribute(name)
				list, _ := field.Value.(*python.List)
				if python.Str(field.Value) != "" && field.Value != (python.None{}) || list != nil && len(list.Items) > 0 {
					p.foundIn(field.Scope.Module, field.At, t, "SuperAGI replaces %s with the agent's own", name).lower(Warning,
						true).costs("The tool never sees this value.")
				}
			}
		})(p)
		eachInputField(func(p *pass, t *tool, field hints.Field) {
			if field.Aliased == "" && slices.Contains(strings.Fields("json schema copy dict validate construct"), field.Name) {
				p.foundIn(field.Module, field.At, t, "pydantic 1 refuses a field named %s", field.Name)
			}
		})(p)
	},
}, {
	name: "superagi-pydantic", severity: Error,
	finds: "Pydantic 2's API, or a `Field` with no annotation; a warning for `pattern=`, which " +
		"pydantic 1 does not enforce",
	cost:  aborts,
	fix:   "use the form that pydantic 1.10 has",
	check: checkPydanticVersion,
}, {
	name: "superagi-field-alias", severity: Error,
	finds: "An input field with an alias",
	cost:  "SuperAGI drops the argument.",
	fix:   "remove the alias, and name the field as the model should",
	check: eachInputField(func(p *pass, t *tool, field hints.Field) {
		if field.Aliased != "" {
			p.foundIn(field.Module, field.At, t, "%s has the alias %s", field.Aliased, field.Name)
		}
	}),
}, {
	name: "superagi-field-type", severity: Error,
	finds: "An input field of a class that JSON has nothing for; a warning for an Enum or a nested model",
	cost:  unloaded,
	fix:   "use str, int, float, bool, Literal[...] or a list of them",
	check: eachInputField(func(p *pass, t *tool, field hints.Field) {
		hidden := find(field.Type, hints.Enum, hints.Object)
		if notJSON(field.Type) != "" {
			p.foundIn(field.Module, field.At, t, "%s, the type of %s, has no JSON Schema", notJSON(field.Type), field.Name)
		} else if hidden != nil {
			p.foundIn(field.Module, field.At, t, "the model is not shown what %s, the type of %s, holds",
				hidden.Name, field.Name).
				lower(Warning, true).costs("It gets a reference to a definition that is not in the prompt.")
		}
	}),
}, {
	name: "superagi-injection", severity: Error,
	finds: "`self.llm` or another of the host's objects, used and not declared",
	cost:  "SuperAGI injects only what the class declares, so the call fails with an AttributeError.",
	fix:   "declare it as a field with a default of None",
	check: eachSuperAGITool(checkInjection),
}, {
	name: "superagi-escaped-text", severity: Info,
	finds: "A parameter's description in a script other than Latin",
	cost:  `SuperAGI sends it as \uXXXX escapes, which take more tokens and are read less well.`,
	fix:   "explain the parameter in the tool's description, which is sent as it is",
	check: eachInputField(func(p *pass, t *tool, field hints.Field) {
		if strings.ContainsFunc(field.Description,
			func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }) {
			p.foundIn(field.Module, field.At, t, "the description of %s is sent as escapes", field.Name)
		}
	}),
}}

func checkArgsSchema(p *pass, t *tool) {
	written := t.Object.Attribute("args_schema")
	if t.Object.Method("args") != nil || t.Object.Method("execute") != nil || written.Uncertain {
		return
	}
	if written.Missing || written.Value == (python.None{}) {
		// With no parameters of its own, a tool still works if the model sends nothing.
		p.found(t.Location, t, "%s has no args_schema", t.Symbol).lower(Warning,
			len(t.Params) == 0 || t.InputSchema.Get("additionalProperties") != nil)
		return
	}
	if written.At != t.Object.Declarations("args_schema")[0].At || superagi.IsField(written) {
		return
	}
	module := written.Scope.Module
	for _, statement := range written.Scope.Owner().(*python.Class).Def.Body {
		if name, value := framework.Assignment(statement); name != nil && value != nil && value.Range() == written.At {
			hint, end := "type["+textOf(module, value)+"]", name.End
			if annotated, ok := statement.(*syntax.AnnAssign); ok {
				end = annotated.Annotation.Range().End
			}
			finding := p.foundIn(module, statement, t,
				"SuperAGI ignores the args_schema of %s, as it is not annotated with Type[...]", t.Symbol)
			if syntax.LastName(value) != "" {
				finding.advise("write args_schema: %s = %s", hint, textOf(module, value)).mend(
					pyedit.Replace(syntax.Span{Start: name.End, End: end}, ": "+hint))
			}
		}
	}
}

// neededArgument names a parameter of the constructor, or else a field, that must be given.
func neededArgument(object *framework.Object, contract *framework.Contract) string {
	if init := object.Method("__init__"); init != nil {
		i := slices.IndexFunc(ownParams(init),
			func(param *syntax.Param) bool { return param.Default == nil && !isStarred(param) })
		if i >= 0 {
			return ownParams(init)[i].Name
		}
		return ""
	}
	for _, class := range object.Classes {
		for _, statement := range class.Def.Body {
			name, _ := framework.Assignment(statement)
			if name == nil || name.ID[0] == '_' || !isAnnotated(statement) || contract.Fields[name.ID] != "" ||
				name.ID == "args_schema" {
				continue
			}
			// Under pydantic 1, what may be None defaults to None.
			hint := annotationOf(class, name.ID)
			optional := words.AnyIn(hint, "Optional", "None", "Any", "ClassVar")
			if object.Declarations(name.ID)[0].Missing && !optional && hint != "object" {
				return name.ID
			}
		}
	}
	return ""
}

var injected = strings.Fields(
	"llm goals instructions agent_id agent_execution_id resource_manager tool_response_manager")

func checkInjection(p *pass, t *tool) {
	if t.Object.Foreign() || t.Object.Extended {
		return
	}
	for _, method := range methodsOf(t.Object.Classes) {
		body := p.flow.Body(method)
		seen := strings.Contains(textOf(body.Module(), method.Def), "hasattr(")
		syntax.WalkAll(method.Def.Body, func(node syntax.Node) bool {
			name := body.OfSelf(node)
			if !seen && slices.Contains(injected, name) && !declares(t.Object, t.Contract, name) && !slices.Contains(body.Stores,
				node.(*syntax.Attribute)) {
				seen = true
				p.foundIn(body.Module(), node, t, "%s uses self.%s without declaring it", t.Symbol, name).advise(
					"add %s: Any = None to the class", name)
			}
			return true
		})
	}
}
