package validate

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

func init() { frameworkSections[&langchain.Framework] = section{rules: langchainRules} }

const importFails = "Importing the file fails."

var langchainRules = []*rule{{
	name: "langchain-import", severity: Error, fixable: true,
	finds: "`Tool`, `StructuredTool`, `tool` or `pydantic_v1` imported from where LangChain 1 no longer has it; " +
		"a warning if an older version is allowed",
	cost: importFails,
	fix:  "import it from langchain_core.tools",
	check: func(p *pass) {
		if !p.imports("langchain") && !p.imports("langchain_core") || p.pinsBelow("langchain", "1") ||
			p.pinsBelow("langchain-core", "1") {
			return
		}
		isOlderAllowed := !p.pinsFrom("langchain", "1") && !p.pinsFrom("langchain-core", "1")
		p.eachImportOf([]string{"langchain.pydantic_v1", "langchain_core.pydantic_v1"}, []string{"BaseModel", "Field"},
			func(module *python.Module, from *syntax.ImportFrom, _ *syntax.Alias) {
				p.foundIn(module, from, nil, "since LangChain 1, there is no %s", from.Module).lower(Warning,
					isOlderAllowed).advise("import from pydantic")
			})
		for home, names := range map[string][]string{
			"langchain.tools": {"Tool", "StructuredTool"}, "langchain.agents": {"Tool", "tool"},
		} {
			p.eachImportOf([]string{home}, names, func(module *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
				p.foundIn(module, alias, nil, "since LangChain 1, %s has no %s", home, alias.Name).lower(Warning, isOlderAllowed).
					mend(moveImport(module, from,
						"langchain_core.tools", func(a *syntax.Alias) bool { return slices.Contains(names, a.Name) })...)
			})
		}
	},
}, {
	name: "langchain-decorator", severity: Error, fixable: true,
	finds: "`@tool` with a keyword that it does not take, on a method, or on a function that is then called",
	cost:  "Importing the file fails with a TypeError.",
	fix:   `give the name first and without a keyword, as in @tool("name")`,
	check: eachLangChainFunction(checkLangChainDecorator),
}, {
	name: "langchain-docstring", severity: Error,
	finds: "A docstring that `parse_docstring=True` refuses; a warning for a parameter's description that LangChain drops",
	cost:  "Importing the file fails with a ValueError.",
	fix:   "after the description, leave an empty line and write Args:, with a line for each parameter",
	check: eachLangChainFunction(checkLangChainDocstring),
}, {
	name: "langchain-signature", severity: Error,
	finds: "A signature that cannot become a schema or be called by it: a class that JSON has nothing " +
		"for, a wrapper without " +
		"`functools.wraps`, or several parameters in a one-string `Tool`; a warning for starred parameters",
	cost:  "The tool cannot be given to a model.",
	fix:   "give the tool named parameters, with hints that JSON can hold",
	check: eachLangChainFunction(checkLangChainSignature),
}, {
	name: "langchain-tool-exception", severity: Warning,
	finds: "A `ToolException` from a tool that does not set `handle_tool_error`",
	cost:  "It ends the agent, and the model never reads the message.",
	fix:   "set handle_tool_error=True on the tool, or return the message",
	check: eachLangChainFunction(func(p *pass, t *tool) {
		body := p.flow.Body(t.Entry)
		for _, raise := range body.Raises {
			if raise.Exception != nil && python.Is(body.Scope.Eval(framework.Uncalled(raise.Exception)),
				langchain.Spellings("ToolException")...) &&
				!fact(p.context, readErrorHandling).isSomewhere && !strings.Contains(textOf(body.Module(), t.Entry.Def),
				"except ToolException") {
				p.foundIn(body.Module(), raise, t, "%s raises ToolException, and nothing handles it", t.Name)
				return
			}
		}
	}),
}, {
	name: "langchain-artifact", severity: Error,
	finds: "`response_format=\"content_and_artifact\"` on a tool that returns something other than a pair",
	cost:  "The call fails with a ValueError.",
	fix:   "return the text for the model and the artifact, as in: return summary, data",
	check: eachLangChainFunction(func(p *pass, t *tool) {
		body := p.flow.Body(t.Entry)
		for _, statement := range body.Returns {
			tuple, isTuple := statement.Value.(*syntax.Tuple)
			if langchainOption(t, "response_format") == "content_and_artifact" &&
				(isTuple && len(tuple.Items) != 2 || kindOfValue(body.Scope, statement.Value) != "") {
				p.foundIn(body.Module(), statement, t, "%s must return a pair", t.Name)
			}
		}
	}),
}}

type errorHandling struct{ isSomewhere bool }

// readErrorHandling counts any way in which the toolkit may catch what its tools raise.
func readErrorHandling(c *context) errorHandling {
	return errorHandling{
		c.code.Mentions("handle_tool_error", "wrap_tool_call", "ToolRetryMiddleware", "ToolErrorMiddleware"),
	}
}

func eachLangChainFunction(check func(p *pass, t *tool)) func(*pass) {
	return eachOf(&langchain.Framework, func(p *pass, t *tool) {
		if t.Entry != nil {
			check(p, t)
		}
	})
}

// langchainCall is the decorator's call or the constructor's that makes a tool, or nil.
func langchainCall(t *tool) (*syntax.Call, *python.Scope) {
	if call, ok := decoratorOf(t.Entry, langchain.Spellings("tool")...).(*syntax.Call); ok {
		return call, t.Entry.Scope
	} else if t.Object == nil && len(t.Uses) > 0 {
		_, call, scope := python.CallOf(t.Uses[0])
		return call, scope
	}
	return nil, nil
}

