package descriptions

import (
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Missing = &lint.Rule{
	Name: "description-missing", Severity: lint.Error, OnLists: true,
	Finds: "No description",
	Cost:  "A model has only the name to choose by.",
	Fix:   "say what the tool does, when to use it and what it returns",
	Example: lint.Example{Sample: "agentica", File: "tide_tool.py", Diff: `
 @tool
 def moonrise() -> str:
+    """Give tonight's moonrise. Use it when the user plans a night walk."""
     return "21:40"`},
	Check: func(p *lint.Pass) {
		for _, t := range p.Tools {
			if strings.TrimSpace(t.Description) != "" || !t.Knows("description") ||
				t.Contract != nil && t.Contract.Pydantic == 2 && p.MayBeGiven(t, "description") {
				continue
			}
			finding := p.Report(t.Location, t, "%s has no description", t.Name)
			if t.Object != nil {
				finding.WithAdvice(
					`add description: str = "...", with what the tool does, when to use it and what it returns; a docstring does not count`)
			} else if t.Entry != nil && unseenDocstring(t.Entry) != "" {
				finding.WithAdvice("%s", unseenDocstring(t.Entry))
			} else if t.Entry != nil {
				finding.WithAdvice("start a docstring with what the tool does, when to use it and what it returns")
			}
		}
	},
}

// unseenDocstring says what to do about a text that was meant as a docstring and is none, or returns "".
func unseenDocstring(function *python.Function) string {
	for i, statement := range function.Def.Body {
		alone, ok := statement.(*syntax.ExprStmt)
		if !ok {
			continue
		}
		text := strings.TrimLeft(astutil.Text(function.Scope.Module, alone), "fFrRuU")
		if _, plain := alone.Value.(*syntax.Str); plain && i > 0 {
			return "move the text to the top of the function; after another statement it is no docstring"
		} else if !plain && strings.IndexAny(text, `"'`) == 0 {
			return "write the docstring as a plain string; an f-string or any other expression is none"
		}
	}
	return ""
}
