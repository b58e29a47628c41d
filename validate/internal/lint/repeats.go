package lint

import (
	"fmt"
	"slices"
)

// repeat groups the findings of a rule that have one key. Only the first few are shown by default.
type repeat struct {
	rule, key string
	shown     int
}

// habitsShown is how many findings of one habit keep their severity.
const habitsShown = 5

// SameFixAs marks the finding as one of several, with this key, that one edit mends. Only the worst is shown.
func (f *Finding) SameFixAs(key string) *Finding {
	f.repeat = repeat{f.Rule, key, 1}
	return f
}

// Habit marks the finding as part of how the toolkit is written throughout, which a maintainer decides on once.
func (f *Finding) Habit(key string) *Finding {
	f.repeat = repeat{f.Rule, key, habitsShown}
	return f
}

// QuietRepeats makes advice of the findings beyond those that are shown of each fix or habit. Run it on what the
// baseline leaves, so that mending one finding does not bring out an accepted one.
func QuietRepeats(findings []*Finding) {
	groups := map[repeat][]*Finding{}
	for _, f := range findings {
		if f.repeat.shown > 0 && f.Severity != Info && !f.configured {
			groups[f.repeat] = append(groups[f.repeat], f)
		}
	}
	for kind, group := range groups {
		if len(group) <= kind.shown {
			continue
		}
		worst := max(slices.IndexFunc(group, func(f *Finding) bool { return f.Severity == Error }), 0)
		group[0], group[worst] = group[worst], group[0]
		group[kind.shown-1].Note = fmt.Sprintf(" (and %d more like it, which --info shows)", len(group)-kind.shown)
		for _, f := range group[kind.shown:] {
			f.Severity = Info
		}
	}
}
