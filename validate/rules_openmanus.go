package validate

import (
	"slices"
	"strings"

	"toolkit/internal/framework/openmanus"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

func init() { frameworkSections[&openmanus.Framework] = section{rules: openmanusRules} }

var openmanusRules = []*rule{{
	name: openmanus.TutorialRule, severity: Warning,
	finds: "A tool in a tutorial's dialect, which upstream does not have",
	cost:  "The real OpenManus cannot import this tool, and reads no tools: list from config.yaml.",
	fix:   "derive from app.tool.base.BaseTool, with annotated name, description and parameters, and async def execute",
	check: reportRemarks,
}, {
	name: openmanus.RegistrationRule, severity: Error,
	finds: "An entry in that dialect's `config.yaml` whose path or name fits no tool",
	cost:  "The tool that this entry means is not registered.",
	fix:   "give each entry the name that its class has, and the path of its file from the folder of config.yaml",
	check: reportRemarks,
}, {
	name: "openmanus-import", severity: Error, fixable: true,
	finds: "`ToolResult` imported from `app.tool`, which does not export it",
	cost:  "Importing the file fails.",
	fix:   "import it from app.tool.base",
	check: func(p *pass) {
		names := []string{"ToolResult", "CLIResult", "ToolFailure"}
		p.eachImportOf([]string{"app.tool"}, names,
			func(module *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
				if slices.Contains(p.frameworks(), &openmanus.Framework) && !p.exists("app/tool/__init__.py") {
					p.foundIn(module, alias, nil, "app.tool has no %s", alias.Name).
						mend(moveImport(module, from, "app.tool.base",
							func(a *syntax.Alias) bool { return a.Name == "BaseTool" || slices.Contains(names, a.Name) })...)
				}
			})
	},
}, {
	name: "openmanus-parameters", severity: Error,
	finds: "An `execute` that takes arguments, and no `parameters` that lists them",
	cost:  "OpenManus does not read signatures, so the model is shown no parameters.",
	fix:   `add parameters: dict = {"type": "object", "properties": {...}, "required": [...]}`,
	check: eachClass(func(p *pass, t *tool) {
		if t.of != &openmanus.Framework || t.Entry == nil || !t.knows("input_schema") ||
			t.InputSchema.Get("properties") != nil && t.WrittenAt != nil {
			return
		}
		params := ownParams(t.Entry)
		if slices.ContainsFunc(params, func(param *syntax.Param) bool { return !isStarred(param) }) {
			p.foundIn(t.Entry.Scope.Module, t.Entry.Def.Name, t, "execute takes %s, but %s has no parameters with properties",
				params[0].Name, t.Symbol).
				lower(Warning, params[0].Default != nil)
		}
	}),
}, {
	name: "openmanus-tool-result", severity: Error, fixable: true,
	finds: "A `ToolResult` with a keyword that it does not have, or with an output that is not a string",
	cost:  "Unknown keywords are dropped, so the model is told that the command completed with no output.",
	fix:   "give it output=... or error=...",
	check: eachCall(func(p *pass, visit callflow.Visit, call *callflow.Call) {
		if name := syntax.LastName(call.Func); (name == "ToolResult" || name == "CLIResult" || name == "ToolFailure") &&
			python.Is(visit.Scope.Eval(call.Func), python.External("app.tool.base."+name), python.External("app.tool."+name)) {
			checkToolResult(p, p.tools[visit.Entry], visit.Function, call.Call)
		}
	}),
}}

func checkToolResult(p *pass, t *tool, in *python.Function, call *syntax.Call) {
	scope := in.Body()
	unknown := slices.IndexFunc(call.Keywords, func(k *syntax.Keyword) bool {
		return !slices.Contains([]string{"", "output", "error", "base64_image", "system"}, k.Name)
	})
	hasText := call.Keyword("output") != nil || call.Keyword("error") != nil || call.Keyword("") != nil
	const cannotPrint = "OpenManus fails as it turns the result into text."
	switch {
	case len(call.Args) > 0:
		p.foundIn(scope.Module, call.Args[0], t, "ToolResult takes only keywords").costs("The call fails with a TypeError.")
	case unknown >= 0:
		finding := p.foundIn(scope.Module, call.Keywords[unknown], t,
			"ToolResult has no field %s", call.Keywords[unknown].Name)
		if hasText {
			finding.lower(Warning, true).costs("It is dropped without a word, so the model never sees it.")
		}
		succeeded, known := scope.Eval(call.Keyword("success")).(bool)
		if content := call.Keyword("content"); content != nil && known && len(call.Keywords) == 2 {
			// Only the text between the two keywords' values is rewritten, so the content keeps its layout.
			field := map[bool]string{true: "output", false: "error"}[succeeded]
			first, second := call.Keywords[0], call.Keywords[1]
			if first.Name == "success" {
				finding.mend(pyedit.Replace(syntax.Span{Start: first.Start, End: second.Start + len("content")}, field))
			} else {
				finding.mend(pyedit.Replace(syntax.Span{Start: first.Start, End: first.Start + len("content")}, field),
					pyedit.Replace(syntax.Span{Start: first.End, End: second.End}, ""))
			}
		}
	case call.Keyword("base64_image") != nil && !hasText:
		p.foundIn(scope.Module, call, t, "this ToolResult has an image and no output").costs(cannotPrint).advise(
			"add output=..., with a line on what the image shows")
	case isException(call.Keyword("error"), in):
		p.foundIn(scope.Module, call.Keyword("error"), t,
			"error must be a string, not an exception").costs("ToolResult raises a ValidationError.").advise("write a message")
	case call.Keyword("error") == nil && isNotText(scope, call.Keyword("output")):
		p.foundIn(scope.Module, call.Keyword("output"), t, "this output is not a string").costs(cannotPrint).advise(
			"pass it through json.dumps or str")
	}
}

// isException reports whether an expression is the variable of the except clause that it is in.
func isException(expr syntax.Expr, in *python.Function) (caught bool) {
	if name, ok := expr.(*syntax.Name); ok {
		syntax.WalkAll(in.Def.Body, func(node syntax.Node) bool {
			handler, ok := node.(*syntax.Handler)
			caught = caught || ok && handler.Name == name.ID && handler.Contains(name.Span)
			return !caught
		})
	}
	return caught
}

func isNotText(scope *python.Scope, expr syntax.Expr) bool {
	switch value := scope.Eval(expr).(type) {
	case *python.List, *python.Dict, int64, float64:
		return true
	case python.Opaque:
		_, isDict := value.Expr.(*syntax.Dict)
		_, isComprehension := value.Expr.(*syntax.Comprehension)
		callee, call, _ := python.CallOf(value)
		isDecoded := call != nil && syntax.LastName(call.Func) == "json" && len(call.Args) == 0 &&
			strings.Contains(strings.ToLower(textOf(value.Scope.Module, call)), "res")
		return isDict || isComprehension || isDecoded || python.Is(callee, "json.loads", "builtins.len", "builtins.round",
			"builtins.int", "builtins.float", "builtins.sorted")
	}
	return false
}

// reportRemarks reports what a framework's reader noted under the rule's name.
func reportRemarks(p *pass) {
	for _, remark := range p.code.Remarks {
		if remark.Rule == p.rule.name {
			p.found(p.wholeLine(remark.File, remark.Line), nil, "%s", remark.Message)
		}
	}
	for _, t := range p.tools {
		for _, remark := range t.Remarks {
			if remark.Rule == p.rule.name {
				p.found(remark.Location, t, "%s", remark.Message)
			}
		}
	}
}