func langchainOption(t *tool, keyword string) python.Value {
	if call, scope := langchainCall(t); call != nil {
		return scope.Eval(call.Keyword(keyword))
	} else if t.Object != nil {
		return t.Object.Attribute(keyword).Value
	}
	return nil
}

var langchainKeywords = []string{
	"", "name_or_callable", "runnable", "description", "return_direct", "args_schema", "infer_schema", "response_format",
	"parse_docstring", "error_on_invalid_docstring", "extras",
}

func checkLangChainDecorator(p *pass, t *tool) {
	decorator, module := decoratorOf(t.Entry, langchain.Spellings("tool")...), t.Entry.Scope.Module
	params := t.Entry.Def.Params
	if decorator != nil && t.Entry.Class() != nil && len(params) > 0 && params[0].Name == "self" {
		p.foundIn(module, decorator, t,
			"@tool is on the method %s", t.Symbol).costs("Nothing gives it self, so every call fails.").
			advise("make it a function, or use StructuredTool.from_function(instance.%s)", t.Entry.Def.Name.ID)
	}
	if !p.pinsBelow("langchain-core", "1") && !p.pinsBelow("langchain", "1") {
		checkToolCalls(p, t, langchain.Spellings("tool"), "call its invoke method, with a dict of arguments")
	}
	checkDecoratorKeywords(p, t, decorator, langchainKeywords)
}

func checkLangChainDocstring(p *pass, t *tool) {
	doc, known := t.Entry.Doc()
	if t.Object != nil || !known || t.Input == nil || !t.Input.OfFunction {
		return
	}
	if langchainOption(t, "parse_docstring") != true {
		checkLostDescriptions(p, t, "add parse_docstring=True, so that the docstring's Args: count")
		return
	}
	parsed := langchain.ParseDoc(doc)
	strict := langchainOption(t, "error_on_invalid_docstring")
	isStrict := strict == true || strict == nil && decoratorOf(t.Entry, langchain.Spellings("tool")...) != nil
	if !parsed.HasArgs && isStrict && doc != "" && slices.ContainsFunc(t.Entry.Def.Params, func(param *syntax.Param) bool {
		return param.Annotation != nil && !slices.Contains([]string{"run_manager", "callbacks", "runtime"}, param.Name)
	}) {
		p.found(t.DescriptionAt, t, "the docstring of %s has no paragraph that starts with Args:", t.Name)
		return
	}
	for _, name := range parsed.Names {
		if !slices.ContainsFunc(t.Entry.Def.Params,
			func(param *syntax.Param) bool { return param.Name == name && param.Annotation != nil }) {
			p.found(t.DescriptionAt, t, "Args: in the docstring of %s has %q, which is not a parameter with a hint",
				t.Name, name).
				advise("name only hinted parameters there, and leave an empty line before the next section")
			return
		}
	}
	checkLostDescriptions(p, t, "put it in the one paragraph that starts with Args:")
}

func checkLangChainSignature(p *pass, t *tool) {
	module := t.Entry.Scope.Module
	if call, scope := langchainCall(t); call != nil && t.Entry.Def.Async && call.Keyword("coroutine") == nil &&
		decoratorOf(t.Entry, langchain.Spellings("tool")...) == nil &&
		!python.Is(scope.Eval(framework.Uncalled(call.Func)), langchain.Spellings("tool")...) &&
		(call.Keyword("func") != nil || len(call.Args) == 1) {
		p.found(t.Location, t, "the async %s is given as func", t.Entry.Def.Name.ID).costs(
			"Nothing awaits it, so its body never runs.").advise("give it as coroutine=")
	}
	if len(t.Params) == 1 && t.Params[0].Name == langchain.SingleArgument {
		required := slices.DeleteFunc(slices.Clone(ownParams(t.Entry)), func(param *syntax.Param) bool {
			return param.Default != nil || isStarred(param) || slices.Contains(t.Injected, param.Name)
		})
		if len(required) > 1 || len(ownParams(t.Entry)) == 0 {
			p.found(t.Location, t, "a Tool passes one string, and %s takes %d arguments", t.Entry.Def.Name.ID, len(required)).
				costs("Every call fails with a TypeError.").advise("use StructuredTool.from_function, or @tool")
		}
		return
	}
	if t.Input == nil || !t.Input.OfFunction {
		return
	}
	checkBareWrapper(p, t,
		"Importing the file fails for want of a description, or the model is offered only args and kwargs.")
	checkSyncWrapper(p, t)
	checkHints(p, t, p.rule.cost)
	for _, param := range ownParams(t.Entry) {
		if isStarred(param) && (t.Object == nil || len(t.Params) == 0) {
			p.foundIn(module, param, t, "%s takes %s, which is offered as one parameter", t.Name, starredName(param)).
				lower(Warning, true).costs("The model cannot tell what belongs in it.").advise("name each parameter")
		} else if isStarred(param) || slices.Contains(t.Injected, param.Name) {
			continue
		} else if langchain.IsOptionalConfig(t.Entry.Scope, param) {
			p.foundIn(module, param, t, "a RunnableConfig that may be None is not injected").lower(Warning, true).
				costs("The model is offered LangChain's whole config as a parameter.").advise("write %s: RunnableConfig",
				param.Name)
		} else if slices.Contains([]string{"args", "kwargs", "model_config"}, param.Name) ||
			param.Name[0] == '_' && param.Default == nil {
			p.foundIn(module, param, t, "LangChain cannot pass on a parameter called %s", param.Name).costs(
				"The import fails, or every call does.").advise("rename it")
		} else if param.Kind == syntax.PositionalOnly {
			p.foundIn(module, param, t, "%s of %s can be given only by position", param.Name, t.Name).costs(
				"Every call fails.").advise("remove the /")
		}
	}
}
