package syntax

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"
)

// literalStyle is how a string literal opens.
type literalStyle struct {
	raw, bytes bool
	quote      string
}

var simpleEscapes = [256]string{
	'\\': `\`, '\'': "'", '"': `"`, 'a': "\a", 'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t", 'v': "\v",
}

// decode gives the value of the text between a literal's quotes.
func (style literalStyle) decode(body string) (value string, inexact bool, err error) {
	if strings.IndexByte(body, '\r') >= 0 {
		body = strings.ReplaceAll(strings.ReplaceAll(body, "\r\n", "\n"), "\r", "\n")
	}
	if style.bytes && utf8.RuneCountInString(body) != len(body) {
		return "", false, errors.New("bytes can only contain ASCII literal characters")
	}
	if style.raw || strings.IndexByte(body, '\\') < 0 {
		return body, false, nil
	}
	out := make([]byte, 0, len(body))
	for {
		text, rest, found := strings.Cut(body, `\`)
		out = append(out, text...)
		if !found {
			return string(out), inexact, nil
		}
		code, size, err := style.escape(rest)
		switch {
		case err != nil:
			return "", false, err
		case code == unknownCharacter:
			inexact = true
		case code == noCharacter:
		case style.bytes:
			out = append(out, byte(code))
		default:
			out = utf8.AppendRune(out, code)
		}
		body = rest[size:]
	}
}

const (
	noCharacter      rune = -1
	unknownCharacter rune = -2
)

// escape reads what follows a backslash, and says how many bytes of it were used.
func (style literalStyle) escape(rest string) (code rune, size int, err error) {
	if rest == "" {
		return '\\', 0, nil
	}
	switch c := rest[0]; {
	case c == '\n':
		return noCharacter, 1, nil
	case simpleEscapes[c] != "":
		return rune(simpleEscapes[c][0]), 1, nil
	case c >= '0' && c <= '7':
		for ; size < min(3, len(rest)) && rest[size] >= '0' && rest[size] <= '7'; size++ {
			code = code*8 + rune(rest[size]-'0')
		}
		return code, size, nil
	case c == 'x':
		return hexEscape(rest, 2)
	case style.bytes:
	case c == 'u':
		return hexEscape(rest, 4)
	case c == 'U':
		return hexEscape(rest, 8)
	case c == 'N':
		end := strings.IndexByte(rest, '}')
		if !strings.HasPrefix(rest, "N{") || end < 3 {
			return 0, 0, badEscape('N')
		}
		if code, ok := runesByName()[strings.ToUpper(rest[2:end])]; ok {
			return code, end + 1, nil
		}
		return unknownCharacter, end + 1, nil
	}
	return '\\', 0, nil
}

func hexEscape(rest string, digits int) (rune, int, error) {
	if len(rest) > digits {
		if code, err := strconv.ParseUint(rest[1:digits+1], 16, 32); err == nil && code <= unicode.MaxRune {
			return rune(code), digits + 1, nil
		}
	}
	return 0, 0, badEscape(rest[0])
}

func badEscape(letter byte) error {
	return fmt.Errorf(`invalid \%c escape; double the backslash, or write a raw string r"..."`, letter)
}

var runesByName = sync.OnceValue(func() map[string]rune {
	runes := make(map[string]rune, 40_000)
	for r := range rune(0x20000) {
		runes[runenames.Name(r)] = r
	}
	return runes
})
