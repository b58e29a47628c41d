package toolname

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/spec"
)

// Filter picks tools by name or by a pattern with * and ?. With no Include, it starts from all.
type Filter struct{ Include, Exclude []string }

// Apply refuses an entry that matches nothing, since a mistyped exclusion would leave a tool on offer.
func (f Filter) Apply(tools []*spec.Tool) ([]*spec.Tool, error) {
	included, err := matching(tools, "--include", f.Include)
	if err != nil {
		return nil, err
	}
	excluded, err := matching(tools, "--exclude", f.Exclude)
	if err != nil {
		return nil, err
	}
	kept := slices.DeleteFunc(slices.Clone(tools),
		func(tool *spec.Tool) bool { return excluded[tool] || len(f.Include) > 0 && !included[tool] })
	if len(kept) == 0 && len(tools) > 0 {
		return nil, fault.New(fault.Usage, "--exclude leaves no tool\nThe tools are:%s", list(tools))
	}
	return kept, nil
}

func matching(tools []*spec.Tool, flag string, entries []string) (map[*spec.Tool]bool, error) {
	matched := map[*spec.Tool]bool{}
	for _, entry := range entries {
		found := slices.DeleteFunc(slices.Clone(tools), func(tool *spec.Tool) bool {
			return !slices.ContainsFunc([]string{tool.Name, tool.ModelName}, func(name string) bool {
				// A slash means nothing in a name.
				fits, _ := path.Match(strings.ReplaceAll(entry, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
				return fits || name == entry
			}) && tool.File != entry
		})
		if len(found) == 0 {
			tool, err := FindReference(tools, entry)
			if err != nil {
				return nil, fault.New(fault.Usage, "%s: %v", flag, err)
			}
			found = append(found, tool)
		}
		for _, tool := range found {
			matched[tool] = true
		}
	}
	return matched, nil
}
