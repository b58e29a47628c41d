package names

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Vague = &lint.Rule{
	Name: "name-vague", Severity: lint.Warning, OnLists: true,
	Finds: "A name such as `run` or `do_stuff`",
	Cost:  "The name is the first thing a model chooses by.",
	Fix:   "name it for what it does, as in get_forecast; if it is a helper, start its name with _",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-    name: str = "do_stuff"
+    name: str = "next_tide"`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if t.Knows("name") && t.Name != "" && !slices.ContainsFunc(words.Split(t.Name), isInformative) {
			finding := p.Report(t.NameLocation(), t, "the name %s does not say what the tool does", t.Name).
				DowngradeIf(slices.ContainsFunc(t.Params, isProgram), lint.Info)
			if strings.HasPrefix(t.Name, "_") {
				finding.WithAdvice("name it for what it does, as in get_forecast")
			}
		}
	}),
}

// isProgram recognises the parameter of a tool for which "run" or "execute" is the right name.
func isProgram(param spec.Param) bool {
	return slices.Contains([]string{"command", "cmd", "code", "script", "sql"}, param.Name)
}

var vagueWords = strings.Fields("a baz bar call do execute f fn foo func function handle handler helper it main my " +
	"new process run stuff test thing tool")

func isInformative(word string) bool {
	word = strings.TrimRight(word, "0123456789")
	return word != "" && !slices.Contains(vagueWords, word)
}
