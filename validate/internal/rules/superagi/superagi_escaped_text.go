package superagi

import (
	"strings"
	"unicode"

	"toolkit/internal/python/hints"
	"toolkit/validate/internal/lint"
)

var EscapedText = &lint.Rule{
	Name: "superagi-escaped-text", Severity: lint.Info,
	Finds: "A parameter's description in a script other than Latin",
	Cost:  `SuperAGI sends it as \uXXXX escapes, which take more tokens and are read less well.`,
	Fix:   "explain the parameter in the tool's description, which is sent as it is",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
-    port: str = Field(..., description="港口的名称")
+    port: str = Field(..., description="A port, such as Dover.")`},
	Check: eachInputField(func(p *lint.Pass, t *lint.Tool, field hints.Field) {
		if strings.ContainsFunc(field.Description,
			func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }) {
			p.ReportNode(field.Module, field.At, t, "the description of %s is sent as escapes", field.Name)
		}
	}),
}
