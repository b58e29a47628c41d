package testsuite

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/spec"
)

const (
	maxShown     = 300
	maxDiffLines = 40
)

// passes reports whether a call is all that its case expects.
func passes(expect spec.Expectation, result *exec.Result) bool {
	expect, _ = allowOtherForms(expect, result.Evidence)
	return exec.WasAnswered(result) && result.Evidence.Unmet == "" && len(unmetExpectations(expect, result)) == 0
}

// allowOtherForms drops the expectations that only another form of the result meets: its repr, or itself before the
// gate replaced its credentials. It returns a note on those that need renewing, or "".
func allowOtherForms(expect spec.Expectation, evidence exec.Evidence) (_ spec.Expectation, note string) {
	ungated := evidence.Ungated
	if ungated == nil {
		return allowRepr(expect, evidence)
	}
	expect, note = allowRepr(expect, *ungated)
	if expect.Equals != nil && isEqual(expect, *ungated) {
		expect.Equals, expect.EqualsText = jsondata.Encode(evidence.Text), &evidence.Text
	}
	expect.Contains = slices.DeleteFunc(slices.Clone(expect.Contains),
		func(part string) bool { return strings.Contains(ungated.Text, part) })
	expect.Matches = slices.DeleteFunc(slices.Clone(expect.Matches),
		func(pattern *regexp.Regexp) bool { return pattern.MatchString(ungated.Text) })
	if expect.JSON != nil {
		want, _ := jsondata.Decode(expect.JSON)
		if got, isJSON := resultAsData(*ungated); isJSON && jsondata.Subset(want, got) == nil {
			expect.JSON = nil
		}
	}
	return expect, note
}

// unmetExpectations words each expectation that a call does not meet.
func unmetExpectations(expect spec.Expectation, result *exec.Result) (problems []string) {
	evidence := result.Evidence
	text := evidence.Text
	if !endedAsExpected(expect, result) {
		problems = append(problems, wrongEnding(expect, result))
		if result.Output == nil {
			return withLogs(problems, result) // With no result, the rest would only repeat it.
		}
	}
	tooLarge := jsondata.CheckSize(dataOf(evidence))
	if expect.Equals != nil && !isEqual(expect, evidence) {
		if tooLarge != nil && expect.EqualsText == nil {
			problems = append(problems, notComparable("equals", tooLarge))
		} else {
			problems = append(problems, unequal(expect, evidence))
		}
	}
	for _, part := range expect.Contains {
		if !strings.Contains(text, part) {
			problems = append(problems, expectedAndActual("contains: the result lacks a text", quote(part, 0), quote(text, 0)))
		}
	}
	for _, part := range expect.NotContains {
		// A placeholder must neither hide the text nor stand for it.
		if strings.Contains(cmp.Or(evidence.Ungated, &evidence).Text, part) {
			at := max(strings.Index(text, part), 0)
			problems = append(problems,
				expectedAndActual("not_contains: the result has a text that it must not", "no "+quote(part, 0), quote(text, at)))
		}
	}
	problems = append(problems, unmetInRepr(expect, evidence)...)
	for _, pattern := range expect.Matches {
		if !pattern.MatchString(text) {
			problems = append(problems,
				expectedAndActual("matches: the result does not fit the pattern", pattern.String(), quote(text, 0)))
		}
	}
	if expect.JSON != nil && tooLarge != nil {
		problems = append(problems, notComparable("json", tooLarge))
	} else if expect.JSON != nil {
		want, _ := jsondata.Decode(expect.JSON)
		if got, isJSON := resultAsData(evidence); !isJSON {
			problems = append(problems,
				expectedAndActual("json: the result is not JSON", clip(string(expect.JSON), 0), quote(text, 0)))
		} else if d := jsondata.Subset(want, got); d != nil {
			problems = append(problems, differing("json", d))
		}
	}
	return withLogs(problems, result)
}

func notComparable(key string, why error) string {
	return fmt.Sprintf("%s cannot be checked on this result: %v\nUse contains or matches, or have the tool return less.",
		key, why)
}

func withLogs(problems []string, result *exec.Result) []string {
	if len(problems) > 0 {
		for _, note := range result.Notes {
			problems = append(problems, "note: "+note)
		}
		problems[len(problems)-1] += lastLogs(result)
	}
	return problems
}

// endedAsExpected demands success unless the case says otherwise, or spells out the very error.
func endedAsExpected(expect spec.Expectation, result *exec.Result) bool {
	if expect.OK != nil {
		return *expect.OK == result.OK
	}
	return result.OK || expect.Equals != nil && hasEqualForm(expect, result.Evidence)
}

func hasEqualForm(expect spec.Expectation, evidence exec.Evidence) bool {
	return isEqual(expect, evidence) || evidence.Ungated != nil && isEqual(expect, *evidence.Ungated)
}

