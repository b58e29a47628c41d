package tui

import (
	"cmp"
	"fmt"
	"strings"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/app/tuibackend"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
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
	case !testsuite.WasAnswered(r.Result):
		m.notify("This call cannot be a case, since the tool gave no answer (%s).", r.statusName())
		return
	}
	var values, secretNames []string
	for _, argument := range r.Evidence.Arguments {
		text := strings.Trim(string(jsondata.Encode(argument.Value)), `"`)
		if !tuibackend.IsSecret(p.schema(), argument, nil) {
			values = append(values, text)
		} else if text != secrets.Hidden && !secrets.IsPlaceholder(text) {
			secretNames = append(secretNames, argument.Key)
		}
	}
	about := "The case's name. It will expect the result that is shown."
	if len(secretNames) > 0 {
		about += " Its file will hold " + strings.Join(secretNames, ", ") + ", which may be a real secret."
	}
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
	outcome := make(chan paint.Line, 1)
	m.writing.Go(func() {
		switch file, err := tester.SaveCase(setup, name, r.Result); {
		case err != nil:
			outcome <- paint.Red.Of("The case was not saved: " + strings.ReplaceAll(err.Error(), "\n", ". "))
		case r.request.live && !r.request.recorded && len(r.HTTP) > 0:
			outcome <- paint.Plain.Sprintf("Saved %q in %s. "+
				"Its requests were not recorded; give them mocks with: toolkit test --record --update", name, file)
		default:
			outcome <- paint.Green.Sprintf("Saved %q in %s.", name, file)
		}
	})
	m.background(func() callback {
		notice := <-outcome
		return func() { m.notice = notice }
	})
}
