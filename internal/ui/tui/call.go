package tui

import (
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/tool/present"
	"toolkit/internal/ui/tui/form"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
	"toolkit/spec"
)

// request is a call that was asked for.
type request struct {
	page           *page
	arguments      spec.Object
	live, recorded bool
	// cause is set for a repeat.
	cause change
	// remembered is its entry in the history.
	remembered tuibackend.Call
}

func (r *request) isRepeat() bool { return r.cause != change{} }

// result is a call's outcome, with the documents that show it.
type result struct {
	*exec.Result
	request *request
	// plain is the output, and output the same with what changed marked.
	plain, output, model, logs, http pager.Document
	// difference says how a repeat differs from the call before, and firstChange is the line of that in the output.
	difference  string
	firstChange int
	// tokens is "" until they are counted.
	tokens string
	// isOld is set once the toolkit has been saved since.
	isOld bool
}

const cancelled = "cancelled"

func (r *result) status() string {
	if r.OK {
		return "ok"
	}
	return r.Error.Kind
}

func (m *model) runForm() tea.Cmd {
	p := m.page()
	arguments, isValid := m.formArguments()
	if !isValid || m.isBusy() {
		return nil
	}
	if m.tab == drillsTab {
		m.tab = outputTab
	}
	r := &request{page: p, arguments: arguments, live: m.Live, recorded: m.Record}
	m.last, m.echoes, p.called = r, 0, form.New(p.schema(), arguments)
	m.remember(r)
	return m.call(r, m.unreadable)
}

// formArguments sends the user to what is wrong, if anything is.
func (m *model) formArguments() (spec.Object, bool) {
	form := m.page().form
	arguments, problem := form.Arguments()
	if problem != "" {
		m.focus, m.list.isFiltering = formPane, false
		form.Refuse()
	} else {
		m.hideSecrets(m.page().schema(), arguments)
	}
	return arguments, problem == ""
}

// hideSecrets masks from now on what was typed for a password or a key.
func (m *model) hideSecrets(tool *spec.Tool, arguments spec.Object) {
	for _, param := range tool.Params {
		if value := arguments.Text(param.Name); secrets.IsSecretParam(param) && !secrets.IsStandIn(value) && value != "" {
			m.hidden[value] = true
		}
	}
	m.readSettings()
}

type called struct {
	job    *job
	result *result
}

// call shows the obstacle, if there is one, as the call's result.
func (m *model) call(r *request, obstacle error) tea.Cmd {
	ctx, job := m.startJob(r.page, r)
	work, setup, before := m.Tester, m.setup(r.page.tool), r.page.result
	setup.Logs = job.feed
	return func() tea.Msg {
		var answer *exec.Result
		if obstacle != nil {
			answer = exec.ResultOf(obstacle)
		} else if answer = work.Call(ctx, setup, r.arguments); answer == nil {
			return nil
		}
		settings, _ := setup.Settings()
		made := newResult(r, answer, work.Show, settings.Mask)
		if r.isRepeat() && before != nil {
			made.compareWith(before)
		}
		return called{job, made}
	}
}

func (c called) apply(m *model) tea.Cmd {
	if !m.endJob(c.job) {
		return nil
	}
	r := c.result
	m.showResult(c.job.page, r)
	if r.request.isRepeat() {
		m.repeated = m.now()
		return r.countTokens()
	}
	return tea.Batch(r.countTokens(), m.rememberOutcome(r))
}

// showResult keeps the reader's place for a repeat, unless the change is out of sight from there.
func (m *model) showResult(p *page, r *result) {
	p.result = r
	if !r.request.isRepeat() {
		clear(p.positions[:lintTab])
	} else if top := p.positions[outputTab].Line; r.firstChange >= 0 &&
		(r.firstChange < top || r.firstChange > top+m.layout().result.height/2) {
		p.positions[outputTab] = pager.Position{Line: max(r.firstChange-2, 0)}
	}
	m.pages.promote(p)
}

func cancelledResult(j *job, elapsed time.Duration) *result {
	message := "The call was cancelled."
	if j.request.live {
		message += " What it had sent by then was sent for real."
	}
	text := pager.Text(message, paint.Plain)
	outcome := &exec.Result{
		Error: &exec.Failure{Kind: cancelled, Message: message}, Logs: j.feed.text(), DurationMS: elapsed.Milliseconds(),
	}
	return &result{Result: outcome, request: j.request, plain: text, output: text, logs: pager.Text(outcome.Logs,
		paint.Plain), firstChange: -1}
}

type counted struct {
	result *result
	tokens string
}

func (c counted) apply(*model) {
	c.result.tokens = c.tokens
}

// countTokens is a step of its own, so that a result never waits for the vocabulary to load.
func (r *result) countTokens() tea.Cmd {
	if r.ModelSees == "" {
		return nil
	}
	return func() tea.Msg { return counted{r, present.TokenPhrase(r.ModelSees)} }
}

// nextStep names the key that mends a kind of failure, where messages name a flag.
func nextStep(kind fault.Kind, live bool) string {
	switch {
	case kind == fault.Config:
		return fmt.Sprintf("Here, %s sets a key until you quit.", keyConfig.Keys()[0])
	case (kind == fault.MockMiss || kind == fault.Blocked) && !live:
		return fmt.Sprintf("Here, %s goes live or records, and saving a mock repeats the call.", keyMode.Keys()[0])
	}
	return ""
}
