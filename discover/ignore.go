package discover

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"toolkit/internal/base/textfile"
)

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	gitignore.Pattern
	// literal is in every path that the pattern matches, and is far cheaper to look for.
	literal string
}

// ignoreRules are in rising order of priority.
type ignoreRules []ignoreRule

const maxIgnoreRules = 100_000

func readIgnoreRules(files fs.FS, folder string) (rules ignoreRules) {
	text, _ := textfile.Read(files, path.Join(folder, ".gitignore"))
	var domain []string
	if folder != "." {
		domain = strings.Split(folder, "/")
	}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' && len(rules) < maxIgnoreRules {
			rules = append(rules, ignoreRule{gitignore.ParsePattern(line, domain), longestLiteral(line)})
		}
	}
	return rules
}

// longestLiteral gives the longest plain text in a pattern, before any character class or escape.
func longestLiteral(pattern string) (longest string) {
	if i := strings.IndexAny(pattern, `[\`); i >= 0 {
		pattern = pattern[:i]
	}
	for literal := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return strings.ContainsRune("!*?/ ", r) }) {
		if len(literal) > len(longest) {
			longest = literal
		}
	}
	return longest
}

func (rules ignoreRules) match(full string, isFolder bool) bool {
	parts := strings.Split(full, "/")
	for _, rule := range slices.Backward(rules) {
		if strings.Contains(full, rule.literal) {
			if result := rule.Match(parts, isFolder); result != gitignore.NoMatch {
				return result == gitignore.Exclude
			}
		}
	}
	return false
}
