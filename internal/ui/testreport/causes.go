package testreport

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/base/words"
)

// listWidth is where a list of tools wraps.
const listWidth = 100

// MergeFailures returns one failure for each cause, with the names of all the results that it failed. A cause is a
// problem at a line of source. If several tools share it, Tool is their count and the message ends with their names.
func MergeFailures(results []testsuite.Result) (merged []testsuite.Result) {
	type cause struct {
		problem, file string
		line          int
	}
	failures := slices.DeleteFunc(slices.Clone(results), func(result testsuite.Result) bool { return result.OK })
	for _, group := range groupBy(failures, func(r testsuite.Result) cause { return cause{r.Problem, r.File, r.Line} }) {
		failure := group[0]
		if failure.Kind == testsuite.KindFault {
			// The message need not repeat the drill's name.
			failure.Message = strings.Replace(failure.Message, ": "+failure.Name+": ", ": ", 1)
		}
		failure.Name = drillNames(group)
		if tools := groupBy(group, toolOf); len(tools) > 1 {
			failure.Tool = words.Count(len(tools), "tool")
			failure.Message += listTools(tools)
		}
		merged = append(merged, failure)
	}
	return merged
}

func toolOf(result testsuite.Result) string { return result.Tool }

func drillNames(results []testsuite.Result) string {
	var names []string
	for _, alike := range groupBy(results, func(result testsuite.Result) string { return result.Name }) {
		names = append(names, alike[0].Name)
	}
	return strings.Join(names, ", ")
}

// listTools takes each tool's failures. It names their drills too, unless all the tools fail the same.
func listTools(tools [][]testsuite.Result) string {
	var text strings.Builder
	groups := groupBy(tools, drillNames)
	for _, group := range groups {
		line := "Tools that fail here:"
		if len(groups) > 1 {
			line = fmt.Sprintf("Tools that fail %s here:", drillNames(group[0]))
		}
		for _, failures := range group {
			if len(line)+len(failures[0].Tool) > listWidth {
				text.WriteString("\n" + line)
				line = " "
			}
			line += " " + failures[0].Tool + ","
		}
		text.WriteString("\n" + strings.TrimSuffix(line, ",") + ".")
	}
	return text.String()
}

// groupBy keeps the groups in the order of their first items.
func groupBy[Item any, Key comparable](items []Item, keyOf func(Item) Key) (groups [][]Item) {
	positions := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, seen := positions[key]; !seen {
			positions[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[positions[key]] = append(groups[positions[key]], item)
	}
	return groups
}
