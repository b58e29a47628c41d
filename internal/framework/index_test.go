package framework

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"toolkit/internal/python"
)

func sourceOf(text string) *Source {
	project := python.NewProject(fstest.MapFS{"a.py": {Data: []byte(text)}})
	return &Source{Project: project, Modules: project.Preload([]string{"a.py"})}
}

func TestCallsAreInSourceOrderWithTheirPlace(t *testing.T) {
	source := sourceOf(`
from lib import make as build
outer = make(make(1))
with (make(2)).lock: pass
class A:
    @make(3)
    def method(self, default=make(4)):
        if self:
            inner: int = lib.make(5)
build(6)
`)
	var got []string
	for _, site := range source.Calls("make", func(python.Value) bool { return true }) {
		got = append(got, fmt.Sprint(site.Variable, "=", site.Text(site.Node), " ", site.Scope().Owner() != nil))
	}
	want := []string{
		"outer=make(make(1)) false", "=make(1) false", "=make(2) false", "inner=lib.make(5) true", "=build(6) false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestListsAreFoundByTheirName(t *testing.T) {
	var got []python.Value
	for _, item := range sourceOf("TOOLS = ['a']\nTools = ['b']\nmy_tools = ['no']\ndef f():\n" +
		"    return g(h(tools=['c']))\n# tool").Listed() {
		got = append(got, item.Value)
	}
	if want := []python.Value{"a", "b", "c"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMentions(t *testing.T) {
	source := sourceOf("import crewai")
	for word, want := range map[string]bool{
		"import": true, "crewai": true, "import crewai": true, "": true, "crewai_tools": false, "wai ": false,
	} {
		if source.Mentions("superagi", word) != want {
			t.Errorf("%q: want %v", word, want)
		}
	}
}
