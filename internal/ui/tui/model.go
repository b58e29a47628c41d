package tui

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/app/watch"
	"toolkit/internal/ui/tui/paint"
)

// pane is a part of the screen that can have the focus.
type pane int

const (
	listPane pane = iota
	formPane
	resultPane
	configPane
	historyPane
)

// isPanel reports whether a pane is one that a key opens and closes.
func (p pane) isPanel() bool { return p == configPane || p == historyPane }

// model is the state of the program. Only Bubble Tea's goroutine touches it; slow work goes through background.
type model struct {
	Options
	ctx           context.Context
	now           func() time.Time
	width, height int
	// commands are those that the current Update will return.
	commands []tea.Cmd

	watcher *watch.Watcher
	// loadErr is why the last reload failed, or nil. Snapshot then stays as it was.
	loadErr error
	// review and lintErr are what lint gave for the snapshot linted. All are nil until lint has finished once.
	review  *tuibackend.Review
	lintErr error
	linted  *tuibackend.Snapshot

	focus, focusBeforePanel pane
	// lost is the page that was open when a reload removed its tool. It reopens if the tool is back before the next key.
	lost      *page
	lostFocus pane
	list      toolList
	// pages are ordered by their last call, the latest first.
	pages   []*page
	tab     tab
	config  configPanel
	history historyPanel
	dialog  dialog
	// notice is a message that stays until the next key.
	notice paint.Line
	// uncopied is a command that the system's clipboard did not take. It is printed on exit.
	uncopied string
	// secrets has each value that was a secret at any time in this run.
	secrets map[string]bool
	// writing counts the test cases that are being saved.
	writing sync.WaitGroup

	job *job
	// last is the call that saving a file repeats, or nil.
	last *request
	// echoes counts the saves in a row that came during or just after a repeated call, which may have made them.
	echoes     int
	repeatedAt time.Time
	// warmed has the frameworks and modes whose worker has been started, and warming counts those still starting.
	warmed  map[string]bool
	warming int
	// warmLog gets the output of a starting worker, such as the progress of an install.
	warmLog   logBuffer
	isTicking bool
}

func newModel(ctx context.Context, options Options) *model {
	m := &model{Options: options, ctx: ctx, now: time.Now, warmed: map[string]bool{}, secrets: map[string]bool{}}
	m.Set = map[string]string{}
	maps.Copy(m.Set, options.Set)
	m.watcher = watch.New(m.Root, true, m.EnvFile)
	m.list.setTools(m.Snapshot.Offered)
	m.loadHistory()
	return m
}

func (m *model) Init() tea.Cmd {
	m.lint()
	m.awaitSave()
	if m.Open != nil {
		m.list.choose(m.Open)
		m.openForm()
	}
	m.readSettings()
	m.warm()
	return m.takeCommands()
}

func (m *model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = message.Width, message.Height
	case tea.KeyMsg:
		m.handleInput(message)
	case callback:
		message()
	}
	return m, m.takeCommands()
}

// callback is the message with which background work hands over its outcome. Update runs it.
type callback func()

// background runs work on another goroutine. The work must not touch the model, but the callback that it returns may.
func (m *model) background(work func() callback) {
	m.commands = append(m.commands, func() tea.Msg { return work() })
}

const tickInterval = 100 * time.Millisecond

// takeCommands returns the queued commands. While something is under way, it adds a tick that redraws the screen.
func (m *model) takeCommands() tea.Cmd {
	if !m.isTicking && (m.job != nil || m.warming > 0) {
		m.isTicking = true
		m.background(func() callback {
			time.Sleep(tickInterval)
			return func() { m.isTicking = false }
		})
	}
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

// setup copies what background work needs to run a tool.
func (m *model) setup(tool *tuibackend.Tool) tuibackend.Setup {
	setup := m.Snapshot.Setup(tool, m.Options.Options)
	setup.Hidden = slices.Collect(maps.Keys(m.secrets))
	return setup
}

func (m *model) notify(format string, args ...any) { m.notice = paint.Plain.Sprintf(format, args...) }
