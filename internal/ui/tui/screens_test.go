package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"toolkit/internal/testing/testenv/property"
)

func TestScreensAt80x24(t *testing.T) {
	root := trips(t)
	t.Chdir(root) // Tracebacks name files from the working directory.
	d := drive(t, root, 80, 24).looksLike("list")
	d.keys("/", "tri").looksLike("filter").keys("esc")
	d.open("find_trains").keys("enter").looksLike("required")
	d.keys("London", "enter").settle().looksLike("output")
	for _, name := range []string{"model", "logs", "http"} {
		d.keys("shift+right").looksLike(name)
	}
	d.keys("ctrl+t").settle().looksLike("drills")
	d.keys("shift+right").save("trips.py", "trains[:1]", "trains[1:]").looksLike("changed")
	d.keys("ctrl+o").looksLike("config").keys("ctrl+r").looksLike("history").keys("esc")
	d.keys("f1").looksLike("help").keys("esc", "ctrl+l").looksLike("go_live").keys("n")

	d.open("plan_trip").keys("Rome", "tab", "3x", "tab", " ", "tab", "p", "tab", "art, food", "tab", "{").looksLike("form")
	d.keys("shift+left", "shift+left").looksLike("lint").keys("shift+right", "shift+right")
	d.open("查").keys("北京", "enter").settle().keys("ctrl+l", "y").settle().looksLike("chinese_live")
}

func TestWideScreens(t *testing.T) {
	t.Parallel()
	d := drive(t, trips(t), 200, 60)
	d.open("plan_trip").keys("Rome", "enter").settle()
	d.keys("esc", "esc", "up", "enter", "London", "enter").settle().looksLike("200x60")
	d.send(tea.WindowSizeMsg{Width: 120, Height: 32})
	d.looksLike("120x32")
	d.send(tea.WindowSizeMsg{Width: 30, Height: 5})
	d.looksLike("too_small")
}

func TestAnyKeysAtAnySizeFillTheScreenExactly(t *testing.T) {
	t.Parallel()
	d := drive(t, trips(t), 80, 24)
	d.open("shout").keys("宽 🌧️\t\x1b[2J", "tab", "300", "enter").settle()
	d.open("find_trains").keys("London", "enter").settle()
	// Enter is left to the other tests: here it would call tools that sleep, and accept dialogs.
	names := strings.Fields(
		"tab shift+tab esc up down left right pgup pgdown home end shift+left shift+right backspace delete " +
			"ctrl+o ctrl+r ctrl+l ctrl+s ctrl+x ctrl+n ctrl+w f1 / ? 3 5 G x 长 👨‍👩‍👧")
	property.Check(t, func(t *rapid.T) {
		for range 20 {
			width, height := rapid.IntRange(1, 220).Draw(t, "width"), rapid.IntRange(1, 70).Draw(t, "height")
			d.send(tea.WindowSizeMsg{Width: width, Height: height})
			rows := strings.Split(d.keys(rapid.SampledFrom(names).Draw(t, "key")).view, "\n")
			if len(rows) != height {
				t.Fatalf("%d rows:\n%s", len(rows), d.text())
			}
			for _, row := range rows {
				if ansi.StringWidth(row) != width || strings.Contains(row, "\x1b[2J") {
					t.Fatalf("a row is %d wide: %q", ansi.StringWidth(row), row)
				}
			}
		}
	})
}

func TestColourIsOnlyAnAddition(t *testing.T) {
	t.Parallel()
	d := drive(t, trips(t), 80, 24).open("find_trains").keys("London", "enter").settle()
	without := d.View()
	d.Colour = true
	with := d.View()
	if !strings.Contains(with, "38;5;") || strings.Contains(without, "38;5;") || ansi.Strip(with) != ansi.Strip(without) {
		t.Errorf("with colour:\n%q\nwithout:\n%q", with, without)
	}
}

func TestAnEffectIsShownInTheListAndAboveTheForm(t *testing.T) {
	t.Parallel()
	d := drive(t, trips(t), 80, 24).lacks("[destructive]")
	d.save("toolkit.yaml", "format: 1", "format: 1\neffects: {plan_trip: destructive}").sees("[destructive]")
	d.open("plan_trip").sees("Effect: destructive")
}
