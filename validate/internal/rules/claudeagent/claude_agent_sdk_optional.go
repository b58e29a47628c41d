package claudeagent

import (
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework/claudeagent"
	"toolkit/internal/python"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Optional = &lint.Rule{
	Name: "claude-agent-sdk-optional", Severity: lint.Warning,
	Finds: "A parameter that is hinted or described as optional, and that the SDK requires",
	Cost:  "A call that leaves it out, or gives null, is refused.",
	Fix:   "use a TypedDict with NotRequired, or a whole JSON Schema; each key of a dict of types is required",
	Example: lint.Example{Sample: sample, File: "tide_tool.py", Diff: `
-    {"port": Annotated[str, "A port, such as Dover."], "day": str | None},
+    {"port": Annotated[str, "A port, such as Dover."]},`},
	Check: lint.EachToolOf(&claudeagent.Framework, checkOptional),
	Merge: func(findings []*lint.Finding) string {
		return lint.Subjects(findings) + " look optional but are required"
	},
}

func checkOptional(p *lint.Pass, t *lint.Tool) {
	in := claudeagent.Convert(p.Code.Source, t.Tool)
	given := t.Options.Named.Get("input_schema")
	if in == nil || lackingKeyword(given) != "" {
		return
	}
	_, isDictOfTypes := given.(*python.Dict)
	for _, param := range t.Params {
		if in.Loses(param.Name, claudeagent.LostNone) || isDictOfTypes && isCalledOptional(t, param) {
			p.Report(param.Location, t, "%s of %s looks optional but is required", param.Name, t.Name).
				Habit("optional").Subject = param.Name
		}
	}
}

var (
	clauseEnd = regexp.MustCompile(`[.;]\s|\n|\),`)
	word      = regexp.MustCompile(`\w+`)
)

// isCalledOptional reports whether a parameter's description, or a clause about it alone, lets a model leave it out.
func isCalledOptional(t *lint.Tool, param spec.Param) bool {
	if t.Entry != nil && isSubscripted(t.Entry, param.Name) {
		return false
	}
	said := []string{param.Schema.Text("description")}
	for _, clause := range clauseEnd.Split(t.Description, -1) {
		names := word.FindAllString(clause, -1)
		isOther := func(other spec.Param) bool { return other.Name != param.Name && slices.Contains(names, other.Name) }
		if slices.Contains(names, param.Name) && !slices.ContainsFunc(t.Params, isOther) {
			said = append(said, clause)
		}
	}
	return slices.ContainsFunc(said, func(text string) bool {
		text = strings.ToLower(text)
		return words.ContainsAny(text, "optional", "omit", "defaults to", "default:", "(default", "leave it out") &&
			!words.ContainsAny(text, "required", "pass an empty", "pass empty", `""`)
	})
}
