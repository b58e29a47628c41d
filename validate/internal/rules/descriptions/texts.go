package descriptions

import (
	"slices"
	"strconv"
	"strings"

	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

// sentText is a string that a model is sent with a tool.
type sentText struct {
	tool *lint.Tool
	text string
	// path leads to it in the schema. It is nil for the description.
	path []string
}

// eachText makes a check that looks at each tool's description, and at every key and string of its schema, until it
// has reported one for the tool or parameter.
func eachText(check func(p *lint.Pass, s sentText) (reported bool)) func(*lint.Pass) {
	return lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		inDescription := check(p, sentText{t, t.Description, nil})
		var walk func(value any, path []string) bool
		walk = func(value any, path []string) (reported bool) {
			switch v := value.(type) {
			case string:
				// A docstring's sections may be in both, and one finding is enough.
				return (!inDescription || !strings.Contains(t.Description, v)) && check(p, sentText{t, v, path})
			case []any:
				for i, item := range v {
					reported = reported || walk(item, append(path, strconv.Itoa(i)))
				}
			case spec.Object:
				const levelOfParams = 1
				for _, member := range v {
					if inner := append(path, member.Key); !reported || len(path) <= levelOfParams {
						reported = walk(member.Key, inner) || walk(member.Value, inner)
					}
				}
			}
			return reported
		}
		walk(t.InputSchema, make([]string, 0, 16))
	})
}

// place gives where the text is written, and what to call it.
func (s sentText) place() (at spec.Location, title string) {
	t := s.tool
	if s.path == nil {
		return t.DescriptionAt, "the description of " + t.Name
	}
	at, title = t.Location, "the schema of "+t.Name
	isInParam := func(param spec.Param) bool { return len(s.path) > 1 && param.Name == s.path[1] }
	if i := slices.IndexFunc(t.Params, isInParam); i >= 0 {
		at, title = t.Params[i].Location, "the parameter "+t.Params[i].Name+" of "+t.Name
	}
	if t.WrittenAt != nil {
		at = t.WrittenAt(s.path...)
	}
	return at, title
}
