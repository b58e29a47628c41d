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
	kept := where(tools, func(t *spec.Tool) bool { return !excluded[t] && (len(f.Include) == 0 || included[t]) })
	if len(kept) == 0 && len(tools) > 0 {
		return nil, fault.New(fault.Usage, "--exclude leaves no tool\nThe tools are:%s", list(tools))
	}
	return kept, nil
}

// Includes is for a tool of which only the name is known.
func (f Filter) Includes(name string) bool { return len(f.Include) == 0 || anyMatches(f.Include, name) }

// Excludes is for such a tool too.
func (f Filter) Excludes(name string) bool { return anyMatches(f.Exclude, name) }

func anyMatches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matchesPattern(pattern, name) })
}

func matching(tools []*spec.Tool, flag string, entries []string) (map[*spec.Tool]bool, error) {
	matched := map[*spec.Tool]bool{}
	for _, entry := range entries {
		found := where(tools, func(t *spec.Tool) bool {
			return matchesPattern(entry, t.Name) || matchesPattern(entry, t.ModelName) || t.File == entry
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

// matchesPattern is path.Match, except that * also matches a slash.
func matchesPattern(pattern, name string) bool {
	matches, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matches || name == pattern
}
