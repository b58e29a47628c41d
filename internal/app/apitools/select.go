package apitools

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/internal/data/openapi"
)

// ManyOperations is the most that become tools without being chosen. Models choose worse among more.
const ManyOperations = 20

// Filter has the patterns of --include and --exclude.
type Filter struct{ Include, Exclude []string }

// IsEmpty reports whether no choice was made.
func (f Filter) IsEmpty() bool { return len(f.Include)+len(f.Exclude) == 0 }

// Select gives the operations that a filter chooses. A pattern that matches none is an error, since a typo in an
// exclusion would let through what it was meant to stop.
func (api *API) Select(filter Filter) (chosen []*openapi.Operation, err error) {
	included, err := api.matching("--include", filter.Include)
	if err != nil {
		return nil, err
	}
	excluded, err := api.matching("--exclude", filter.Exclude)
	if err != nil {
		return nil, err
	}
	for _, op := range api.Operations {
		if (len(filter.Include) == 0 || included[op]) && !excluded[op] {
			chosen = append(chosen, op)
		}
	}
	if len(chosen) == 0 {
		return nil, fault.New(fault.Usage, "--exclude leaves no operation\nNarrow its patterns, or widen --include.")
	}
	return chosen, nil
}

func (api *API) matching(flag string, patterns []string) (map[*openapi.Operation]bool, error) {
	found := map[*openapi.Operation]bool{}
	for _, pattern := range patterns {
		quoted := regexp.QuoteMeta(strings.ToValidUTF8(words.OneLine(pattern), ""))
		matcher, err := regexp.Compile("(?is)^" + strings.ReplaceAll(quoted, `\*`, ".*") + "$")
		var all []string
		matched := false
		for _, op := range api.Operations {
			labels := api.labels(op)
			all = append(all, labels...)
			if err == nil && slices.ContainsFunc(labels, matcher.MatchString) {
				found[op], matched = true, true
			}
		}
		if matched {
			continue
		}
		advice := "A pattern is an operation's id, a tag, or a method and a path such as 'GET /pets*'. The tags are:\n" +
			api.tagTable()
		if nearest := words.Nearest(pattern, all); nearest != "" {
			advice = "Did you mean " + shell.Quote(nearest) + "?"
		}
		return nil, fault.New(fault.Usage, "%s %s matches no operation\n%s", flag, shell.Quote(pattern), advice)
	}
	return found, nil
}

// labels are the texts that a pattern is matched with.
func (api *API) labels(op *openapi.Operation) (labels []string) {
	for _, label := range slices.Concat(tagsOf(op), []string{op.ID, api.names[op], Route(op), op.Path}) {
		if label = printable(label); label != "" {
			labels = append(labels, label)
		}
	}
	return labels
}

// Route is as in "GET /pets/{id}".
func Route(op *openapi.Operation) string { return printable(op.Method + " " + op.Path) }

// tagsOf gives an operation with no tag the first word of its path, so that any document can be chosen from.
func tagsOf(op *openapi.Operation) []string {
	if len(op.Tags) > 0 {
		return op.Tags
	}
	return []string{cmp.Or(append(resources(op.Path), "root")...)}
}

// NeedsChoice is the error for a document with more than ManyOperations.
func (api *API) NeedsChoice() error {
	return fault.New(fault.Usage, "the document has %d operations, and a model chooses badly among more than %d\n"+
		"Its tags, with the number of operations in each:\n%s\n"+
		"Choose with --include, as in --include %s. For all of them, use --include '*'.",
		len(api.Operations), ManyOperations, api.tagTable(), shell.Quote(printable(tagsOf(api.Operations[0])[0])))
}

func (api *API) tagTable() string {
	var tags, lines []string
	counts := map[string]int{}
	for _, op := range api.Operations {
		for _, tag := range tagsOf(op) {
			if counts[tag] == 0 {
				tags = append(tags, tag)
			}
			counts[tag]++
		}
	}
	for _, tag := range tags {
		lines = append(lines, fmt.Sprintf("%6d  %.100s", counts[tag], printable(tag)))
	}
	return strings.Join(lines, "\n")
}
