package langchain

import (
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Artifact = &lint.Rule{
	Name: "langchain-artifact", Severity: lint.Error,
	Finds: "`response_format=\"content_and_artifact\"` on a tool that returns something other than a pair",
	Cost:  "The call fails with a ValueError.",
	Fix:   "return the text for the model and the artifact, as in: return summary, data",
	Example: lint.Example{Sample: "langchain", File: "tide_tool.py", Diff: `
-@tool("next_tide", parse_docstring=True, response_format="content_and_artifact")
+@tool("next_tide", parse_docstring=True)
 def next_tide(port: str) -> str:`},
	Check: eachFunction(func(p *lint.Pass, t *lint.Tool) {
		body := p.Flow.Body(t.Entry)
		for _, statement := range body.Returns {
			tuple, isTuple := statement.Value.(*syntax.Tuple)
			if option(t, "response_format") == "content_and_artifact" &&
				(isTuple && len(tuple.Items) != 2 || astutil.JSONType(body.Scope, statement.Value) != "") {
				p.ReportNode(body.Module(), statement, t, "%s must return a pair", t.Name)
			}
		}
	}),
}
