package openaiagents

import (
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework/openaiagents"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var DescriptionCut = &lint.Rule{
	Name: "openai-agents-description-cut", Severity: lint.Warning,
	Finds: "Instructions for the model that stand under or after a title in a docstring, such as `Rules:` or `Args:`",
	Cost:  "The SDK sends only the text before the first title, so the model never reads them.",
	Fix:   "move them up, as a paragraph with no title",
	Example: example(`
-    Important:
-        Never use it for a lake.
+    Never use it for a lake.`),
	Check: functiontools.EachFunction(sdk, checkCut),
}

func checkCut(p *lint.Pass, t *lint.Tool) {
	if !readsDocstring(t) || option(t, "description_override") != nil || !t.Knows("description") {
		return
	}
	written, _ := t.Entry.Doc()
	style := python.Str(option(t, "docstring_style"))
	for _, section := range openaiagents.Sections(p.Code.Source, t.Entry, written, style).Sections {
		if section.Text != t.Description && isForModel(section) {
			opening, _, _ := strings.Cut(strings.TrimSpace(section.Heading+"\n"+section.Text), "\n")
			p.Report(t.DescriptionAt, t, "the description of %s leaves out the part that opens with %q", t.Name, opening)
			return
		}
	}
}

// isForModel tells the parts that say how to use the tool from those that document it for a programmer.
func isForModel(section docstring.Section) bool {
	text := strings.ToLower(strings.TrimSpace(section.Heading + " " + section.Text))
	return section.Kind != docstring.Returns && !strings.HasPrefix(text, "example") && words.ContainsAny(text,
		"use this", "use it", "use when", "when to use", "call this", "do not ", "don't ", "never ", "important", "rules:",
		"only call", "only use")
}
