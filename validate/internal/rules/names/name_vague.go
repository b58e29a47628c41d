package names

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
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
	Check: func(p *lint.Pass) {
		informative := func(word string) bool {
			word = strings.TrimRight(word, "0123456789")
			return word != "" && !slices.Contains(emptyNames, word)
		}
		for _, t := range p.Tools {
			if !slices.ContainsFunc(words.Split(t.Name), informative) && t.Knows("name") && t.Name != "" {
				p.Report(t.NameLocation(), t, "the name %s does not say what the tool does", t.Name)
			}
		}
	},
}

var emptyNames = strings.Fields("a baz bar call do execute f fn foo func function handle handler helper it main my " +
	"new process run stuff test thing tool")