func wrongEnding(expect spec.Expectation, result *exec.Result) string {
	if result.OK {
		return expectedAndActual("ok: the call succeeded", "a failure", quote(result.Evidence.Text, 0))
	}
	actual := quote(result.Evidence.Text, 0)
	if result.Output == nil {
		actual = result.Error.Message
	}
	problem := expectedAndActual("ok: the call failed", "success", actual)
	if expect.OK == nil {
		problem += "\nIf that is right, add ok: false to expect."
	}
	if advice := result.Evidence.Advice; advice != "" && result.Output != nil {
		problem += "\n" + advice
	}
	return problem
}

// dataOf gives the text that may hold a result's data: the returned value, or else the returned text.
func dataOf(evidence exec.Evidence) []byte {
	if len(evidence.Output) == 0 || evidence.Output[0] == '"' {
		return []byte(evidence.Text)
	}
	return evidence.Output
}

// resultAsData is false for a result that is not JSON, or that jsondata.CheckSize refuses.
func resultAsData(evidence exec.Evidence) (any, bool) {
	data := dataOf(evidence)
	if jsondata.CheckSize(data) != nil {
		return nil, false
	}
	// Several checks read the result in turn, and the collector would start only after the next copy is made.
	if len(data) > 8<<20 {
		runtime.GC()
	}
	return jsondata.Decode(data)
}

func isEqual(expect spec.Expectation, evidence exec.Evidence) bool {
	text := expect.EqualsText
	if text != nil && (*text == evidence.Text || expect.InBlock && *text == evidence.Text+"\n") {
		return true
	}
	want, _ := jsondata.Decode(expect.Equals)
	got, isJSON := resultAsData(evidence)
	_, wantsText := want.(string)
	return isJSON && !wantsText && jsondata.Equal(want, got)
}

const updateAdvice = "\nIf the new result is right, run: toolkit test --update"

func unequal(expect spec.Expectation, evidence exec.Evidence) string {
	const heading, advice = "equals: the result differs", updateAdvice
	want, _ := jsondata.Decode(expect.Equals)
	text, wantsText := want.(string)
	got, isJSON := resultAsData(evidence)
	switch {
	case want == nil:
		return expectedAndActual("equals: it is not filled in", "nothing", quote(evidence.Text, 0)) + advice
	case !wantsText && isJSON:
		d := jsondata.Subset(want, got)
		if d == nil {
			extra := jsondata.Subset(got, want)
			return expectedAndActual(heading+" at "+extra.Path, "nothing", clip(string(jsondata.Encode(extra.Want)), 0)) + advice
		}
		return differing("equals", d) + advice
	case !wantsText:
		return expectedAndActual(heading, clip(string(expect.Equals), 0), quote(evidence.Text, 0)) + advice
	case strings.Contains(strings.TrimSpace(text), "\n") && strings.Contains(strings.TrimSpace(evidence.Text), "\n"):
		if expect.InBlock && !strings.HasSuffix(evidence.Text, "\n") {
			text = strings.TrimSuffix(text, "\n")
		}
		return heading + lineDiff(text, evidence.Text) + advice
	}
	return atFirstDifference(heading, text, evidence.Text) + advice
}

func atFirstDifference(heading, want, got string) string {
	same := 0
	for same < min(len(want), len(got)) && want[same] == got[same] {
		same++
	}
	return expectedAndActual(heading, quote(want, same), quote(got, same))
}

func lineDiff(want, got string) string {
	// The first line repeats the names, and the last is empty.
	lines := strings.Split(string(diff.Diff("expected", []byte(want+"\n"), "actual", []byte(got+"\n"))), "\n")
	lines = lines[1 : len(lines)-1]
	if len(lines) > maxDiffLines {
		lines = append(lines[:maxDiffLines], fmt.Sprintf("and %d more lines", len(lines)-maxDiffLines))
	}
	var shown strings.Builder
	for _, line := range lines {
		shown.WriteString("\n  " + clip(line, 0))
	}
	return shown.String()
}

func differing(key string, d *jsondata.Difference) string {
	actual := clip(string(jsondata.Encode(d.Got)), 0)
	if d.Missing {
		actual = "nothing"
	}
	return expectedAndActual(strings.TrimSuffix(key+": the result differs at "+d.Path, " at "),
		clip(string(jsondata.Encode(d.Want)), 0), actual)
}

func expectedAndActual(heading, expected, actual string) string {
	return fmt.Sprintf("%s\n  expected: %s\n  actual:   %s", heading, expected, strings.ReplaceAll(actual, "\n", "\n  "))
}

func quote(text string, around int) string { return strconv.QuoteToGraphic(clip(text, around)) }

// clip shortens a text to the part around an offset.
func clip(text string, around int) string {
	if len(text) <= maxShown {
		return text
	}
	from := max(around-maxShown/4, 0)
	to := min(from+maxShown, len(text))
	before, after := strings.Repeat("…", min(from, 1)), strings.Repeat("…", min(len(text)-to, 1))
	return before + strings.ToValidUTF8(text[from:to], "") + after
}
