package secrets

import (
	"cmp"
	"fmt"
	"strings"
)

// PlaceholderStart opens every placeholder but those of numbers and URLs.
const PlaceholderStart = placeholderPrefix + "-"

const (
	placeholderPrefix = "mock-placeholder"
	placeholderDomain = "example.test"
	// numberPrefix starts the placeholder of a number. With four more digits it still fits 32 bits.
	numberPrefix = "99900"
)

// placeholderName reduces a name to what is safe in a URL, a header or a cookie.
func placeholderName(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r > 127 || r == '.' || !isNameByte(byte(r)) })
	name = strings.Trim(strings.Join(parts, "-"), "-")
	return cmp.Or(name[:min(len(name), maxName)], "secret")
}

// newPlaceholder gives the next placeholder for a name that is not the mock value of something else.
func (g *Gate) newPlaceholder(name, value string, isNumber bool) string {
	if isNumber {
		name = ""
	}
	for {
		g.counts[name]++
		mock := placeholderPrefix + "-" + name
		if count := g.counts[name]; isNumber {
			mock = fmt.Sprintf("%s%04d", numberPrefix, count)
		} else if count > 1 {
			mock = fmt.Sprintf("%s-%d", mock, count)
		}
		if g.mocks[mock] {
			continue
		}
		g.mocks[mock] = true
		if isEmail(value) {
			return mock + "@" + placeholderDomain
		}
		return mock
	}
}

func isNumberPlaceholder(value string) bool {
	digits, found := strings.CutPrefix(value, numberPrefix)
	return found && len(digits) >= 4 && len(digits) <= 7 && lengthWhile(digits, isDigit) == len(digits) &&
		(len(digits) == 4 || digits[0] != '0')
}

// placeholderLength measures the placeholder that a text starts with.
func placeholderLength(text string) int {
	text = text[:min(len(text), 3*maxName)]
	size := lengthWhile(text, func(c byte) bool { return isNameByte(c) && c != '.' })
	for _, ending := range []string{"@" + placeholderDomain, "%40" + placeholderDomain, ".test"} {
		if strings.HasPrefix(text[size:], ending) {
			return size + len(ending)
		}
	}
	return size
}

// hidePlaceholders puts Hidden in place of each of our placeholders.
func hidePlaceholders(text string) string {
	if isNumberPlaceholder(text) || strings.HasPrefix(text, "https://"+placeholderPrefix+".test/") {
		return Hidden
	}
	var out strings.Builder
	for {
		i := strings.Index(text, placeholderPrefix)
		if i < 0 {
			return out.String() + text
		}
		out.WriteString(text[:i] + Hidden)
		text = text[i+placeholderLength(text[i:]):]
	}
}
