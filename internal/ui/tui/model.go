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

// pane is what has the focus.
type pane int

const (
	listPane pane = iota
	formPane
	resultPane
	configPane
	historyPane
)

// model is only touched by Bubble Tea's one goroutine. Commands get copies, and answer with messages.
type model struct {
	Options
	ctx           context.Context
	now           func() time.Time
	width, height int

	watcher *watch.Watcher
	// unreadable is why the last reading failed, or nil. Snapshot is then the one before.
	unreadable error
	// review is nil until lint has finished once.
	review      *tuibackend.Review
	reviewError error
	// reviewed is the snapshot that those are of.
	reviewed *tuibackend.Snapshot

	focus, behindPanel pane
	// lost is the page that was open when its tool went. It opens again if the tool returns before a key is pressed.
	lost      *page
	lostFocus pane
	list      toolList
	pages     pages
	tab       tab
	config    configPanel
	history   historyPanel
	dialog    dialog
	// notice stays until the next key.
	notice paint.Line
	// uncopied is a command that the system's clipboard did not take. It is printed at the end.
	uncopied string

	// hidden has each value that was a secret at any time in this run.
	hidden map[string]bool
	// writing counts the cases that are being saved.
	writing sync.WaitGroup

	job *job
	// last is the call that a save repeats, or nil.
	last *request
	// echoes counts the saves in a row that came during or just after a repeat.
	echoes   int
	repeated time.Time
	// warmed has the frameworks and modes that have a worker, and warming those that are getting one.
	warmed  map[string]bool
	warming int
	// progress is the last line of an install.
	progress  *feed
	isTicking bool
}

func newModel(ctx context.Context, options Options) *model {
	m := &model{
		Options: options, ctx: ctx, now: time.Now, warmed: map[string]bool{}, hidden: map[string]bool{}, progress: &feed{},
	}
	m.Set = maps.Clone(m.Set)
	if m.Set == nil {
		m.Set = map[string]string{}
	}
	m.watcher = watch.New(m.Root, true, m.EnvFile)
	m.list.show(m.Snapshot.Offered)
	m.recall()
	return m
}

func (m *model) Init() tea.Cmd {
	commands := []tea.Cmd{m.lint(), m.awaitSave()}
	if m.Open != nil {
		m.list.choose(m.Open)
		commands = append(commands, m.openForm())
	}
	m.readSettings()
	return tea.Batch(append(commands, m.warm(), m.tick())...)
}

// An event is the answer to a command. One that leads to further work is a cause.
type (
	event interface{ apply(m *model) }
	cause interface{ apply(m *model) tea.Cmd }
)

func (m *model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	var command tea.Cmd
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = message.Width, message.Height
	case tea.KeyMsg:
		command = m.pressAll(message)
	case event:
		message.apply(m)
	case cause:
		command = message.apply(m)
	}
	return m, tea.Batch(command, m.tick())
}

// tool is the one that is chosen in the list, or nil.
func (m *model) tool() *tuibackend.Tool { return m.list.chosen() }

func (m *model) setup(tool *tuibackend.Tool) tuibackend.Setup {
	setup := m.Snapshot.Setup(tool, m.Options.Options)
	setup.Hidden = slices.Collect(maps.Keys(m.hidden))
	return setup
}

func (m *model) tell(style paint.Style, format string, args ...any) {
	m.notice = style.Sprintf(format, args...)
}

const tickInterval = 100 * time.Millisecond

type ticked struct{}

func (ticked) apply(m *model) {
	m.isTicking = false
}

// tick redraws the screen while something is under way, and lets it rest otherwise.
func (m *model) tick() tea.Cmd {
	if m.isTicking || m.job == nil && m.warming == 0 {
		return nil
	}
	m.isTicking = true
	return tea.Tick(tickInterval, func(time.Time) tea.Msg { return ticked{} })
}
