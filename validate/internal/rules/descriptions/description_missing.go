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
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if strings.TrimSpace(t.Description) != "" || !t.Knows("description") ||
			t.Contract != nil && t.Contract.Pydantic == 2 && p.MayBeGiven(t, "description") {
			return
		}
		finding := p.Report(t.Location, t, "%s has no description", t.Name)
		if t.Object != nil && declaresDescription(t.Owner) {
			finding.WithAdvice("the constructor passes an empty description, which replaces that of the class; leave it out")
		} else if t.Object != nil {
			finding.WithAdvice(`add description: str = "...", with %s; a docstring does not count`, contents)
		} else if t.Dispatched {
			finding.WithAdvice(`give the Tool a description="...", with %s; a docstring does not count`, contents)
		} else if t.Entry != nil {
			finding.WithAdvice("%s", docstringAdvice(t.Entry))
		}
	}),
}

func declaresDescription(class *python.Class) bool {
	if class == nil {
		return false
	}
	value, _ := class.Lookup("description")
	text, _ := value.(string)
	return strings.TrimSpace(text) != ""
}

const contents = "what the tool does, when to use it and what it returns"

// docstringAdvice looks for a text that was meant as a docstring and is none.
func docstringAdvice(function *python.Function) string {
	for i, statement := range function.Def.Body {
		alone, ok := statement.(*syntax.ExprStmt)
		if !ok {
			continue
		}
		_, isPlain := alone.Value.(*syntax.Str)
		opensWithString := astutil.Contains(alone, func(part syntax.Expr) bool {
			return part.Range().Start == alone.Value.Range().Start && astutil.JSONType(function.Scope, part) == "string"
		})
		if isPlain && i > 0 {
			return "move the text to the top of the function; after another statement it is no docstring"
		} else if !isPlain && opensWithString {
			return "write the docstring as a plain string; an f-string or any other expression is none"
		}
	}
	return "start a docstring with " + contents
}
