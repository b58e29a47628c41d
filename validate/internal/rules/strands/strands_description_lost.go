package strands

import (
	"slices"
	"strings"

	"toolkit/internal/framework/strands"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

// https://github.com/strands-labs/robots/pull/2090
var descriptionLost = &lint.Rule{
	Name: "strands-description-lost", Severity: lint.Warning,
	Finds: "A part of a docstring that Strands does not send: parameters in a layout that it cannot read, or prose " +
		"after `Args:`",
	Cost: `The model is told only "Parameter" and the name.`,
	Fix:  `write "Args:" on a line of its own, and indent one "name: text" below it for each parameter`,
	Example: example("moon_tool.py", `
 from strands import tool

 @tool
 def moonrise(zone: str) -> str:
     """Give tonight's time of moonrise. Use it when the user plans a night walk.

     Args:
-    zone: A time zone, such as Europe/London.
+        zone: A time zone, such as Europe/London.
     """
     return zone + ": 21:40"`),
	Check: eachDecorated(func(p *lint.Pass, t *lint.Tool) {
		if t.Knows("description") {
			checkLostParameters(p, t)
			checkLostProse(p, t)
		}
	}),
}

func checkLostParameters(p *lint.Pass, t *lint.Tool) {
	if t.Input == nil || !t.Input.OfFunction {
		return
	}
	properties, _ := t.Sent().Schema.Get("properties").(spec.Object)
	description := strings.Join(strings.Fields(t.Description), " ")
	var lost []string
	for _, param := range t.Params {
		sent, _ := properties.Get(param.Name).(spec.Object)
		written := strings.Join(strings.Fields(param.Schema.Text("description")), " ")
		isOfClass := t.Field(param.Name).Prose == ""
		if sent.Text("description") == "Parameter "+param.Name && !isOfClass && !strings.Contains(description, written) {
			lost = append(lost, param.Name)
		}
	}
	if len(lost) > 0 {
		p.Report(t.DescriptionAt, t, "what the docstring of %s says of %s does not reach the model",
			t.Name, lint.FirstFew(lost))
	}
}

// checkLostProse finds a paragraph at the margin that is dropped with the Args: before it.
func checkLostProse(p *lint.Pass, t *lint.Tool) {
	written, _ := t.Entry.Doc()
	if _, isReplaced := t.Options.Get(-1, "description"); isReplaced {
		return
	}
	_, dropped := strands.SplitDocstring(python.GetDoc(written))
	entries := docstring.Parse(written).Names
	for i, line := range dropped {
		opensParagraph := i > 1 && strings.TrimSpace(dropped[i-1]) == "" && line != "" && line[0] != ' '
		first, _, _ := strings.Cut(strings.TrimLeft(line, "-* "), ":")
		if opensParagraph && !slices.Contains(entries, first) {
			p.Report(t.DescriptionAt, t, "the docstring of %s is cut off at %q", t.Name, strings.TrimSpace(line)).
				WithCost("Strands drops all from Args: up to a heading that it knows, such as Returns: or Note:.").
				WithAdvice("move that text above Args:")
			return
		}
	}
}
