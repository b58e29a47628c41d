package tui

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/exec"
)

// job is the call, or the run of drills, that is under way. There is one at a time.
type job struct {
	ctx     context.Context
	cancel  context.CancelFunc
	page    *page
	setup   tuibackend.Setup
	started time.Time
	// request is nil for drills.
	request *request
	// log gets what a call prints, or the drills' progress.
	log logBuffer
}

// startJob cancels the job before.
func (m *model) startJob(p *page, r *request) *job {
	if m.job != nil {
		m.job.cancel()
	}
	m.job = &job{page: p, setup: m.setup(p.tool), started: m.now(), request: r}
	m.job.ctx, m.job.cancel = context.WithCancel(m.ctx)
	m.job.setup.Logs = &m.job.log
	return m.job
}

// endJob reports whether the job was still the current one, so that its outcome is wanted.
func (m *model) endJob(ended *job) bool {
	ended.cancel()
	if m.job != ended {
		return false
	}
	m.job = nil
	return true
}

// cancelJob returns at once. It is the next job that waits for the worker to end.
func (m *model) cancelJob() {
	job := m.job
	m.endJob(job)
	if job.request == nil {
		m.notify("The drills were cancelled.")
		return
	}
	failure := &exec.Failure{Kind: cancelled, Message: "The call was cancelled."}
	if job.request.live {
		failure.Message += " What it had sent by then was sent for real."
	}
	elapsed := m.now().Sub(job.started).Milliseconds()
	m.showResult(newResult(job.request, &exec.Result{Error: failure, Logs: job.log.text(), DurationMS: elapsed}))
}

// runningRequest returns the call that is under way, or nil.
func (m *model) runningRequest() *request {
	if m.job == nil {
		return nil
	}
	return m.job.request
}

func (m *model) isCallingLive() bool { return m.runningRequest() != nil && m.job.request.live }

// refuseDuringLiveCall keeps a stray key from cutting a live call short, or from making it twice.
func (m *model) refuseDuringLiveCall() bool {
	if m.isCallingLive() {
		m.notify("A live call is under way. Wait for it, or press esc to cancel it.")
	}
	return m.isCallingLive()
}

// warm starts a worker for the chosen tool's framework in the current mode, unless there is one.
func (m *model) warm() {
	if m.tool() == nil {
		return
	}
	kind := fmt.Sprint(m.tool().Framework, m.Live, m.Record)
	if m.warmed[kind] {
		return
	}
	m.warmed[kind] = true
	m.warming++
	ctx, tester, setup := m.ctx, m.Tester, m.setup(m.tool())
	setup.Logs = &m.warmLog
	m.background(func() callback {
		tester.Warm(ctx, setup)
		return func() { m.warming-- }
	})
}

// logBuffer collects text from another goroutine. The runner limits how much is written.
type logBuffer struct {
	mutex   sync.Mutex
	written strings.Builder
}

func (b *logBuffer) Write(text []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.written.Write(text)
}

func (b *logBuffer) text() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.written.String()
}

func (b *logBuffer) lastLine() string {
	text := strings.TrimSpace(b.text())
	return fmt.Sprintf("%.300s", text[strings.LastIndexAny(text, "\r\n")+1:])
}
