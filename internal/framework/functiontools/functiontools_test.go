package functiontools

import (
	"testing"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/testing/readertest"
)

// harbour is a made-up framework. Its descriptor is data alone, with no function of its own.
var harbour = (&Spec{
	Framework: framework.Framework{
		Name: "harbour", Title: "Harbour", Hosted: true, Host: framework.Host{Modules: []string{"harbour"}},
	},
	Forms: []*Form{
		{
			Kind: Decorator, Name: "action", Modules: []string{"harbour"}, Positional: []string{"label"},
			Options: Options{Name: "label", Description: "about", Schema: "shape"}, Docstring: docstring.Griffe,
			DocstringOption: DocstringOption{Keyword: "split", Value: false, Dialect: docstring.Cleaned},
		},
		{Kind: Decorator, Name: "can", InstanceOf: []python.External{"harbour.Pilot"}, Docstring: docstring.Griffe},
		{
			Kind: Constructor, Name: "Action.of", Modules: []string{"harbour"}, Positional: []string{"run"},
			Options: Options{Function: []string{"run"}, Name: "label"}, Docstring: docstring.Griffe,
		},
	},
	Undecorated: &Form{Docstring: docstring.Cleaned},
	Injected:    Injection{Names: []string{"state"}, Hints: []string{"harbour.*Context"}},
	Send:        Pydantic{Fields: []FieldEdit{DescribeFromProse}}.Send,
}).Build()

const prelude = `
import harbour
from harbour import Action, Pilot, RunContext, action
def moor(berth: int):
    """Tie up.

    Args:
        berth: Which one.
    """
`

func TestFrameworkFromADescriptorAlone(t *testing.T) {
	for text, want := range map[string]string{
		"@action\ndef sail(to: str): 'Leave.'":                          `sail(to) "Leave."`,
		"@harbour.action('go', about='Go out.')\ndef sail(): 'Leave.'":  `go() "Go out."`,
		"@action(None, about='')\ndef sail(): 'Leave.'":                 `sail() "Leave."`,
		"@action(pick(), about=pick())\ndef sail(): 'Leave.'":           `() "" ~name ~description`,
		"@action\ndef sail(c: RunContext[int], state, knots=3): pass":   `sail(knots?) ""`,
		"@action(shape={'properties': {'to': {}}})\ndef sail(**k): ...": `sail(to?) ""`,

		"made = action(moor)":                  `moor(berth) "Tie up."`,
		"made = action(moor, label='tie')":     `tie(berth) "Tie up."`,
		"made = action(split=False)(moor)":     `moor(berth) "Tie up.\n\nArgs:\n    berth: Which one."`,
		"made = action(split=pick())(moor)":    `moor(berth) "Tie up." ~description`,
		"p = Pilot()\n@p.can\ndef sail(): ...": `sail() ""`,
		"p = Pilot()\np.can(moor)":             `moor(berth) "Tie up."`,
		"made = Action.of(moor, label='tie')":  `tie(berth) "Tie up."`,
		"made = Action.of(pick(), label='go')": `go() "" ~input_schema ~description`,

		"class Ship:\n    def stop(self, now): 'Stop.'\nPilot(tools=[Ship().stop])": `stop(now) "Stop."`,
	} {
		t.Run(text, func(t *testing.T) { readertest.Check(t, readertest.Read(t, &harbour, prelude+text), want) })
	}
}

func TestLookalikesAreNotTools(t *testing.T) {
	for _, text := range []string{
		"from other import action\n@action\ndef sail(): pass",
		"import other\np = other.Pilot()\n@p.can\ndef sail(): pass",
		"def sail(): pass\ntools = [sail]",
		"from harbour import Action\ndef factory(f, name):\n    return Action.of(f, label=name)",
	} {
		readertest.Check(t, readertest.Read(t, &harbour, text))
	}
}

func TestWhatIsSentAndHowItIsLoaded(t *testing.T) {
	tools := readertest.Read(t, &harbour, prelude+"made = action(moor)\np = Pilot()\np.can(moor)")
	readertest.CheckJSON(t, tools[0].Send().Schema, `{"type":"object","properties":{`+
		`"berth":{"type":"integer","description":"Which one.","title":"Berth"}},"required":["berth"]}`)
	readertest.CheckJSON(t, tools[0].Recipe, `{"expression":"action(moor)","variable":"made"}`)
	if tools[1].Symbol != "moor" || tools[1].Recipe != nil {
		t.Errorf("a registered function is loaded as %s, by %v", tools[1].Symbol, tools[1].Recipe)
	}
	if got := harbour.Place(nil, framework.Draft{Name: "sail", Beside: "sea"}).File; got != "sea/sail_tool.py" {
		t.Errorf("a new tool goes in %s", got)
	}
}
