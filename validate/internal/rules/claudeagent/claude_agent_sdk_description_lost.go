package claudeagent

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework/claudeagent"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

// https://github.com/anthropics/claude-agent-sdk-python/pull/762
var DescriptionLost = &lint.Rule{
	Name: "claude-agent-sdk-description-lost", Severity: lint.Warning,
	Finds: "A parameter whose description or choices are written where the SDK does not look",
	Cost:  "A model has to guess its meaning and values from the name.",
	Fix:   `write it as Annotated[TYPE, "..."], or ` + writeJSONSchema,
	Example: lint.Example{Sample: sample, File: "tide_tool.py", Diff: `
-    {"port": {"type": "string", "description": "A port, such as Dover."}},
+    {"port": Annotated[str, "A port, such as Dover."]},`},
	Check: lint.EachToolOf(&claudeagent.Framework, checkDescriptions),
	Merge: func(findings []*lint.Finding) string {
		return "what is said of " + lint.Subjects(findings) + " does not reach the model"
	},
}

func checkDescriptions(p *lint.Pass, t *lint.Tool) {
	eachLoss(p, t, func(in *claudeagent.Input, loss claudeagent.Loss, at spec.Location) {
		// The rule on schemas has the same remedy.
		if slices.ContainsFunc(in.Losses, func(other claudeagent.Loss) bool { return other.Kind == claudeagent.LostType }) {
			return
		}
		properties, _ := in.Schema.Get("properties").(spec.Object)
		own, _ := properties.Get(loss.Param).(spec.Object)
		isUntold := func(choice any) bool {
			return !strings.Contains(t.Description+own.Text("description"), fmt.Sprint(choice))
		}
		var finding *lint.Finding
		switch {
		case loss.Kind == claudeagent.LostDescription:
			finding = p.Report(at, t, "the description of %s does not reach the model", loss.Param)
		case loss.Kind == claudeagent.LostChoices && t.Knows("description") && slices.ContainsFunc(loss.Choices, isUntold):
			finding = p.Report(at, t, "the choices of %s do not reach the model", loss.Param).
				WithAdvice("list them in its description, or %s", writeJSONSchema)
		default:
			return
		}
		finding.Subject = loss.Param
		adviseUpdate(finding, in, loss)
	})
}
