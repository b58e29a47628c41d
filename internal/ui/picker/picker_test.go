package picker

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

var choices = []Choice{
	{Name: "python", About: "Python"},
	{Name: "crewai", About: "CrewAI"},
	{Name: "langchain", About: "LangChain", Keywords: []string{"langgraph"}},
	{Name: "openai-agents", About: "OpenAI Agents SDK"},
	{Name: "llamaindex", About: "LlamaIndex"},
	{Name: "agentica", About: "Agentica"},
}

func TestSearch(t *testing.T) {
	for text, want := range map[string]string{
		"agent": "agentica openai-agents", "SDK open": "openai-agents", "llama_index": "llamaindex",
		"graph": "langchain", "django": "", " ": "python crewai langchain openai-agents llamaindex agentica",
	} {
		var names []string
		for _, choice := range matching(choices, text) {
			names = append(names, choice.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q finds %q, want %q", text, got, want)
		}
	}
}

func TestEnterChoosesNothingWhenNothingMatches(t *testing.T) {
	answer := "python"
	field := New("Which?", choices, &answer, false)
	field.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("django")})
	field.Update(tea.KeyMsg{Type: tea.KeyDown})
	if _, next := field.Update(tea.KeyMsg{Type: tea.KeyEnter}); next != nil || answer != "python" {
		t.Errorf("chose %q", answer)
	}
}

func TestTheMarkedRowStaysInASmallView(t *testing.T) {
	answer := "python"
	field := New("Which framework is it for?", choices, &answer, false)
	field.WithWidth(24).WithHeight(4)
	field.Update(tea.KeyMsg{Type: tea.KeyUp})
	const want = "  Which framework is it…\n  Type to search.  6/6\n    llamaindex     Llam…\n  > agentica       Agen…"
	if got := ansi.Strip(field.View()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
