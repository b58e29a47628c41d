package tui

import (
	"cmp"
	"fmt"
	"strings"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/internal/ui/tui/paint"
)

// askCaseName offers to save the call whose result is shown, even if the form has been edited since.
func (m *model) askCaseName() {
	p := m.page()
	r := p.result
	switch {
	case r == nil:
		m.notify("Run the tool first: a case holds a call and its result.")
		return
	case !exec.WasAnswered(r.Result):
		m.notify("This call cannot be a case, since the tool gave no answer (%s).", r.statusName())
		return
	}
	var values []string
	for _, argument := range r.Evidence.Arguments {
		if !tuibackend.IsSecret(p.schema(), argument, nil) {
			values = append(values, strings.Trim(string(jsondata.Encode(argument.Value)), `"`))
		}
	}
	const about = "The case's name. It will expect the result that is shown, with placeholders for any credentials."
	suggested := cmp.Or(strings.TrimSpace(fmt.Sprintf("%.60s", strings.Join(values, " "))), "first call")
	m.ask("Save as a test case", about, suggested, func(name string) string {
		if strings.TrimSpace(name) == "" {
			return "Give the case a name."
		}
		m.saveCase(strings.TrimSpace(name), r)
		return ""
	})
}

// saveCase starts writing at once, and not in a command, so that quitting cannot drop the case.
func (m *model) saveCase(name string, r *result) {
	m.notice = paint.Dim.Of("Saving the case…")
	tester, setup := m.Tester, m.setup(r.request.page.tool)
	setup.Live, setup.Record = r.request.live, r.request.recorded
	outcome := make(chan paint.Line, 1)
	m.writing.Go(func() {
		notes, err := tester.SaveCase(setup, name, r.Result)
		text := strings.Replace(words.OneLine(strings.Join(notes, "; ")), "saved the case", "Saved", 1) + "."
		switch {
		case err != nil:
			outcome <- paint.Red.Of("The case was not saved: " + strings.ReplaceAll(err.Error(), "\n", ". "))
		case len(notes) > 1:
			outcome <- paint.Plain.Of(text)
		default:
			outcome <- paint.Green.Of(text)
		}
	})
	m.background(func() callback {
		notice := <-outcome
		return func() { m.notice = notice }
	})
}
