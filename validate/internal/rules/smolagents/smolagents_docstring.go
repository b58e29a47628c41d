package smolagents

import (
	"slices"
	"strings"

	"toolkit/internal/framework/smolagents"
	"toolkit/internal/python/docstring"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// Docstring follows https://github.com/huggingface/smolagents/issues/1073.
var Docstring = &lint.Rule{
	Name: "smolagents-docstring", Severity: lint.Error,
	Finds: "A parameter that `@tool` does not find under `Args:`, or a `(choices: ...)` that it cannot read; " +
		"a warning for a description that it cuts short",
	Cost: "Importing the file fails.",
	Fix:  `under Args:, give each parameter a line of the form "name: text" or "name (type): text"`,
	Example: lint.Example{Sample: "smolagents", File: "tide_tool.py", Diff: `
     Args:
-        port (str) : A port, such as Dover.
+        port: A port, such as Dover.`},
	Check: eachFunction(checkDocstring),
}

func checkDocstring(p *lint.Pass, t *lint.Tool) {
	written, _ := t.Entry.Doc()
	params := astutil.OwnParams(t.Entry)
	if strings.TrimSpace(written) == "" || len(params) == 0 {
		return
	}
	doc := smolagents.ParseDocstring(written)
	if !doc.HasArgs {
		p.Report(t.DescriptionAt, t, "smolagents finds no Args: in the docstring of %s", t.Name).
			WithAdvice("after the description, write a line with only Args: on it, then one for each parameter")
		return
	}
	module, meant := t.Entry.Scope.Module, docstring.Parse(written)
	var missing []string
	for _, param := range params {
		text, found := doc.Params[param.Name]
		_, _, err := smolagents.CutChoices(text)
		switch {
		case !found:
			missing = append(missing, param.Name)
		case err != nil:
			p.ReportNode(module, param, t, "the choices of %s are not a JSON list of strings", param.Name).
				WithAdvice(`write (choices: ["a", "b"]), or hint it with Literal`)
		default:
			if word := cutAt(doc, param.Name, meant.Params[param.Name]); word != "" && astutil.Param(t.Entry, word) == nil {
				p.ReportNode(module, param, t, "the description of %s stops before %q", param.Name, word+":").
					Downgrade(lint.Warning).WithCost("smolagents takes that line for another parameter, and drops it.").
					WithAdvice("start the line otherwise than with a word and a colon")
			}
		}
	}
	if len(missing) > 0 {
		p.Report(t.DescriptionAt, t, "smolagents does not find %s under Args: in the docstring of %s",
			lint.FirstFew(missing), t.Name)
	}
}

// cutAt returns the word that smolagents takes for the next entry, if that is in what was meant for this one.
func cutAt(doc docstring.Doc, name, meant string) string {
	next := slices.Index(doc.Names, name) + 1
	rest, isPart := strings.CutPrefix(meant, doc.Params[name])
	if next < len(doc.Names) && isPart && strings.HasPrefix(strings.TrimSpace(rest), doc.Names[next]) {
		return doc.Names[next]
	}
	return ""
}
