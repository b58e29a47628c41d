package tui

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/ui/tui/paint"
)

// job is the call or the drills under way. There is one at a time.
type job struct {
	page    *page
	cancel  context.CancelFunc
	started time.Time
	// request is nil for drills.
	request *request
	// feed gets a call's prints, or the drills' progress.
	feed *feed
}

func (m *model) startJob(p *page, r *request) (context.Context, *job) {
	if m.job != nil {
		m.job.cancel()
	}
	ctx, cancel := context.WithCancel(m.ctx)
	m.job = &job{p, cancel, m.now(), r, &feed{}}
	return ctx, m.job
}

// endJob reports whether a job's outcome is still wanted.
func (m *model) endJob(ended *job) bool {
	ended.cancel()
	if m.job != ended {
		return false
	}
	m.job = nil
	return true
}

// cancelJob does not wait for the worker, which the next job does.
func (m *model) cancelJob() {
	cancelled := m.job
	m.endJob(cancelled)
	if cancelled.request == nil {
		m.tell(paint.Plain, "The drills were cancelled.")
		return
	}
	m.showResult(cancelled.page, cancelledResult(cancelled, m.now().Sub(cancelled.started)))
}

// isBusy keeps a live call from being cut short or made twice by a stray key.
func (m *model) isBusy() bool {
	if m.job == nil || m.job.request == nil || !m.job.request.live {
		return false
	}
	m.tell(paint.Plain, "A live call is under way. Wait for it, or press esc to cancel it.")
	return true
}

type warmedUp struct{}

func (warmedUp) apply(m *model) {
	m.warming--
}

// warm gets a worker ready for the chosen tool's framework, in the current mode.
func (m *model) warm() tea.Cmd {
	tool := m.tool()
	if tool == nil {
		return nil
	}
	kind := fmt.Sprint(tool.Framework, m.Live, m.Record)
	if m.warmed[kind] {
		return nil
	}
	m.warmed[kind], m.warming = true, m.warming+1
	ctx, work, setup := m.ctx, m.Tester, m.setup(tool)
	setup.Logs = m.progress
	return func() tea.Msg {
		work.Warm(ctx, setup)
		return warmedUp{}
	}
}

// feed takes text from a worker's goroutine. The runner bounds how much.
type feed struct {
	mutex sync.Mutex
	kept  strings.Builder
}

func (f *feed) Write(text []byte) (int, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.kept.Write(text)
}

func (f *feed) text() string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.kept.String()
}

func (f *feed) lastLine() string {
	text := strings.TrimSpace(f.text())
	return fmt.Sprintf("%.300s", text[strings.LastIndexAny(text, "\r\n")+1:])
}
