// Package prose reads what a tool's description tells a model, in English and Chinese.
package prose

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python/docstring"
)

// Cues say whether a description tells when to use the tool, when not to, and what comes back.
type Cues struct{ When, Boundary, Returns bool }

// Reading is what a description says.
type Reading struct {
	// Judged is false for a language that is not known to be English or Chinese. The cues are then unset.
	Judged bool
	// Vague says how the description fails to inform, or is "".
	Vague string
	// Vagueness grades that. It counts only if Vague is set.
	Vagueness Vagueness
	// Likely has the cues that may be there, and Sure those in sentences that are plainly about the tool.
	Likely, Sure Cues
	// Implementation quotes a sentence on how the tool is built, or is "".
	Implementation string
	// Jobs are the verbs of a description that gives the tool three or more things to do, each with an object of its own.
	Jobs []string
	// Opening counts the informative terms of the first sentence that has any.
	Opening int
	// Terms are the distinct informative terms of the sentences that are about the tool, in order.
	Terms []string

	// opening holds the terms that Opening counts, and relations the description's directionWords.
	opening   []string
	relations string
}

// Read analyses a description. The names of the tool and its parameters help to tell which sentences are about it.
func Read(description, name string, params ...string) Reading {
	// Some frameworks send a whole docstring, whose sections on parameters say nothing of its purpose.
	summary := cmp.Or(docstring.Parse(description).Description, strings.TrimSpace(description))
	language := languageOf(summary)
	r := Reading{Judged: language == english || language == chinese, Vague: vagueness(name, summary, language)}
	if r.Vague != "" {
		r.Vagueness = gradeVagueness(r.Vague, summary)
	}
	subject := map[string]bool{}
	named := newClause(name + " " + strings.Join(params, " "))
	for _, term := range slices.Concat(named.terms, named.abstract) {
		subject[term] = true
	}
	summary = strings.Join(strings.Fields(summary), " ")
	all := clauses(description)
	r.Jobs = jobs(all)
	for _, c := range all {
		// A word as common as "time" is the subject of a tool that is named for it.
		c.abstract = slices.DeleteFunc(c.abstract, func(word string) bool {
			if subject[word] {
				c.terms = append(c.terms, word)
			}
			return subject[word]
		})
		opening := r.opening == nil && len(c.terms) > 0
		if opening {
			r.opening = c.terms
			r.Opening = len(c.terms)
		}
		related := opening || c.isConcrete() || slices.ContainsFunc(c.terms, func(term string) bool { return subject[term] })
		if !r.Judged || r.addCues(c, opening, related, summary) {
			for _, term := range c.terms {
				subject[term] = true
			}
			r.Terms = append(r.Terms, c.terms...)
			r.relations += directionsIn(c)
		}
	}
	slices.Sort(r.Terms)
	r.Terms = slices.Compact(r.Terms)
	return r
}

// addCues records a clause's cues, and reports whether the clause is about the tool. One that shares no term with the
// earlier ones is so only if it has an explicit cue, and more terms than padding.
func (r *Reading) addCues(c clause, opening, related bool, summary string) bool {
	if !related && (c.praise > len(c.terms) || len(c.terms) == 0 && (len(c.abstract) > 2 || emptyWhenCues().match(c))) {
		return false
	}
	refuses := refusals().match(c)
	explicit := Cues{
		When: !refuses && whenCues().match(c), Boundary: refuses || boundaryCues().match(c), Returns: returnsCues().match(c),
	}
	isCondition := conditions().match(c) && !outcomes().match(c) && strings.Contains(summary, c.text)
	likely := Cues{
		When:     explicit.When || !refuses && (isCondition || !opening && len(c.terms) > 0 && laterWhenCues().match(c)),
		Boundary: explicit.Boundary || limitCues().match(c), Returns: explicit.Returns || resultCues().match(c),
	}
	if r.Implementation == "" && implementationCues().match(c) {
		r.Implementation = c.text
	}
	r.Likely = r.Likely.or(likely)
	if explicit.When && isCondition && r.Vague == repeatsName {
		r.Vague = "" // Knowing when to call it is something to choose by.
	}
	switch {
	case related && !c.isPadding():
		r.Sure = r.Sure.or(likely)
	case explicit != Cues{} && len(c.terms) > 2*c.praise+len(c.abstract):
		r.Sure = r.Sure.or(explicit)
	default:
		return opening
	}
	return true
}

func (c Cues) or(other Cues) Cues {
	return Cues{c.When || other.When, c.Boundary || other.Boundary, c.Returns || other.Returns}
}
