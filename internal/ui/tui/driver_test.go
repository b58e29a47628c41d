package tui

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"toolkit/discover"
	"toolkit/internal/app/tuibackend"
	"toolkit/internal/testing/testenv"
	"toolkit/runner"
	"toolkit/spec"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

var testdata, _ = filepath.Abs("testdata")

var readings atomic.Int64

// fakeNow is later at each reading, in any driver, by too little to show.
func fakeNow() time.Time { return time.Date(2026, 3, 1, 9, 30, 0, int(readings.Add(1)), time.UTC) }

// TestMain gives all tests one home, in which each toolkit has its own history and the worker is compiled once.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "tui-home-")
	// The tests mostly wait for the watcher, so more of them run at once than there are cores.
	if err := errors.Join(err, os.Setenv("TOOLKIT_HOME", home), flag.Set("test.parallel", "16")); err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	m.Run()
}

// driver plays Bubble Tea's part for a model with a real toolkit and real workers. Only the clock is fake.
type driver struct {
	*model
	t        testing.TB
	messages chan tea.Msg
	pending  sync.WaitGroup
	stop     context.CancelFunc
	hasQuit  bool
	// view is the screen after the last message.
	view string
}

// trips copies the sample toolkit.
func trips(t testing.TB) string {
	t.Helper()
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS(filepath.Join(testdata, "trips"))); err != nil {
		t.Fatal(err)
	}
	return root
}

func drive(t testing.TB, root string, width, height int) *driver {
	t.Helper()
	work := tuibackend.New(tuibackend.Source{Root: root, Show: filepath.ToSlash,
		Load: func() (*discover.Tree, []*spec.Tool, error) {
			tree, err := discover.Load(os.DirFS(root))
			if err != nil {
				return nil, nil, err
			}
			return tree, tree.Tools, nil
		}})
	snapshot, err := work.Read(nil)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	options := runner.Options{Root: root, Python: testenv.Python(t)}
	d := &driver{t: t, messages: make(chan tea.Msg), stop: stop}
	d.model = newModel(ctx, Options{Options: options, Tester: work, Snapshot: snapshot, Terminal: new(bytes.Buffer)})
	d.now = fakeNow
	t.Cleanup(d.close)
	d.start(d.Init())
	d.send(tea.WindowSizeMsg{Width: width, Height: height})
	return d.settle()
}

func (d *driver) close() {
	d.stop()
	d.pending.Wait()
	d.Tester.Close()
}

func (d *driver) start(command tea.Cmd) {
	if command == nil {
		return
	}
	d.pending.Go(func() {
		message := command()
		if batch, isBatch := message.(tea.BatchMsg); isBatch {
			for _, each := range batch {
				d.start(each)
			}
			return
		}
		select {
		case d.messages <- message:
		case <-d.ctx.Done():
		}
	})
}

func (d *driver) send(message tea.Msg) {
	if _, isQuit := message.(tea.QuitMsg); isQuit {
		d.hasQuit = true
	}
	_, command := d.Update(message)
	d.start(command)
	for _, p := range d.pages {
		if p.result != nil {
			p.result.DurationMS = 12
		}
	}
	d.view = d.View()
}

func (d *driver) until(what string, holds func() bool) *driver {
	d.t.Helper()
	for limit := time.After(time.Minute); !holds(); {
		select {
		case message := <-d.messages:
			d.send(message)
		case <-limit:
			d.t.Fatalf("gave up waiting for %s:\n%s", what, d.text())
		}
	}
	return d
}

// settle waits for all that is under way.
func (d *driver) settle() *driver {
	d.t.Helper()
	return d.until("the work to end", func() bool {
		for _, p := range d.pages {
			if p.isBuilding || p.result != nil && p.result.ModelSees != "" && p.result.tokens == "" {
				return false
			}
		}
		return d.job == nil && d.warming == 0 && d.linted == d.Snapshot
	})
}

func (d *driver) text() string { return ansi.Strip(d.view) }

func (d *driver) sees(texts ...string) *driver {
	d.t.Helper()
	for _, text := range texts {
		d.until(text, func() bool { return strings.Contains(d.text(), text) })
	}
	return d
}

func (d *driver) lacks(text string) *driver {
	d.t.Helper()
	if strings.Contains(d.text(), text) {
		d.t.Fatalf("%q is on the screen:\n%s", text, d.text())
	}
	return d
}

var keyTypes = sync.OnceValue(func() map[string]tea.KeyType {
	types := map[string]tea.KeyType{}
	for key := tea.KeyF20; key <= tea.KeyBackspace; key++ {
		types[key.String()] = key
	}
	delete(types, "runes")
	return types
})

// keys takes the names of keys, and types any other text.
func (d *driver) keys(names ...string) *driver {
	for _, name := range names {
		key, isNamed := keyTypes()[name]
		switch {
		case name == " ":
			d.send(tea.KeyMsg{Type: tea.KeySpace, Runes: []rune(name)})
		case isNamed:
			d.send(tea.KeyMsg{Type: key})
		default:
			d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)})
		}
	}
	return d
}

// open goes to a tool's form from anywhere.
func (d *driver) open(name string) *driver {
	for d.focus != listPane {
		d.keys("esc")
	}
	return d.keys("/", name, "enter")
}

// save edits a file of the toolkit, and waits for all that follows.
func (d *driver) save(file, old, replacement string) *driver {
	d.t.Helper()
	path := filepath.Join(d.Root, file)
	text, _ := os.ReadFile(path)
	if !bytes.Contains(text, []byte(old)) {
		d.t.Fatalf("%s lacks %q", file, old)
	}
	if err := os.WriteFile(path, bytes.Replace(text, []byte(old), []byte(replacement), 1), 0o600); err != nil {
		d.t.Fatal(err)
	}
	// The fake clock would make each save look like an echo of the last call.
	d.repeatedAt = time.Time{}
	snapshot, loadErr := d.Snapshot, d.loadErr
	isReloaded := func() bool { return d.Snapshot != snapshot || fmt.Sprint(d.loadErr) != fmt.Sprint(loadErr) }
	return d.until("a reload", isReloaded).settle()
}

func (d *driver) looksLike(name string) *driver {
	d.t.Helper()
	path := filepath.Join(testdata, "screens", name+".txt")
	got := regexp.MustCompile(`(?m) +$`).ReplaceAllString(d.text(), "") + "\n"
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			d.t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(path); got != string(want) {
		d.t.Errorf("the screen is not %s:\n%s\nwant:\n%s", path, got, want)
	}
	return d
}
