package tui

import (
	"os"
	"path/filepath"
	"time"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/app/watch"
	"toolkit/internal/base/fault"
	"toolkit/internal/ui/tui/paint"
)

// awaitSave reloads the toolkit whenever its files change, and then repeats the last call.
func (m *model) awaitSave() {
	ctx, watcher, tester, earlier, now := m.ctx, m.watcher, m.Tester, m.Snapshot, m.now
	m.background(func() callback {
		paths := watcher.Wait(ctx)
		if paths == nil {
			return func() {} // The program is ending.
		}
		savedAt := now()
		snapshot, err := tester.Read(earlier)
		return func() {
			m.notice = nil
			m.loadErr = err
			if err == nil {
				m.useSnapshot(snapshot)
				m.lint()
			}
			if watch.HasDependencies(paths) {
				m.Tester.Renew()
				clear(m.warmed)
			}
			m.readSettings()
			m.repeatLastCall(m.describeChange(paths), savedAt)
			m.warm()
			m.awaitSave()
		}
	})
}

// fileChange is a file's name, and "saved" or "deleted".
type fileChange struct{ file, verb string }

func (m *model) describeChange(paths []string) fileChange {
	file := paths[0]
	if relative, err := filepath.Rel(m.Root, file); err == nil {
		file = m.Tester.Show(relative)
	}
	if len(paths) > 1 {
		return fileChange{file + " and more", "saved"}
	}
	if _, err := os.Stat(paths[0]); err != nil {
		return fileChange{file, "deleted"}
	}
	return fileChange{file, "saved"}
}

// useSnapshot moves each page to its tool in the reloaded toolkit.
// A tool that has gone keeps its page, since it may be back with the next save.
func (m *model) useSnapshot(snapshot *tuibackend.Snapshot) {
	open, focus := m.lost, m.lostFocus
	if open == nil && m.tool() != nil {
		open, focus = m.page(), m.focus
	}
	taken := map[*tuibackend.Tool]bool{}
	for _, p := range m.pages {
		successor := snapshot.Successor(p.tool, m.Snapshot)
		p.isGone = successor == nil || taken[successor]
		if !p.isGone {
			taken[successor] = true
			// A recording saves files too, but leaves the results up to date.
			p.setTool(successor, !m.Record)
		}
	}
	m.Snapshot = snapshot
	m.list.setTools(snapshot.Offered)
	m.lost = nil
	switch {
	case open == nil:
	case open.isGone:
		m.lost, m.lostFocus = open, focus
		m.focus, m.focusBeforePanel = listPane, listPane
		m.dialog = nil
		m.notify("%s is no longer in the toolkit.", open.tool.Name)
		if m.tool() == nil {
			m.list.choose(nil)
		}
	default:
		m.list.choose(open.tool)
		if focus != listPane {
			m.focus = focus
			m.build(open)
		}
	}
}

// setTool moves a page to the reloaded version of its tool, and keeps what was typed.
func (p *page) setTool(tool *tuibackend.Tool, outdatesResults bool) {
	p.tool = tool
	p.isBuilding = false
	if p.drills != nil && outdatesResults {
		p.drills.isOutdated = true
	}
	if p.result != nil && outdatesResults {
		p.result.isOutdated = true
	}
	if !tool.NeedsBuilding {
		p.built, p.buildFailed = nil, false
	}
	p.form = p.form.WithTool(p.schema())
	if p.submitted != nil {
		p.submitted = p.submitted.WithTool(p.schema())
	}
}

// A tool that writes a watched file would be repeated for ever. A save during a call, or within echoWindow after a
// repeat, may be such an echo, and maxEchoes in a row stop the repeats.
const (
	echoWindow = 500 * time.Millisecond
	maxEchoes  = 5
)

// repeatLastCall makes the last call again, but never in live mode.
func (m *model) repeatLastCall(change fileChange, savedAt time.Time) {
	if m.runningRequest() != nil || savedAt.Sub(m.repeatedAt) < echoWindow {
		m.echoes++
	} else {
		m.echoes = 0
	}
	switch {
	case m.last == nil || m.last.page.isGone:
		if m.notice == nil && m.loadErr == nil {
			m.notice = paint.Dim.Sprintf("%s was %s, and the tools were read again.", change.file, change.verb)
		}
	case m.Record && m.last.recorded && filepath.Ext(change.file) == ".yaml":
		// The last call wrote this recording.
	case m.Live || m.isCallingLive():
		m.notify("%s was %s. A live call is not repeated; enter makes it again.", change.file, change.verb)
	case m.echoes >= maxEchoes:
		m.echoes = 0
		m.notify("%s changes whenever the tool runs, so the call is not repeated again.", change.file)
	default:
		m.callAgain(change)
	}
}

func (m *model) callAgain(cause fileChange) {
	p := m.last.page
	arguments, obstacle := m.last.arguments, m.loadErr
	if !p.tool.NeedsBuilding && obstacle == nil {
		var problem string
		arguments, problem = p.submitted.Arguments()
		if problem != "" {
			obstacle = fault.New(fault.Usage, "the last call no longer fits: %s\nChange the form, and press enter.", problem)
		}
	}
	m.call(&request{page: p, arguments: arguments, cause: cause}, obstacle)
}

// loadProblems lists what keeps tools from being read.
func (m *model) loadProblems() []string {
	if m.loadErr != nil {
		return []string{m.loadErr.Error()}
	}
	return m.Snapshot.Problems
}
