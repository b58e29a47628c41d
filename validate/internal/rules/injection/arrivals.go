// Package injection holds the rules about a model's arguments that reach a shell, a query, a path or a URL.
package injection

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/taint"
)

// arrival is a hit whose source is free text from the model.
type arrival struct {
	taint.Hit
	argument
	tool *lint.Tool
	// others are all the arrivals of the tool.
	others *[]arrival
}

func readArrivals(p *lint.Pass) (all []arrival) {
	for _, t := range p.Tools {
		if t.Entry == nil || len(t.Params) == 0 {
			continue
		}
		var own []arrival
		for _, hit := range p.Taint().Hits(t.Entry) {
			isFree := func(lead taint.Source) bool { return lead != hit.Source && argumentAt(t, lead).isFree }
			// If the model gives the start of the text too, it can say anything already.
			if given := argumentAt(t, hit.Source); given.isFree && !slices.ContainsFunc(hit.Leads, isFree) {
				own = append(own, arrival{hit, given, t, &own})
			}
		}
		all = append(all, own...)
	}
	return all
}

// eachArrival makes a check from a judge, which says what happens to an argument, or "" if that is no fault. A place
// is reported once, however many arguments and tools come to it.
func eachArrival(kind taint.Kind, judge func(a arrival) string) func(*lint.Pass) {
	return func(p *lint.Pass) {
		var sites []taint.Place
		faults := map[taint.Place][]arrival{}
		for _, a := range lint.Cached(p, readArrivals) {
			if a.Kind == kind && judge(a) != "" {
				if faults[a.Site] == nil {
					sites = append(sites, a.Site)
				}
				faults[a.Site] = append(faults[a.Site], a)
			}
		}
		for _, site := range sites {
			first := faults[site][0]
			finding := p.Report(framework.Locate(site.Module, site.Span), first.tool, "the argument %s of %s %s: %s%s",
				first.name, first.tool.Name, judge(first), first.route(), likewise(faults[site]))
			if kind == taint.URL && strings.HasSuffix(first.Steps[len(first.Steps)-1].Name, "get()") {
				finding.Habit("")
			} else if kind == taint.URL {
				finding.SameFixAs(first.tool.File + " " + first.tool.Name + " " + first.name)
			}
		}
	}
}

// route shows the way from the argument to the call.
func (a arrival) route() string {
	route := []string{a.name}
	previous := a.name
	for _, step := range a.Steps {
		if step.Name == "" {
			route = append(route, "...")
			continue
		}
		line, _ := step.Module.File.Position(step.Span.Start)
		switch {
		case step.Name == previous:
		case step.Module == a.Site.Module:
			route = append(route, fmt.Sprintf("%s (line %d)", step.Name, line))
		default:
			route = append(route, fmt.Sprintf("%s (%s:%d)", step.Name, path.Base(step.Module.Path), line))
		}
		previous = step.Name
	}
	return strings.Join(route, " -> ")
}

// likewise names what comes to a place besides the first arrival.
func likewise(all []arrival) string {
	var others []string
	tools := map[*lint.Tool]bool{}
	for _, a := range all {
		if a.tool != all[0].tool {
			tools[a.tool] = true
		} else if a.name != all[0].name && !slices.Contains(others, a.name) {
			others = append(others, a.name)
		}
	}
	if len(tools) > 0 {
		others = append(others, "arguments of "+words.Count(len(tools), "other tool"))
	}
	if len(others) == 0 {
		return ""
	}
	return " (also " + lint.FirstFew(others) + ")"
}

// isWhole reports whether the argument is all of the text.
func (a arrival) isWhole() bool { return strings.TrimSpace(a.Before+a.After) == "" }

// isQuoted reports whether the text has an open quotation where the argument comes.
func (a arrival) isQuoted() bool {
	return strings.Count(a.Before, "'")%2 == 1 || strings.Count(a.Before, `"`)%2 == 1
}

// isNamed reports whether the argument's name ends in one of these words.
func (a arrival) isNamed(names ...string) bool {
	own := words.Split(a.name)
	return len(own) > 0 && slices.Contains(names, strings.TrimSuffix(own[len(own)-1], "s"))
}

// toolTakes reports whether any argument of the tool that comes to the same kind of call matches.
func (a arrival) toolTakes(matches func(arrival) bool) bool {
	return slices.ContainsFunc(*a.others, func(other arrival) bool { return other.Kind == a.Kind && matches(other) })
}

// says reports whether a text has any of these words.
func says(text string, wanted ...string) bool {
	return slices.ContainsFunc(words.Split(text), func(word string) bool {
		return slices.Contains(wanted, word) || slices.Contains(wanted, strings.TrimSuffix(word, "s"))
	})
}

// purpose is the tool's name with the first sentence of its description.
func (a arrival) purpose() string {
	opening, _, _ := strings.Cut(words.OneLine(a.tool.Description), ". ")
	return a.tool.Name + " " + opening
}
