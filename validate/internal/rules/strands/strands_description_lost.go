package strands

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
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
	Fix: `put "Args:" on a line of its own, with no line of the docstring further left; below it, indent one ` +
		`"name: text" for each parameter, and any further lines more deeply`,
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
		if !t.Knows("description") {
			return
		}
		if lost := lostParameters(t); len(lost) > 0 {
			p.Report(t.DescriptionAt, t, "what the docstring of %s says of %s does not reach the model",
				t.Name, lint.FirstFew(lost))
		} else {
			checkLostProse(p, t)
		}
	}),
}

// lostParameters lists those whose text is neither in the schema that is sent nor in the description.
func lostParameters(t *lint.Tool) (lost []string) {
	if t.Input == nil || !t.Input.OfFunction {
		return nil
	}
	properties, _ := t.Sent().Schema.Get("properties").(spec.Object)
	description := words.OneLine(t.Description)
	for _, field := range t.Input.Fields {
		sent, _ := properties.Get(field.Name).(spec.Object)
		hasPlaceholder := sent.Text("description") == "Parameter "+field.Name
		if hasPlaceholder && !strings.Contains(description, words.OneLine(field.Prose)) {
			lost = append(lost, field.Name)
		}
	}
	return lost
}

// checkLostProse finds a paragraph at the margin that is dropped with the Args: before it.
func checkLostProse(p *lint.Pass, t *lint.Tool) {
	written, _ := t.Entry.Doc()
	if _, isReplaced := t.Options.Get(-1, "description"); isReplaced {
		return
	}
	_, dropped := strands.SplitDocstring(python.GetDoc(written))
	expected := append(docstring.Parse(written).Names, "Args", "Arguments", "Parameters")
	for i, line := range dropped {
		opensParagraph := i > 1 && strings.TrimSpace(dropped[i-1]) == "" && line != "" && line[0] != ' '
		first, _, _ := strings.Cut(strings.TrimLeft(line, "-* "), ":")
		if opensParagraph && !slices.Contains(expected, first) {
			p.Report(t.DescriptionAt, t, "the docstring of %s is cut off at %q", t.Name, strings.TrimSpace(line)).
				WithCost("Strands drops all from Args: up to a heading that it knows, such as Returns: or Note:.").
				WithAdvice("move that text above Args:")
			return
		}
	}
}
