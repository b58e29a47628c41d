// Package shell writes words for the commands that messages suggest.
package shell

import (
	"regexp"
	"strings"
	"unicode"
)

// Quote makes a word safe to paste into a POSIX shell.
func Quote(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:=@+,", r)
	}
	if word != "" && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Variable writes the word that expands to an environment variable. It uses printenv for a name that $ cannot take.
func Variable(name string) string {
	if regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString(name) {
		return `"$` + name + `"`
	}
	return `"$(printenv ` + Quote(name) + `)"`
}
