package testsuite

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/schematext"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// failedCall is one that failed although nothing was made to go wrong.
type failedCall struct {
	arguments map[string]any
	result    *exec.Result
	origin    string
}

// warnOfNoSuccess is for a tool that passes every drill only because it always reports an error. If what the run gave
// it may be the cause, that is a note.
func (r *run) warnOfNoSuccess(s *testedTool) {
	if s.hasSucceeded || s.hasOtherCases || r.hasFailed(s) || r.exempts(s.Tool, noSuccess, "") {
		return
	}
	note := ""
	for i, call := range s.failures {
		// Of calls that fail alike, the last was given the most.
		isRepeated := slices.ContainsFunc(s.failures[i+1:],
			func(later failedCall) bool { return later.result.Evidence.Text == call.result.Evidence.Text })
		if isRepeated {
			continue
		}
		if cause := r.ourCause(s, call); cause != "" {
			note = cmp.Or(note, cause)
			continue
		}
		advice := "Fix the tool or, if that answer is right, write a case in which it succeeds."
		if s.first != nil {
			advice = "Write a case in which it succeeds."
		}
		r.warn(s.Name, noSuccess, "%sno call of it succeeded; with %s it gives:\n%s\n%s",
			r.at(cmp.Or(call.result.Evidence.Place, s.Location)), call.origin, indent(clip(call.text(), 0)), advice)
		return
	}
	if note != "" {
		r.Note(fmt.Sprintf("no call of %s succeeded, as %s", s.Name, note))
	}
}

// hasFailed reports whether the report has a failure of the tool so far.
func (r *run) hasFailed(s *testedTool) bool {
	return slices.ContainsFunc(r.report.Results, func(result Result) bool { return result.Tool == s.Name && !result.OK })
}

// text has an exception's causes too, without their frames.
func (c failedCall) text() string {
	exception := c.result.Evidence.Exception
	if exception == nil {
		return c.result.Evidence.Text
	}
	return wording().frame.ReplaceAllString(exception.Trace, "")
}

// ourCause completes "no call succeeded, as ...". It is "" if the tool seems to be at fault.
func (r *run) ourCause(s *testedTool, call failedCall) string {
	result, text := call.result, call.text()
	shown := quote(words.OneLine(result.Evidence.Text), 0)
	switch {
	case !result.OK && result.Error.Kind == string(fault.MockMiss):
		request, _, _ := strings.Cut(result.Error.Message, "\n")
		return request + "; add one to mocks/"
	case isInconclusive(result) || !exec.WasAnswered(result):
		return "it could not be called: " + result.Error.Message
	case s.first != nil:
		return "" // The author chose its values and config.
	case wording().bug.MatchString(text):
		return ""
	}
	if keys := r.suspectedConfig(result, text); len(keys) > 0 {
		return fmt.Sprintf("mock mode has no real value for %s: %s; toolkit.yaml can give a key a mock",
			strings.Join(keys, ", "), shown)
	}
	if wording().surroundings.MatchString(text) {
		return "it needs something that a drill lacks: " + shown
	}
	if blamesValues(s.params, call) {
		return "it refuses the made-up values: " + shown + "; write a case for it"
	}
	return ""
}

// suspectedConfig names the keys with no value, or only a placeholder, that a failure may be about.
func (r *run) suspectedConfig(result *exec.Result, text string) []string {
	keys := slices.Concat(result.Evidence.Unset, result.Placeholders)
	named := slices.DeleteFunc(slices.Clone(keys), func(name string) bool { return !strings.Contains(text, name) })
	if len(named) > 0 {
		return named
	}
	status := lastExchange(result).Status
	if !wording().config.MatchString(text) && status != http.StatusUnauthorized && status != http.StatusForbidden {
		return nil
	}
	return slices.DeleteFunc(keys, func(name string) bool {
		return slices.ContainsFunc(r.tree.Config, func(key spec.ConfigKey) bool {
			return key.Name == name && key.FallbackText != ""
		})
	})
}

func lastExchange(result *exec.Result) exec.Exchange {
	if len(result.HTTP) == 0 {
		return exec.Exchange{}
	}
	return result.HTTP[len(result.HTTP)-1]
}

