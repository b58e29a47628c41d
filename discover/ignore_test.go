package discover

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

func TestLiteralRulesOutNoMatch(t *testing.T) {
	patterns := []string{
		"*.py", "build/", "/src/gen", "**/cache/**", "*.p[xy]", `\#odd.py`, "!keep.py", "te?t_*.py  ", `a\ b.py`, "*",
	}
	paths := []string{"a.py", "build/a.py", "src/gen/a.py", "x/cache/a.py", "#odd.py", "keep.py", "test_a.py", "a b.py"}
	for _, pattern := range patterns {
		rule := readIgnoreRules(fstest.MapFS{".gitignore": {Data: []byte(pattern)}}, ".")[0]
		for _, path := range paths {
			if rule.Match(strings.Split(path, "/"), false) != gitignore.NoMatch && !strings.Contains(path, rule.literal) {
				t.Errorf("%q matches %s, which lacks its literal %q", pattern, path, rule.literal)
			}
		}
	}
}
