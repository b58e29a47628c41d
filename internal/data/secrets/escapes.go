package secrets

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

func backslashesAt(text string) (run int) {
	for run < len(text) && text[run] == '\\' {
		run++
	}
	return run
}

// hexAt reads a number of hex digits at the start of a text.
func hexAt(text string, digits int) (value rune, isHex bool) {
	if len(text) < digits {
		return 0, false
	}
	for i := range digits {
		switch c := text[i]; {
		case isDigit(c):
			value = value<<4 | rune(c-'0')
		case c|0x20 >= 'a' && c|0x20 <= 'f':
			value = value<<4 | rune(c|0x20-'a'+10)
		default:
			return 0, false
		}
	}
	return value, true
}

// escapeAt decodes the escape of a URL, JSON, Python or HTML that a text starts with. The size is 0 if there is none.
// A percent escape gives a byte, not a character.
func escapeAt(text string) (r rune, size int) {
	if text == "" {
		return 0, 0
	}
	switch text[0] {
	case '+':
		return ' ', 1
	case '%':
		if value, isHex := hexAt(text[1:], 2); isHex {
			return value, 3
		}
	case '\\':
		return backslashEscapeAt(text)
	case '&':
		return entityAt(text)
	}
	return 0, 0
}

func backslashEscapeAt(text string) (r rune, size int) {
	if len(text) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(`/"'nrtNRTabfv`, text[1]); i >= 0 {
		return rune("/\"'\n\r\t\n\r\t\a\b\f\v"[i]), 2
	}
	switch text[1] {
	case 'x', 'X':
		if value, isHex := hexAt(text[2:], 2); isHex {
			return value, 4
		}
	case 'u', 'U':
		if value, isHex := hexAt(text[2:], 8); isHex && text[1] == 'U' && utf8.ValidRune(value) {
			return value, 10
		}
		high, isHex := hexAt(text[2:], 4)
		if !isHex {
			break
		}
		if utf16.IsSurrogate(high) {
			next := 6 + backslashesAt(text[6:]) + len("u")
			if low, isHex := hexAt(text[min(next, len(text)):], 4); isHex && next > 7 {
				return utf16.DecodeRune(high, low), next + 4
			}
		}
		return high, 6
	}
	return 0, 0
}

func entityAt(text string) (r rune, size int) {
	end := 1
	for end < min(len(text), 32) && (isAlphanumeric(text[end]) || text[end] == '#') {
		end++
	}
	if end < 3 || end == len(text) || text[end] != ';' {
		return 0, 0
	}
	name := strings.ToLower(text[1:end])
	switch name {
	case "amp":
		return '&', end + 1
	case "lt":
		return '<', end + 1
	case "gt":
		return '>', end + 1
	case "quot":
		return '"', end + 1
	case "apos":
		return '\'', end + 1
	}
	digits, isNumber := strings.CutPrefix(name, "#")
	base := 10
	if strings.HasPrefix(digits, "x") {
		digits, base = digits[1:], 16
	}
	if isNumber {
		if value, err := strconv.ParseInt(digits, base, 32); err == nil {
			return rune(value), end + 1
		}
	}
	return 0, 0
}

// unescape undoes one layer of the escapes that start with a mark: '%', '\\' or '&'. What is no escape stays.
func unescape(text string, mark byte) string {
	i := strings.IndexByte(text, mark)
	if i < 0 {
		return text
	}
	out := make([]byte, 0, len(text))
	for ; i >= 0; i = strings.IndexByte(text, mark) {
		out, text = append(out, text[:i]...), text[i:]
		r, size := escapeAt(text)
		switch {
		case strings.HasPrefix(text, `\\`):
			out, size = append(out, mark), 2
		case size == 0:
			out, size = append(out, mark), 1
		case mark == '%':
			out = append(out, byte(r))
		default:
			out = utf8.AppendRune(out, r)
		}
		text = text[size:]
	}
	return string(append(out, text...))
}
