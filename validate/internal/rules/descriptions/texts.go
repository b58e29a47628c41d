package descriptions

import (
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/base/parallel"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

// textFault is what is wrong with a string that a model is sent with a tool.
type textFault struct {
	// path leads to the string in the schema. It is nil for the description.
	path []string
	what string
}

// eachText makes a check of each tool's description, and of every key and string of its schema. The judge gives the end
// of a message, or "". It runs on every core.
func eachText(judge func(text string) string) func(*lint.Pass) {
	return func(p *lint.Pass) {
		found := parallel.Map(p.Tools, func(t *lint.Tool) []textFault { return textFaults(t, judge) })
		for i, t := range p.Tools {
			for _, fault := range found[i] {
				at, title := placeOf(t, fault.path)
				p.Report(at, t, "%s %s", prose.Visible(title), fault.what)
			}
		}
	}
}

func textFaults(t *lint.Tool, judge func(string) string) (faults []textFault) {
	inDescription := judge(t.Description)
	if inDescription != "" {
		faults = append(faults, textFault{nil, inDescription})
	}
	var walk func(value any, path []string)
	walk = func(value any, path []string) {
		switch v := value.(type) {
		case string:
			// A docstring's sections may be in both, and one finding is enough.
			if what := judge(v); what != "" && (inDescription == "" || !strings.Contains(t.Description, v)) {
				faults = append(faults, textFault{slices.Clone(path), what})
			}
		case []any:
			for i, item := range v {
				walk(item, append(path, strconv.Itoa(i)))
			}
		case spec.Object:
			for _, member := range v {
				walk(member.Key, append(path, member.Key))
				walk(member.Value, append(path, member.Key))
			}
		}
	}
	walk(t.InputSchema, make([]string, 0, 16))
	return faults
}

// placeOf gives where a text is written, and what to call it.
func placeOf(t *lint.Tool, path []string) (at spec.Location, title string) {
	if path == nil {
		return t.DescriptionAt, "the description of " + t.Name
	}
	at, title = t.Location, "the schema of "+t.Name
	isInParam := func(param spec.Param) bool { return len(path) > 1 && param.Name == path[1] }
	if i := slices.IndexFunc(t.Params, isInParam); i >= 0 {
		at, title = t.Params[i].Location, "the parameter "+t.Params[i].Name+" of "+t.Name
	}
	if t.WrittenAt != nil {
		at = t.WrittenAt(path...)
	}
	return at, title
}
