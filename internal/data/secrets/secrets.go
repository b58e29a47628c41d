// Package secrets recognises secrets, and replaces them in text however they are encoded.
package secrets

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"toolkit/internal/data/jsondata"
)

// Hidden stands in for a secret.
const Hidden = "***"

// Placeholder is the value that mock mode gives a key that has no mock.
func Placeholder(name string) string {
	if strings.HasSuffix(strings.ToUpper(name), "URL") {
		return "https://mock-placeholder.test/" + name
	}
	return "mock-placeholder-" + name
}

// IsShort reports whether a value is so short that it may occur by chance. It is then masked only as a whole value.
func IsShort(value string) bool { return utf8.RuneCountInString(value) < 8 }

// NewMask makes swaps that hide the values.
func NewMask(values ...string) (mask Swaps) {
	for _, value := range values {
		mask = mask.With(Swap{Real: value, Mock: Hidden})
		// Logs are masked a line at a time.
		for line := range strings.Lines(value) {
			if !IsShort(strings.TrimSpace(line)) {
				mask = mask.With(Swap{Real: line, Mock: Hidden})
			}
		}
	}
	return mask
}

// wholeValuePattern matches a short secret, plain or escaped, between the delimiters of a value, as in key=VALUE& or
// "VALUE". Groups 1 and 3 are the delimiter before it, and 2 and 4 the one after.
func wholeValuePattern(value string) *regexp.Regexp {
	inner := func(literal string) string { return literal[1 : len(literal)-1] }
	var forms []string
	for _, form := range []string{
		value, url.QueryEscape(value), url.PathEscape(value), inner(strconv.Quote(value)), inner(strconv.QuoteToASCII(value)),
	} {
		forms = append(forms, regexp.QuoteMeta(form), regexp.QuoteMeta(strings.ReplaceAll(form, "%2F", "/")),
			regexp.QuoteMeta(strings.ReplaceAll(form, "/", `\/`)))
	}
	secret := `(?:` + strings.Join(slices.Compact(slices.Sorted(slices.Values(forms))), "|") + `)`
	return regexp.MustCompile(`(?m)(^|["'=]|: |Bearer )` + secret + `($|\\*["']|[&#,;}\]\r])|(=)` + secret + `([\s)])`)
}

// JSON is Text for a valid JSON document, which it keeps valid.
func (s Swaps) JSON(document []byte) []byte {
	if len(s) == 0 || document == nil {
		return document
	}
	masked := make([]byte, 0, len(document))
	for len(document) > 0 {
		size, text := scalarAt(document)
		literal := document[:size]
		if changed := s.Text(text); changed != text {
			// Swapping within the literal keeps its other escapes. If that reads wrongly, it is encoded anew.
			literal = []byte(s.Text(string(literal)))
			var read string
			if json.Unmarshal(literal, &read) != nil || read != changed {
				literal = jsondata.Encode(changed)
			}
		}
		masked = append(masked, literal...)
		document = document[size:]
	}
	return masked
}

// scalarAt reads the string or number that a piece of JSON starts with. Anything else has the size 1 and no text.
func scalarAt(document []byte) (size int, text string) {
	if document[0] == '"' {
		size = jsondata.StringLength(document)
		_ = json.Unmarshal(document[:size], &text) // The document is valid.
		return size, text
	}
	for size < len(document) && strings.IndexByte("-0123456789.", document[size]) >= 0 {
		size++
	}
	return max(size, 1), string(document[:size])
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
