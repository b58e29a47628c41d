package installed

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestFilterNeedsEveryWord(t *testing.T) {
	for query, want := range map[string][]string{
		"":           {"find_city", "find_river"},
		"GEO river":  {"find_river"},
		"find-city":  {"find_city"},
		"city river": nil,
	} {
		market := Market{Toolkits: []MarketToolkit{
			{Name: "geo", Tools: []MarketTool{{Name: "find_city"}, {Name: "find_river"}}},
		}}
		market.Filter(query)
		var got []string
		for _, toolkit := range market.Toolkits {
			for _, tool := range toolkit.Tools {
				got = append(got, tool.Name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q", query, got)
		}
	}
}

func TestAFailedWriteLeavesTheHostAsItWas(t *testing.T) {
	host := t.TempDir()
	if err := os.WriteFile(filepath.Join(host, "tools.json"), []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := apply(host, []change{
		{file: "new/tool.py", after: []byte("code")},
		{file: "tools.json", before: []byte("old"), after: []byte("new")},
		{file: "tools.json/under-a-file", after: []byte("x")},
	})
	text, _ := os.ReadFile(filepath.Join(host, "tools.json"))
	_, statErr := os.Stat(filepath.Join(host, "new"))
	if err == nil || string(text) != "old" || !errors.Is(statErr, os.ErrNotExist) {
		t.Errorf("got %v; tools.json has %q; the new folder: %v", err, text, statErr)
	}
}
