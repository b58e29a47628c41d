package testsuite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/exec"
	"toolkit/spec"
)

// Earlier versions gave a plain function's dataclass, date or set as Python's repr, and cases were stored with that
// text. They still pass while the value has the same repr.

// allowRepr drops the expectations that only the result's repr meets, and returns a note on them, or "".
func allowRepr(expect spec.Expectation, evidence exec.Evidence) (_ spec.Expectation, note string) {
	repr, text := evidence.Repr, evidence.Text
	if repr == "" {
		return expect, ""
	}
	var byHand []string
	holdsOnlyForRepr := func(key string, holds func(string) bool) bool {
		isOutdated := holds(repr) && !holds(text)
		if isOutdated && !slices.Contains(byHand, key) {
			byHand = append(byHand, key)
		}
		return isOutdated
	}
	expect.Contains = slices.DeleteFunc(slices.Clone(expect.Contains), func(part string) bool {
		return holdsOnlyForRepr("contains", func(in string) bool {
			return strings.Contains(in, part) || in == repr && strings.Contains(sortSets(in), sortSets(part))
		})
	})
	expect.Matches = slices.DeleteFunc(slices.Clone(expect.Matches), func(pattern *regexp.Regexp) bool {
		return holdsOnlyForRepr("matches", pattern.MatchString)
	})

	const opening = "%s: written for Python's repr of the result, which is now JSON; "
	var notes []string
	if !isEqual(expect, evidence) && equalsRepr(expect, repr) {
		expect.Equals, expect.EqualsText = nil, nil
		// The value is known to be the same, so only JSON's own spelling can have brought in such a text.
		expect.NotContains = slices.DeleteFunc(slices.Clone(expect.NotContains), func(part string) bool {
			return holdsOnlyForRepr("not_contains", func(in string) bool { return !strings.Contains(in, part) })
		})
		notes = append(notes, fmt.Sprintf(opening+"renew it with: toolkit test --update", "equals"))
	}
	if len(byHand) > 0 {
		notes = append(notes, fmt.Sprintf(opening+"change it by hand to fit: %s", strings.Join(byHand, ", "),
			clip(text, 0)))
	}
	return expect, strings.Join(notes, "\n")
}

// unmetInRepr finds the texts of not_contains that are spelled as in a repr, such as 'admin': True. JSON never has
// those, so they would otherwise pass whatever the result is. A type's name, as in Decimal(, is not such a text: a
// case that names one checks that there is no repr.
func unmetInRepr(expect spec.Expectation, evidence exec.Evidence) (problems []string) {
	for _, part := range expect.NotContains {
		at := strings.Index(evidence.Repr, part)
		if at >= 0 && !strings.Contains(evidence.Text, part) && spellsValueInPython(part) {
			problems = append(problems, expectedAndActual("not_contains: the result's repr has a text that it must not",
				"no "+quote(part, 0), quote(evidence.Repr, at)))
		}
	}
	return problems
}

func spellsValueInPython(part string) bool {
	return regexp.MustCompile(`'[^']+'|\w=[^(]+$|\b(None|True|False)\b`).MatchString(part)
}

func equalsRepr(expect spec.Expectation, repr string) bool {
	if expect.EqualsText == nil {
		return false
	}
	want := *expect.EqualsText
	isWanted := func(got string) bool { return len(got) == len(want) && sortSets(got) == sortSets(want) }
	return isWanted(repr) || expect.InBlock && isWanted(repr+"\n")
}

// sortSets puts the items of each set in a repr in order, since Python's order of strings differs from run to run.
func sortSets(repr string) string {
	// group is a pair of brackets, with its items so far.
	type group struct {
		opening string
		items   []string
		item    strings.Builder
		isDict  bool
	}
	open := []*group{{}}
	nextToken := regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|, |\w+|.`)
	for rest := repr; rest != ""; {
		token := nextToken.FindString(rest)
		rest = rest[len(token):]
		inner := open[len(open)-1]
		switch {
		case strings.Contains("{[(<", token):
			open = append(open, &group{opening: token})
		case len(open) > 1 && slices.Contains([]string{"{}", "[]", "()", "<>"}, inner.opening+token):
			items := append(inner.items, inner.item.String())
			if token == "}" && !inner.isDict {
				slices.Sort(items)
			}
			open = open[:len(open)-1]
			open[len(open)-1].item.WriteString(inner.opening + strings.Join(items, ", ") + token)
		case inner.opening == "{" && token == ", ":
			inner.items = append(inner.items, inner.item.String())
			inner.item.Reset()
		default:
			inner.isDict = inner.isDict || token == ":"
			inner.item.WriteString(token)
		}
	}
	if len(open) > 1 {
		return repr
	}
	return open[0].item.String()
}
