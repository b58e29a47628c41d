// Package secretfile knows the names of the files in which people keep secrets.
package secretfile

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

var (
	// dotenvEndings follow a dot, as in .env, prod.env.bak and .envrc.
	dotenvEndings = []string{"env", "envrc", "flaskenv"}
	// A name with one of these words is that of a pattern to fill in.
	patternWords = []string{"example", "sample", "template"}
	// A name such as settings.env.py is that of code or prose, though .env.js is not.
	codeEndings     = []string{".py", ".pyc", ".pyi", ".js", ".mjs", ".ts", ".go", ".md", ".rst", ".html"}
	credentialFiles = []string{".netrc", "_netrc", ".pypirc", ".git-credentials", ".pgpass", ".dev.vars"}
)

// Is reports whether a file of this name holds secrets: .env under any of its names, a file of credentials such as
// .netrc, or a backup of either. A folder of such a name is usually a virtual environment, and is not meant.
func Is(name string) bool {
	name = strings.ToLower(name)
	isCredentials := slices.ContainsFunc(credentialFiles, func(file string) bool {
		rest, found := strings.CutPrefix(strings.TrimPrefix(name, "#"), file)
		return found && strings.IndexFunc(rest, unicode.IsLetter) != 0
	})
	isCode := slices.Contains(codeEndings, path.Ext(name)) && !strings.HasPrefix(name, ".env.")
	if isCode || !isCredentials && !strings.Contains(name, "env") {
		return false
	}
	words := strings.FieldsFunc(name, isSeparator)
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(patternWords, word) }) {
		return false
	}
	return isCredentials || slices.ContainsFunc(strings.Split(name, ".")[1:], func(part string) bool {
		if end := strings.IndexFunc(part, isSeparator); end >= 0 {
			part = part[:end]
		}
		return slices.Contains(dotenvEndings, part)
	})
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) }
