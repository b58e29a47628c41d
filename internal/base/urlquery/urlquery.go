// Package urlquery reads a URL's query, or a form, without losing a field.
package urlquery

import (
	"net/url"
	"strings"
	"unicode/utf8"
)

// Parse differs from url.ParseQuery, which drops a field that has a ";" or a bad escape. A text that does not decode
// to UTF-8 stays as it was sent.
func Parse(query string) url.Values {
	fields := url.Values{}
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			fields.Add(unescape(name), unescape(value))
		}
	}
	return fields
}

func unescape(text string) string {
	if decoded, err := url.QueryUnescape(text); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	if !utf8.ValidString(text) {
		return url.QueryEscape(text)
	}
	return text
}
