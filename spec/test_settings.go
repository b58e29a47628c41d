package spec

import (
	"strconv"

	"gopkg.in/yaml.v3"
)

// Exemption is one item under "test.exempt". It covers each of its drills for each of its tools, and an empty list is
// all.
type Exemption struct {
	Tools, Drills []string
	Line          int
}

func (f *yamlFile) testSettings(node *yaml.Node, m *Manifest) {
	fields := f.fields(node, "test", keysOf[testLayout]()...)
	for _, item := range f.list(fields["exempt"], "test.exempt") {
		parts := f.fields(item, "an item of test.exempt", keysOf[exemptionLayout]()...)
		exemption := Exemption{f.texts(parts["tool"], "tool"), f.texts(parts["drill"], "drill"), item.Line}
		if len(exemption.Tools)+len(exemption.Drills) == 0 {
			f.failAt(item.Line, "an exemption needs a tool, a drill or both, as in {tool: weather, drill: http-429}")
		}
		m.Exemptions = append(m.Exemptions, exemption)
	}
	if text := f.optionalText(fields["output_budget"], "test.output_budget"); text != nil {
		m.OutputBudget, _ = strconv.Atoi(*text)
		if m.OutputBudget <= 0 {
			f.failAt(fields["output_budget"].Line,
				"test.output_budget must be a number of characters, such as 50000, not %q", *text)
		}
	}
}
