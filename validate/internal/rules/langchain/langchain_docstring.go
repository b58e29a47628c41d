package langchain

import (
	"slices"

	"toolkit/internal/python/docstring"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var Docstring = &lint.Rule{
	Name: "langchain-docstring", Severity: lint.Error,
	Finds: "A docstring that `parse_docstring=True` refuses; a warning for a parameter's description that LangChain drops",
	Cost:  "Importing the file fails with a ValueError.",
	Fix:   "after the description, leave an empty line and write Args:, with a line for each parameter",
	Example: lint.Example{Sample: "langchain", File: "tide_tool.py", Diff: `
     Args:
-        harbour: A port, such as Dover.
+        port: A port, such as Dover.`},
	Check: eachFunction(checkDocstring),
}

func checkDocstring(p *lint.Pass, t *lint.Tool) {
	doc, known := t.Entry.Doc()
	if t.Object != nil || !known || t.Input == nil || !t.Input.OfFunction {
		return
	}
	if option(t, "parse_docstring") != true {
		functiontools.CheckLostDescriptions(p, t, "add parse_docstring=True, so that the docstring's Args: count")
		return
	}
	parsed := docstring.Paragraphs(doc)
	var hinted []string
	for _, param := range t.Entry.Def.Params {
		if param.Annotation != nil {
			hinted = append(hinted, param.Name)
		}
	}
	needsArgs := slices.ContainsFunc(hinted, func(name string) bool {
		return name != "run_manager" && name != "callbacks" && name != "runtime"
	})
	// The decorator refuses an invalid docstring by default, and from_function does not.
	strict := option(t, "error_on_invalid_docstring")
	isStrict := strict == true || strict == nil && t.Decorator != nil
	if !parsed.HasArgs && isStrict && doc != "" && needsArgs {
		p.Report(t.DescriptionAt, t, "the docstring of %s has no paragraph that starts with Args:", t.Name)
		return
	}
	for _, name := range parsed.Names {
		if !slices.Contains(hinted, name) {
			p.Report(t.DescriptionAt, t,
				"Args: in the docstring of %s has %q, which is not a parameter with a hint", t.Name, name).
				WithAdvice("name only hinted parameters there, and leave an empty line before the next section")
			return
		}
	}
	functiontools.CheckLostDescriptions(p, t, "put it in the one paragraph that starts with Args:")
}
