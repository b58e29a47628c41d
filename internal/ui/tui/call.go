package tui

import (
	"slices"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/tool/present"
	"toolkit/internal/ui/tui/form"
	"toolkit/internal/ui/tui/pager"
	"toolkit/spec"
)

// request is one call of a tool.
type request struct {
	page           *page
	arguments      spec.Object
	live, recorded bool
	// cause is set if saving a file repeated the call.
	cause        fileChange
	historyEntry tuibackend.HistoryEntry
}

func (r *request) isRepeat() bool { return r.cause != fileChange{} }

// submitForm calls the chosen tool with what is in its form.
func (m *model) submitForm() {
	arguments, isValid := m.formArguments()
	if !isValid || m.refuseDuringLiveCall() {
		return
	}
	if m.tab == drillsTab {
		m.tab = outputTab
	}
	p := m.page()
	p.submitted = form.New(p.schema(), arguments)
	m.last = &request{page: p, arguments: arguments, live: m.Live, recorded: m.Record}
	m.echoes = 0
	m.addToHistory(m.last)
	m.call(m.last, m.loadErr)
}

// formArguments reads the chosen tool's form, and masks from then on what was typed for a password or a key.
// If a field is wrong, it moves the focus there.
func (m *model) formArguments() (arguments spec.Object, isValid bool) {
	p := m.page()
	arguments, problem := p.form.Arguments()
	if problem != "" {
		m.focusOn(formPane)
		p.form.ShowProblems()
		return nil, false
	}
	for _, param := range p.schema().Params {
		if value := arguments.Text(param.Name); secrets.IsSecretParam(param) && !secrets.IsPlaceholder(value) && value != "" {
			m.secrets[value] = true
		}
	}
	m.readSettings()
	return arguments, true
}

// call makes a request. If there is an obstacle, that is shown as its result instead.
func (m *model) call(r *request, obstacle error) {
	job := m.startJob(r.page, r)
	tester, previous := m.Tester, r.page.result
	m.background(func() callback {
		var answer *exec.Result
		if obstacle != nil {
			answer = exec.ResultOf(obstacle)
		} else {
			answer = tester.Call(job.ctx, job.setup, r.arguments)
		}
		if answer == nil {
			return func() {} // The call was cancelled.
		}
		settings, _ := job.setup.Settings()
		result := newResult(r, answer)
		result.http = httpDocument(answer, tester.Show, settings.Mask)
		if r.isRepeat() && previous != nil {
			result.compareWith(previous)
		}
		return func() { m.finishCall(job, result) }
	})
}

func (m *model) finishCall(job *job, r *result) {
	if !m.endJob(job) {
		return
	}
	m.showResult(r)
	if r.request.isRepeat() {
		m.repeatedAt = m.now()
	} else {
		m.saveToHistory(r)
	}
	// Tokens are counted afterwards, so that a result never waits for the vocabulary to load.
	if r.ModelSees != "" {
		m.background(func() callback {
			tokens := present.TokenPhrase(r.ModelSees)
			return func() { r.tokens = tokens }
		})
	}
}

// keptResults is how many tools keep their last result, which may be large.
const keptResults = 10

// showResult scrolls to the top. After a repeat it stays where it was, unless the change would be out of sight.
func (m *model) showResult(r *result) {
	p := r.request.page
	p.result = r
	top := p.positions[outputTab].Line
	if !r.request.isRepeat() {
		clear(p.positions[:lintTab])
	} else if r.firstChange >= 0 && (r.firstChange < top || r.firstChange > top+m.layout().result.height/2) {
		p.positions[outputTab] = pager.Position{Line: max(r.firstChange-2, 0)}
	}
	others := slices.DeleteFunc(m.pages, func(other *page) bool { return other == p })
	m.pages = slices.Insert(others, 0, p)
	for _, old := range m.pages[min(keptResults, len(m.pages)):] {
		old.result = nil
	}
}
