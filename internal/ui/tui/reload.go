package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/app/watch"
	"toolkit/internal/base/fault"
	"toolkit/internal/ui/tui/paint"
)

// saved tells of changed files, and holds the toolkit as it is after them.
type saved struct {
	paths    []string
	at       time.Time
	snapshot *tuibackend.Snapshot
	err      error
}

func (m *model) awaitSave() tea.Cmd {
	ctx, watcher, work, earlier, now := m.ctx, m.watcher, m.Tester, m.Snapshot, m.now
	return func() tea.Msg {
		s := saved{paths: watcher.Wait(ctx), at: now()}
		if s.paths == nil {
			return nil
		}
		s.snapshot, s.err = work.Read(earlier)
		return s
	}
}

func (s saved) apply(m *model) tea.Cmd {
	var commands []tea.Cmd
	m.unreadable, m.notice = s.err, nil
	if s.err == nil {
		commands = append(commands, m.adopt(s.snapshot), m.lint())
	}
	if watch.HasDependencies(s.paths) {
		m.Tester.Renew()
		clear(m.warmed)
	}
	m.readSettings()
	name, verb := s.paths[0], "saved"
	if inside, err := filepath.Rel(m.Root, name); err == nil {
		name = m.Tester.Show(inside)
	}
	if len(s.paths) > 1 {
		name += " and more"
	}
	if _, err := os.Stat(s.paths[0]); err != nil && len(s.paths) == 1 {
		verb = "deleted"
	}
	return tea.Batch(append(commands, m.repeat(change{name, verb}, s.at), m.warm(), m.awaitSave())...)
}

// adopt moves what was typed, and each result, to the tools as they are now.
// A tool that has gone keeps its page, since it may be back with the next save.
func (m *model) adopt(snapshot *tuibackend.Snapshot) tea.Cmd {
	earlier, current, focus := m.Snapshot, m.lost, m.lostFocus
	if current == nil && m.tool() != nil {
		current, focus = m.page(), m.focus
	}
	m.Snapshot, m.lost = snapshot, nil
	m.list.show(snapshot.Offered)
	taken := map[*tuibackend.Tool]bool{}
	for _, p := range m.pages {
		now := snapshot.Successor(p.tool, earlier)
		p.isGone = now == nil || taken[now]
		if !p.isGone {
			taken[now] = true
			p.follow(now, !m.Record)
		}
	}
	switch {
	case current == nil:
	case current.isGone:
		m.lost, m.lostFocus, m.focus, m.behindPanel, m.dialog = current, focus, listPane, listPane, nil
		m.tell(paint.Plain, "%s is no longer in the toolkit.", current.tool.Name)
		if m.tool() == nil {
			m.list.choose(nil)
		}
	default:
		m.list.choose(current.tool)
		if focus != listPane {
			m.focus = focus
			return m.build(current)
		}
	}
	return nil
}

// follow moves a page to its tool's next reading. A recording saves files too, and outdates nothing.
func (p *page) follow(tool *tuibackend.Tool, outdates bool) {
	p.tool, p.isBuilding = tool, false
	if p.drills != nil && outdates {
		p.drills.isOld = true
	}
	if p.result != nil && outdates {
		p.result.isOld = true
	}
	if !tool.NeedsBuilding {
		p.built, p.hasFailed = nil, false
	}
	p.form = p.form.For(p.schema())
	if p.called != nil {
		p.called = p.called.For(p.schema())
	}
}

const (
	// echoWindow allows for the watcher to notice what a call wrote as it ended.
	echoWindow = 500 * time.Millisecond
	maxEchoes  = 5
)

// change is what happened to a file.
type change struct{ file, verb string }

// repeat makes the last call again, but never in live mode.
func (m *model) repeat(c change, at time.Time) tea.Cmd {
	isEcho := m.job != nil && m.job.request != nil || at.Sub(m.repeated) < echoWindow
	m.echoes++
	if !isEcho {
		m.echoes = 0
	}
	switch {
	case m.last == nil || m.last.page.isGone:
		if m.notice == nil && m.unreadable == nil {
			m.tell(paint.Dim, "%s was %s, and the tools were read again.", c.file, c.verb)
		}
	case m.Record && m.last.recorded && filepath.Ext(c.file) == ".yaml":
	case m.Live || m.job != nil && m.job.request != nil && m.job.request.live:
		m.tell(paint.Plain, "%s was %s. A live call is not repeated; enter makes it again.", c.file, c.verb)
	case m.echoes >= maxEchoes:
		m.echoes = 0
		m.tell(paint.Plain, "%s changes whenever the tool runs, so the call is not repeated again.", c.file)
	default:
		return m.callAgain(c)
	}
	return nil
}

func (m *model) callAgain(c change) tea.Cmd {
	r, obstacle := &request{page: m.last.page, arguments: m.last.arguments, cause: c}, m.unreadable
	if !r.page.tool.NeedsBuilding && obstacle == nil {
		var problem string
		if r.arguments, problem = r.page.called.Arguments(); problem != "" {
			obstacle = fault.New(fault.Usage, "the last call no longer fits: %s\nChange the form, and press enter.", problem)
		}
	}
	return m.call(r, obstacle)
}

// problems lists what keeps tools from being read.
func (m *model) problems() []string {
	if m.unreadable != nil {
		return []string{fmt.Sprint(m.unreadable)}
	}
	return m.Snapshot.Problems
}