// blamesValues reports whether an error may be the right answer to made-up values, such as an id that names nothing.
func blamesValues(params []spec.Param, call failedCall) bool {
	w, text := wording(), call.text()
	var guesses, names []string
	isInRange := false
	for _, param := range params {
		value, isGiven := call.arguments[param.Name]
		names = append(names, words.Split(param.Name)...)
		isWithheld := !isGiven && jsondata.IsEmpty(param.Schema.Get("default")) || value == false
		if isWithheld && hasToken(plainName(text), plainName(param.Name)) {
			return true
		}
		if isGiven && strings.Contains(jsonText(value), "{}") {
			return true // The schema does not say what the object must hold.
		}
		if isGiven && value != true && value != false && len(schematext.Choices(param.Schema)) == 0 {
			guesses = append(guesses, strings.ToLower(strings.Trim(jsonText(value), `"[]`)))
			isInRange = param.Schema.Get("maximum") != nil || param.Schema.Get("exclusiveMaximum") != nil
		}
	}
	if len(guesses) == 0 {
		return false
	}
	if last := lastExchange(call.result); last.Status >= http.StatusBadRequest {
		return last.Status == http.StatusNotFound
	}
	// An error that quotes what it refuses settles the matter.
	if refused := w.refused.FindStringSubmatch(text); refused != nil {
		value := strings.ToLower(refused[1] + refused[2])
		return slices.ContainsFunc(guesses, func(guess string) bool {
			return value != "" && (strings.Contains(value, guess) || strings.Contains(guess, value))
		})
	}
	quotesFiller := strings.Contains(strings.ReplaceAll(strings.ToLower(text), "for example", ""), "example")
	part := w.unknownPart.FindStringSubmatch(text)
	switch {
	case part != nil && !slices.Contains(names, strings.ToLower(part[1])):
		return quotesFiller
	case w.absent.MatchString(text) && !w.format.MatchString(text):
		return false
	case len(guesses) == 1 && isInRange:
		return w.notFound.MatchString(text)
	}
	return quotesFiller || w.format.MatchString(text) || w.notFound.MatchString(text) || w.refusal.MatchString(text)
}

// errorWording tells kinds of error apart. Nothing but its words is known of an error that a tool has caught.
type errorWording struct {
	frame, refused *regexp.Regexp
	// These point at the tool. An argument that was sent and is said to be absent got lost on the way.
	bug, unknownPart, absent *regexp.Regexp
	// These point at what the run gave it.
	config, surroundings, format, notFound, refusal *regexp.Regexp
}

var wording = sync.OnceValue(func() errorWording {
	anyOf := func(patterns ...string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:` + strings.Join(patterns, "|") + `)`)
	}
	return errorWording{
		frame:   regexp.MustCompile(`\n  \S+:\d+.*(\n    .*)?`),
		refused: anyOf(`KeyError[:(] ?'?([^'\n)]*)`, `(?:unknown|unsupported|unrecogni[sz]ed) \w+:? ['"]([^'"]*)['"]`),
		bug: anyOf(`(Name|UnboundLocal)Error`, `unexpected keyword`, `(positional|keyword-only) argument`, `is not defined`,
			`not callable`, `coroutine'`, `can't be used in 'await'`, `can only concatenate`, `unsupported operand`,
			`indices must be`, `no such column`, `number of bindings`, `output validation`, `error for \w+Output\b`),
		unknownPart: anyOf(`(?:unknown|unsupported|unrecogni[sz]ed|unexpected|invalid|no such|no) ` +
			`(action|operation|tool|command|method|handler|key|field|table)\b`),
		absent: anyOf(`required`, `missing\b:? \S`, `(not|be|no \w+( was)?) (given|provided|specified|supplied)`,
			`has no attribute`, `NoneType`, `\w+:? '?(?-i:None)\b`),
		config: anyOf(`config`, `not set`, `unset`, `credential`, `api.?key`, `token`, `secret`, `environment`, `auth`,
			`placeholder`, `NoneType`),
		surroundings: anyOf(`not installed`, `command not found`, `no module named`, `not a git repo`, `not configured`,
			`environment variable`, `no such file or directory`, `unable to open database`,
			// Each drill starts afresh, so no other tool has been called.
			`(call|use|run|open|create|load|log in|connect|select)\b.* first\b`, `not (connected|logged in)`,
			`no (\w+ ){1,3}(loaded|open|selected)\b`),
		format: anyOf(`format\b`, `valid\b`, `yyyy`, `malformed`),
		notFound: anyOf(`not? .*\b(found|exists?|known|match(es)?|named|called|for|with|has|in)\b`, `no such`,
			`there (is|are) no`, `(not|\w+n't|unable to) (find|exist)`, `unknown`, `\w*NotFound`, `already`),
		refusal: anyOf(`(not|\w+n't|unable to) (parse|convert|resolve|read|open)`, `invalid`, `unsupported`,
			`unrecogni[sz]ed`, `not (an?|one|allowed|supported|permitted|available|recogni[sz]ed)\b`, `must`, `should`,
			`expect`, `one of`, `choose`, `only`, `outside`, `out of`, `between`, `at (least|most)`, `(from|of) [\d.]+ to \d`,
			`too (short|long|small|large|few|many|low|high)`, `in the (past|future)`, `same`, `by zero`, `denied`),
	}
})
