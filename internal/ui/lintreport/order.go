package lintreport

import (
	"cmp"
	"slices"

	"toolkit/validate"
)

// group holds the findings that have one rule and one severity, in the order of their places.
type group []validate.Finding

var severityOrder = []validate.Severity{validate.Error, validate.Warning, validate.Info}

// wordingRules judge how a tool is presented, which matters less than what it does.
var wordingRules = []string{
	"description-missing", "description-vague", "description-when", "description-similar", "description-boundary",
	"description-returns", "description-implementation", "parameter-undescribed", "parameter-cryptic",
	"parameter-choices", "parameter-packed", "parameter-too-many", "parameter-nested", "name-vague", "toolkit-too-large",
	"description-too-long", "annotation-missing",
}

// rank is lower for a worse finding.
func rank(f validate.Finding) int {
	rank := 2 * slices.Index(severityOrder, f.Severity)
	if slices.Contains(wordingRules, f.Rule) {
		rank++
	}
	return rank
}

// groupByRule puts the worst groups first and, among equals, the small ones, which a large one would bury.
func groupByRule(findings []validate.Finding) (groups []group) {
	type key struct {
		rule     string
		severity validate.Severity
	}
	index := map[key]int{}
	for _, f := range findings {
		i, known := index[key{f.Rule, f.Severity}]
		if !known {
			i = len(groups)
			index[key{f.Rule, f.Severity}] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Or(rank(a[0])-rank(b[0]), len(a)-len(b)) })
	return groups
}

// worstFirst orders findings for a reader who sees only the first few. Rules of one rank take turns, so that the
// repeats of one do not crowd out the others.
func worstFirst(findings []validate.Finding) []validate.Finding {
	type ranked struct {
		validate.Finding
		rank, turn int
	}
	var all []ranked
	for _, g := range groupByRule(findings) {
		for turn, f := range g {
			all = append(all, ranked{f, rank(f), turn})
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Or(a.rank-b.rank, a.turn-b.turn) })
	ordered := make([]validate.Finding, len(all))
	for i, f := range all {
		ordered[i] = f.Finding
	}
	return ordered
}
