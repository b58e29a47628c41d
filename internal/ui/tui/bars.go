package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/ui/tui/paint"
)

const (
	alert     = paint.Red | paint.Bold
	liveStyle = alert | paint.Reverse
)

func (m *model) modeBadge() paint.Line {
	switch {
	case m.Record:
		return liveStyle.Of(" LIVE, RECORDING ")
	case m.Live:
		return liveStyle.Of(" LIVE ")
	}
	return (paint.Green | paint.Bold | paint.Reverse).Of(" MOCK ")
}

// topRows are the mode and the toolkit's name, and below them any problem with loading it.
func (m *model) topRows() []paint.Line {
	title := strings.TrimSpace(cmp.Or(m.Snapshot.Name, filepath.Base(m.Root)) + " " + m.Snapshot.Version)
	name := paint.Bold.Of(title + " ").Truncate(m.width / 3)
	if len(m.Set) > 0 {
		name = paint.Join(paint.Magenta.Of(words.Count(len(m.Set), "override")+"  "), name)
	}
	mode, style := paint.Dim.Of(" config and HTTP are mocked"), paint.Plain
	if m.Live {
		// The whole row is reversed, so that live mode stands out without colour too.
		mode, style = paint.Plain.Of("· real config, real network"), liveStyle
	}
	header := paint.Justify(paint.Join(m.modeBadge(), mode), name, m.width).With(style)
	problems := m.loadProblems()
	if len(problems) == 0 {
		return []paint.Line{header}
	}
	var more paint.Line
	if len(problems) > 1 {
		more = paint.Red.Sprintf("and %d more ", len(problems)-1)
	}
	first, _, _ := strings.Cut(problems[0], "\n")
	return []paint.Line{header, paint.Justify(paint.Red.Of(" ✗ "+first), more, m.width)}
}

// bottomRows are the notice, if there is one, the status line and the keys.
func (m *model) bottomRows() (rows []paint.Line) {
	if m.notice != nil {
		rows = paint.Join(paint.Spaces(1), m.notice).Wrap(max(m.width-1, 1))
		rows = rows[:min(len(rows), max(m.height/6, 1))]
	}
	rows = append(rows, paint.Join(paint.Spaces(1), m.statusLine()), m.helpLine())
	return paint.Fill(rows, m.width, len(rows))
}

func (m *model) spinner() paint.Line {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return paint.Cyan.Of(string(frames[m.now().UnixMilli()/tickInterval.Milliseconds()%int64(len(frames))]))
}

func statusMark(status string) paint.Line {
	switch status {
	case "ok":
		return (paint.Green | paint.Bold).Of("✓")
	case cancelled:
		return paint.Bold.Of("–")
	}
	return alert.Of("✗")
}

func formatDuration(milliseconds int64) string {
	if milliseconds < 1000 {
		return fmt.Sprintf("%d ms", milliseconds)
	}
	return fmt.Sprintf("%.1f s", float64(milliseconds)/1000)
}

func joinWithDots(parts ...paint.Line) (line paint.Line) {
	for _, part := range parts {
		if len(line) > 0 && len(part) > 0 {
			line = paint.Join(line, paint.Dim.Of(" · "))
		}
		line = paint.Join(line, part)
	}
	return line
}

// statusLine describes the job under way, or else the chosen tool's last call, or else the last call of any tool.
func (m *model) statusLine() paint.Line {
	var starting string
	if m.warming > 0 {
		starting = cmp.Or(m.warmLog.lastLine(), "starting Python")
	}
	switch {
	case m.job != nil:
		verb := " running "
		if m.job.request == nil {
			verb = " drilling "
		}
		activity := paint.Join(m.spinner(), paint.Bold.Of(verb+m.job.page.tool.Name).Truncate(m.width/2))
		elapsed := paint.Plain.Sprintf("%.1f s", m.now().Sub(m.job.started).Seconds())
		return joinWithDots(activity, elapsed, paint.Dim.Of(cmp.Or(starting, m.job.log.lastLine())))
	case m.tool() != nil && m.page().result != nil:
		return m.page().result.statusLine()
	case m.last != nil && m.last.page.result != nil:
		return joinWithDots(paint.Plain.Of(m.last.page.tool.Name).Truncate(m.width/4), m.last.page.result.statusLine())
	case starting != "":
		return paint.Join(m.spinner(), paint.Spaces(1), paint.Dim.Of(starting))
	}
	return paint.Dim.Of("ready")
}

func (r *result) statusLine() paint.Line {
	mode := paint.Dim.Of("mocked")
	if r.request.live {
		mode = alert.Of("LIVE")
	}
	var change paint.Line
	if r.isOutdated {
		change = paint.Cyan.Of("from before the last save")
	} else if r.request.isRepeat() {
		cause := r.request.cause
		file := paint.Cyan.Of(filepath.Base(cause.file)).Truncate(16)
		change = paint.Join(file, paint.Cyan.Of(strings.TrimSuffix(" "+cause.verb+": "+r.difference, ": ")))
	}
	status := paint.Join(statusMark(r.status()), paint.Bold.Of(" "+r.statusName()))
	return joinWithDots(status, paint.Plain.Of(formatDuration(r.DurationMS)), mode, change, paint.Dim.Of(r.tokens))
}
