package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"toolkit/internal/base/words"
	"toolkit/internal/ui/tui/paint"
)

func (m *model) modeBadge() paint.Line {
	switch {
	case m.Record:
		return (paint.Red | paint.Bold | paint.Reverse).Of(" LIVE, RECORDING ")
	case m.Live:
		return (paint.Red | paint.Bold | paint.Reverse).Of(" LIVE ")
	}
	return (paint.Green | paint.Bold | paint.Reverse).Of(" MOCK ")
}

// topRows makes the whole first row the badge in live mode, so that it shows without colour too.
func (m *model) topRows() []paint.Line {
	name := paint.Bold.Of(strings.TrimSpace(cmp.Or(m.Snapshot.Name, filepath.Base(m.Root))+" "+m.Snapshot.Version) +
		" ").Cut(m.width / 3)
	mode := paint.Dim.Of(" config and HTTP are mocked")
	if len(m.Set) > 0 {
		name = paint.Join(paint.Magenta.Of(words.Count(len(m.Set), "override")+"  "), name)
	}
	header := paint.Apart(paint.Join(m.modeBadge(), mode), name, m.width)
	if m.Live {
		header = paint.Apart(paint.Join(m.modeBadge(), paint.Plain.Of("· real config, real network")), name, m.width).With(
			paint.Red | paint.Bold | paint.Reverse)
	}
	problems := m.problems()
	if len(problems) == 0 {
		return []paint.Line{header}
	}
	var more paint.Line
	if len(problems) > 1 {
		more = paint.Red.Sprintf("and %d more ", len(problems)-1)
	}
	first, _, _ := strings.Cut(problems[0], "\n")
	return []paint.Line{header, paint.Apart(paint.Red.Of(" ✗ "+first), more, m.width)}
}

func (m *model) bottomRows() (rows []paint.Line) {
	if m.notice != nil {
		rows = paint.Join(paint.Spaces(1), m.notice).Wrap(max(m.width-1, 1))
		rows = rows[:min(len(rows), max(m.height/6, 1))]
	}
	return paint.Fill(append(rows, paint.Join(paint.Spaces(1), m.status()), m.helpLine()), m.width, len(rows)+2)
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
	return (paint.Red | paint.Bold).Of("✗")
}

func duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func dotted(parts ...paint.Line) (line paint.Line) {
	for _, part := range parts {
		if len(line) > 0 && len(part) > 0 {
			line = paint.Join(line, paint.Dim.Of(" · "))
		}
		line = paint.Join(line, part)
	}
	return line
}

// status is of the job under way, or else of the chosen tool's last call, or else of the last call of all.
func (m *model) status() paint.Line {
	waiting := paint.Line(nil)
	if m.warming > 0 {
		waiting = paint.Dim.Of(cmp.Or(m.progress.lastLine(), "starting Python"))
	}
	if j := m.job; j != nil {
		verb, detail := " running ", waiting
		if j.request == nil {
			verb = " drilling "
		}
		if waiting == nil {
			detail = paint.Dim.Of(j.feed.lastLine())
		}
		elapsed := paint.Plain.Sprintf("%.1f s", m.now().Sub(j.started).Seconds())
		return dotted(paint.Join(m.spinner(), paint.Bold.Of(verb+j.page.tool.Name).Cut(m.width/2)), elapsed, detail)
	}
	if m.tool() != nil && m.page().result != nil {
		return m.page().result.statusLine(nil)
	} else if m.last != nil && m.last.page.result != nil {
		return m.last.page.result.statusLine(paint.Plain.Of(m.last.page.tool.Name).Cut(m.width / 4))
	} else if waiting != nil {
		return paint.Join(m.spinner(), paint.Spaces(1), waiting)
	}
	return paint.Dim.Of("ready")
}

func (r *result) statusLine(tool paint.Line) paint.Line {
	mode := paint.Dim.Of("mocked")
	if r.request.live {
		mode = (paint.Red | paint.Bold).Of("LIVE")
	}
	var change paint.Line
	if r.isOld {
		change = paint.Cyan.Of("from before the last save")
	} else if r.request.isRepeat() {
		cause := r.request.cause
		change = paint.Join(paint.Cyan.Of(filepath.Base(cause.file)).Cut(16),
			paint.Cyan.Of(strings.TrimSuffix(" "+cause.verb+": "+r.difference, ": ")))
	}
	status := paint.Join(statusMark(r.status()), paint.Bold.Of(" "+statusName(r.status())))
	return dotted(tool, status, paint.Plain.Of(duration(time.Duration(r.DurationMS)*time.Millisecond)), mode, change,
		paint.Dim.Of(r.tokens))
}
