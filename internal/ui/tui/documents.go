package tui

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
)

var blank = pager.Lines(nil)

// newResult does the work that grows with a result's size, so it belongs in a command.
func newResult(r *request, outcome *exec.Result, show func(string) string, mask secrets.Swaps) *result {
	plain := outputDocument(outcome)
	made := &result{
		Result: outcome, request: r, plain: plain, firstChange: -1,
		model: pager.Text(outcome.ModelSees, paint.Plain), logs: pager.Text(outcome.Logs, paint.Plain),
		http: httpDocument(outcome, show, mask),
	}
	made.output = pager.Join(plain, made.remarks())
	return made
}

func outputDocument(r *exec.Result) pager.Document {
	switch {
	case !testsuite.HasOwnOutput(r):
		headline, rest, _ := strings.Cut(r.Error.Message, "\n")
		return pager.Join(pager.Text(headline, paint.Red|paint.Bold), pager.Text(rest, paint.Plain))
	case len(r.Output) > 0 && (r.Output[0] == '{' || r.Output[0] == '['):
		return pager.Value(string(r.Output))
	case r.Text == "":
		return hint("It returned nothing.")
	}
	return pager.Value(r.Text)
}

func (r *result) remarks() pager.Document {
	notes := slices.Clone(r.Notes)
	if r.LeakedSecret {
		notes = append(notes, testsuite.LeakNote)
	}
	for _, file := range r.Files {
		notes = append(notes, fmt.Sprintf("it wrote %s (%s)", file.Path, words.Count(int(file.Size), "byte")))
	}
	var parts []pager.Document
	for _, note := range notes {
		parts = append(parts, pager.Text("note: "+note, paint.Cyan))
	}
	if advice := nextStep(fault.Kind(r.status()), r.request.live); advice != "" {
		parts = append(parts, pager.Text(advice, paint.Cyan))
	}
	if len(parts) == 0 {
		return pager.Document{}
	}
	return pager.Join(blank, pager.Join(parts...))
}

// compareWith marks lines only between two outputs. A failure's message is clearer without the one before.
func (r *result) compareWith(before *result) {
	var changes []string
	if before.status() != r.status() {
		changes, r.firstChange = append(changes, "was "+statusName(before.status())), 0
	}
	if testsuite.HasOwnOutput(before.Result) && testsuite.HasOwnOutput(r.Result) {
		if lines := pager.Compare(before.plain, r.plain); lines.Added+lines.Removed > 0 {
			r.output, r.firstChange = pager.Join(lines.Document, r.remarks()), lines.First
			changes = append(changes, fmt.Sprintf("output +%d -%d", lines.Added, lines.Removed))
		}
	} else if len(changes) == 0 && before.Error.Message != r.Error.Message {
		changes, r.firstChange = append(changes, "another error"), 0
	}
	if len(changes) == 0 && before.ModelSees != r.ModelSees {
		changes = append(changes, "model text changed")
	}
	if before.Logs != r.Logs && before.status() == r.status() {
		changes = append(changes, "logs changed")
	}
	if !slices.Equal(before.HTTP, r.HTTP) && before.status() == r.status() {
		changes = append(changes, "HTTP changed")
	}
	r.difference = strings.Join(changes, ", ")
	if r.difference == "" {
		r.difference = "no change"
	}
}

func statusName(status string) string {
	plainer := map[fault.Kind]string{
		fault.Usage: "invalid arguments", fault.Manifest: "invalid YAML", fault.Config: "missing config",
		fault.Environment: "unable to run",
	}
	return cmp.Or(plainer[fault.Kind(status)], strings.ReplaceAll(status, "_", " "))
}

func httpDocument(r *exec.Result, show func(string) string, mask secrets.Swaps) pager.Document {
	var parts []pager.Document
	for i, exchange := range r.HTTP {
		detail := r.Evidence.Exchanges[i]
		source := (paint.Red | paint.Bold | paint.Reverse).Of(" LIVE ")
		status := (paint.Red | paint.Bold).Of("no mock matches")
		if exchange.Mocked {
			source = paint.Green.Of("mocked")
		}
		if code := exchange.Status; code >= 400 {
			status = paint.Red.Sprintf("%d %s", code, http.StatusText(code))
		} else if code > 0 {
			status = paint.Green.Sprintf("%d %s", code, http.StatusText(code))
		} else if !exchange.Mocked {
			status = paint.Red.Of("no answer")
		}
		if detail.Mock.File != "" {
			status = paint.Join(status, paint.Dim.Sprintf("  %s:%d", show(detail.Mock.File), detail.Mock.Line))
		}
		own := []pager.Document{pager.Text(exchange.URL, paint.Plain), body("sent", detail.Body)}
		if detail.Response != nil {
			own = append(own, body("received", mask.Text(string(detail.Response.Body))))
		}
		heading := pager.Lines(paint.Join(source, paint.Bold.Of(" "+exchange.Method+" "), status))
		parts = append(parts, blank.Slice(0, i), heading, pager.Join(own...).Behind(paint.Spaces(2)))
	}
	return pager.Join(parts...)
}

func body(label, text string) pager.Document {
	if text == "" {
		return pager.Document{}
	} else if strings.ToValidUTF8(text, "") != text {
		return pager.Lines(paint.Dim.Sprintf("%s %s that are not text", label, words.Count(len(text), "byte")))
	}
	return pager.Join(pager.Lines(paint.Dim.Of(label+":")), pager.Value(text).Behind(paint.Spaces(2)))
}
