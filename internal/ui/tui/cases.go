package tui

import (
	"cmp"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/app/tuibackend"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/ui/tui/paint"
)

// askCaseName saves the call whose result is shown, whatever the form holds by now.
func (m *model) askCaseName() {
	p := m.page()
	r := p.result
	switch {
	case r == nil:
		m.tell(paint.Plain, "Run the tool first: a case holds a call and its result.")
		return
	case !testsuite.WasAnswered(r.Result):
		m.tell(paint.Plain, "This call cannot be a case, since the tool gave no answer (%s).", statusName(r.status()))
		return
	}
	var values, secret []string
	for _, argument := range r.Evidence.Arguments {
		text := strings.Trim(string(jsondata.Encode(argument.Value)), `"`)
		if !tuibackend.IsSecret(p.schema(), argument, nil) {
			values = append(values, text)
		} else if text != secrets.Hidden && !secrets.IsStandIn(text) {
			secret = append(secret, argument.Key)
		}
	}
	about := "The case's name. It will expect the result that is shown."
	if len(secret) > 0 {
		about += " Its file will hold " + strings.Join(secret, ", ") + ", which may be a real secret."
	}
	suggested := cmp.Or(strings.TrimSpace(fmt.Sprintf("%.60s", strings.Join(values, " "))), "first call")
	m.ask("Save as a test case", about, suggested, false, func(name string) (tea.Cmd, string) {
		if name = strings.TrimSpace(name); name == "" {
			return nil, "Give the case a name."
		}
		work, setup, outcome := m.Tester, m.setup(p.tool), make(chan tea.Msg, 1)
		m.tell(paint.Dim, "Saving the case…")
		m.writing.Go(func() {
			file, err := work.SaveCase(setup, name, r.Result)
			outcome <- caseSaved{name, file, r.request.live && !r.request.recorded && len(r.HTTP) > 0, err}
		})
		return func() tea.Msg { return <-outcome }, ""
	})
}

type caseSaved struct {
	name, file string
	unrecorded bool
	err        error
}

func (c caseSaved) apply(m *model) {
	switch {
	case c.err != nil:
		m.tell(paint.Red, "The case was not saved: %s", strings.ReplaceAll(c.err.Error(), "\n", ". "))
	case c.unrecorded:
		m.tell(paint.Plain, "Saved %q in %s. "+
			"Its requests were not recorded; give them mocks with: toolkit test --record --update", c.name, c.file)
	default:
		m.tell(paint.Green, "Saved %q in %s.", c.name, c.file)
	}
}
