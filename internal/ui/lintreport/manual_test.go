package lintreport

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/python"
	"toolkit/validate"
)

var update = flag.Bool("update", false, "write the manual's pages for the rules")

func TestManualIsCurrent(t *testing.T) {
	rules, _ := validate.Rules()
	pages := map[string]string{}
	index := "<!-- Generated from the rules by: go test ./internal/ui/lintreport -update -->\n# Rules\n\n" +
		"`toolkit rules` lists these, and `toolkit rules NAME` explains one. " +
		"[Lint](../lint.md) says how to choose among them.\n" +
		"Where a rule has a milder form, its text says so. \"Fix\" marks those that `--fix` can mend.\n"
	for len(rules) > 0 {
		title := rules[0].Section
		end := slices.IndexFunc(append(rules, validate.Rule{}), func(r validate.Rule) bool { return r.Section != title })
		file := strings.ToLower(strings.Fields(title)[0]) + ".md"
		pages[file] = page("Rules: "+title, rules[:end])
		index += fmt.Sprintf("\n## %s\n\n| Rule | Severity | Finds |\n|---|---|---|\n", title)
		for _, r := range rules[:end] {
			index += fmt.Sprintf("| [`%s`](%s#%[1]s) | %[3]s%s | %s |\n", r.Name, file, r.Severity,
				map[bool]string{true: ", fix"}[r.Fixable], strings.ReplaceAll(r.Finds, "|", `\|`))
		}
		rules = rules[end:]
	}
	pages["README.md"] = index
	for name, want := range pages {
		path := filepath.Join("../../../docs/rules", name)
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("docs/rules/%s is out of date; run: go test ./internal/ui/lintreport -update", name)
		}
	}
	if written, _ := filepath.Glob("../../../docs/rules/*"); len(written) != len(pages) {
		t.Errorf("docs/rules has %d pages, and the rules make %d", len(written), len(pages))
	}
}

func page(title string, rules []validate.Rule) string {
	var text strings.Builder
	fmt.Fprintf(&text, "<!-- Generated from the rules by: go test ./internal/ui/lintreport -update -->\n# %s\n", title)
	for _, rule := range rules {
		language := strings.NewReplacer(".py", "python", ".txt", "text", ".", "").Replace(filepath.Ext(rule.File))
		// Text in backticks is already code; elsewhere these would be read as markup.
		parts := strings.Split(about(rule), "`")
		for i := 0; i < len(parts); i += 2 {
			parts[i] = strings.NewReplacer("<", `\<`, "__", `\_\_`, "*", `\*`, `\`, `\\`).Replace(parts[i])
		}
		fmt.Fprintf(&text, "\n## %s\n\n**%s.** %s\n\n```%s\n%s```\n\nInstead:\n\n```%[4]s\n%[6]s```\n", rule.Name,
			strings.ToUpper(string(rule.Severity[:1]))+string(rule.Severity[1:]), strings.Join(parts, "`"), language,
			python.Dedent(rule.Bad), python.Dedent(rule.Good))
	}
	return text.String()
}
