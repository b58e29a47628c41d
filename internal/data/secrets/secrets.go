// Package secrets recognises secrets, and replaces them in text however they are encoded.
package secrets

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Hidden stands in for a secret.
const Hidden = "***"

// Placeholder is the value that mock mode gives a key that has no mock.
func Placeholder(name string) string {
	if strings.HasSuffix(strings.ToUpper(name), "URL") {
		return "https://mock-placeholder.test/" + name
	}
	return placeholderPrefix + "-" + name
}

// IsShort reports whether a value is so short that it may occur by chance. It is then masked only as a whole value.
func IsShort(value string) bool { return utf8.RuneCountInString(value) < 8 }

// NewMask makes swaps that hide the values.
func NewMask(values ...string) Swaps {
	var mask []Swap
	for _, value := range values {
		mask = append(mask, Swap{Real: value, Mock: Hidden})
		// Logs are masked a line at a time.
		for line := range strings.Lines(value) {
			if line != value && !IsShort(strings.TrimSpace(line)) {
				mask = append(mask, Swap{Real: line, Mock: Hidden})
			}
		}
	}
	return Swaps(nil).With(mask...)
}

// InURLs hides the user name, password and query of every web address in text, since any may hold a token.
func InURLs(text string) string {
	text = regexp.MustCompile(`(https?://)\S+@`).ReplaceAllString(text, "${1}"+Hidden+"@")
	return PasswordsInURLs(regexp.MustCompile(`(https?://[^\s?]+\?)[^\s'"]+`).ReplaceAllString(text, "${1}"+Hidden))
}

// PasswordsInURLs hides the password of a URL of any scheme, such as a database's.
func PasswordsInURLs(text string) string {
	return regexp.MustCompile(`(://[^/\s:@]*:)[^/\s]+@`).ReplaceAllString(text, "${1}"+Hidden+"@")
}
