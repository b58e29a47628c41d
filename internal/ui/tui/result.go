package tui

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
)

// result is a call's outcome, with the documents that its tabs show.
type result struct {
	*exec.Result
	request *request
	// plain is the output alone. output adds notes and, after a repeat, marks what changed.
	plain, output, model, logs, http pager.Document
	// difference sums up how a repeat differs from the call before. firstChange is that line of the output, or -1.
	difference  string
	firstChange int
	// tokens is "" until they are counted.
	tokens string
	// isOutdated is set when a file is saved after the call.
	isOutdated bool
}

// cancelled is the status of a call that the user ended. The others are "ok" and the kinds of failure.
const cancelled = "cancelled"

func (r *result) status() string {
	if r.OK {
		return "ok"
	}
	return r.Error.Kind
}

func (r *result) statusName() string {
	names := map[fault.Kind]string{
		fault.Usage: "invalid arguments", fault.Manifest: "invalid YAML", fault.Config: "missing config",
		fault.Environment: "unable to run",
	}
	return cmp.Or(names[fault.Kind(r.status())], strings.ReplaceAll(r.status(), "_", " "))
}

// newResult takes time in proportion to the result's size.
func newResult(r *request, outcome *exec.Result) *result {
	made := &result{
		Result: outcome, request: r, plain: outputDocument(outcome), firstChange: -1,
		model: pager.Text(outcome.ModelSees, paint.Plain), logs: pager.Text(outcome.Logs, paint.Plain),
	}
	made.output = pager.Join(made.plain, made.notes())
	return made
}

func outputDocument(r *exec.Result) pager.Document {
	switch {
	case !r.OK && r.Error.Kind == cancelled:
		return pager.Text(r.Error.Message, paint.Plain)
	case !testsuite.HasOwnOutput(r):
		headline, rest, _ := strings.Cut(r.Error.Message, "\n")
		return pager.Join(pager.Text(headline, alert), pager.Text(rest, paint.Plain))
	case len(r.Output) > 0 && (r.Output[0] == '{' || r.Output[0] == '['):
		return pager.Formatted(string(r.Output))
	case r.Text == "":
		return hint("It returned nothing.")
	}
	return pager.Formatted(r.Text)
}

func (r *result) notes() pager.Document {
	var lines []string
	for _, note := range exec.AllNotes(r.Result) {
		lines = append(lines, "note: "+note)
	}
	if r.LeakedSecret {
		lines = append(lines, "note: "+testsuite.LeakNote)
	}
	for _, file := range r.Files {
		lines = append(lines, fmt.Sprintf("note: it wrote %s (%s)", file.Path, words.Count(int(file.Size), "byte")))
	}
	// The messages of these failures name a flag, and here a key does its job.
	switch kind := fault.Kind(r.status()); {
	case kind == fault.Config:
		lines = append(lines, "Here, ctrl+o sets a key until you quit.")
	case (kind == fault.MockMiss || kind == fault.Blocked) && !r.request.live:
		lines = append(lines, "Here, ctrl+l goes live or records, and saving a mock repeats the call.")
	}
	if len(lines) == 0 {
		return pager.Document{}
	}
	return pager.Text("\n"+strings.Join(lines, "\n"), paint.Cyan)
}

// compareWith describes what changed since the call before. It marks lines only if both calls have an output, since a
// failure's message is clearer on its own.
func (r *result) compareWith(before *result) {
	var changes []string
	sameStatus := before.status() == r.status()
	if !sameStatus {
		changes = append(changes, "was "+before.statusName())
		r.firstChange = 0
	}
	if testsuite.HasOwnOutput(before.Result) && testsuite.HasOwnOutput(r.Result) {
		if diff := pager.Compare(before.plain, r.plain); diff.Added+diff.Removed > 0 {
			changes = append(changes, fmt.Sprintf("output +%d -%d", diff.Added, diff.Removed))
			r.output = pager.Join(diff.Document, r.notes())
			r.firstChange = diff.First
		}
	} else if sameStatus && before.Error.Message != r.Error.Message {
		changes = append(changes, "another error")
		r.firstChange = 0
	}
	if len(changes) == 0 && before.ModelSees != r.ModelSees {
		changes = append(changes, "model text changed")
	}
	if sameStatus && before.Logs != r.Logs {
		changes = append(changes, "logs changed")
	}
	if sameStatus && !slices.Equal(before.HTTP, r.HTTP) {
		changes = append(changes, "HTTP changed")
	}
	r.difference = cmp.Or(strings.Join(changes, ", "), "no change")
}

func httpDocument(r *exec.Result, showFile func(string) string, mask secrets.Swaps) pager.Document {
	var parts []pager.Document
	for i, exchange := range r.HTTP {
		if i > 0 {
			parts = append(parts, blankLine)
		}
		source := liveStyle.Of(" LIVE ")
		if exchange.Mocked {
			source = paint.Green.Of("mocked")
		}
		title := paint.Join(source, paint.Bold.Of(" "+exchange.Method+" "), httpStatus(exchange))
		detail := r.Evidence.Exchanges[i]
		if detail.Mock.File != "" {
			title = paint.Join(title, paint.Dim.Sprintf("  %s:%d", showFile(detail.Mock.File), detail.Mock.Line))
		}
		below := pager.Join(pager.Text(exchange.URL, paint.Plain), httpBody("sent", detail.Body))
		if detail.Response != nil {
			below = pager.Join(below, httpBody("received", mask.Text(string(detail.Response.Body))))
		}
		parts = append(parts, pager.Lines(title), below.Indent())
	}
	return pager.Join(parts...)
}

func httpStatus(exchange exec.Exchange) paint.Line {
	switch code := exchange.Status; {
	case code >= 400:
		return paint.Red.Sprintf("%d %s", code, http.StatusText(code))
	case code > 0:
		return paint.Green.Sprintf("%d %s", code, http.StatusText(code))
	case exchange.Mocked:
		return alert.Of("no mock matches")
	}
	return paint.Red.Of("no answer")
}

func httpBody(label, text string) pager.Document {
	if text == "" {
		return pager.Document{}
	}
	if !utf8.ValidString(text) {
		return hint(label + " " + words.Count(len(text), "byte") + " that are not text")
	}
	return pager.Join(hint(label+":"), pager.Formatted(text).Indent())
}
