package secrets

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// matchLength returns the length of the real value, plain or escaped, at the start of a text, or 0 if it is not there.
func (s Swap) matchLength(text string) (size int) {
	if IsShort(s.Real) || s.IsCommon() {
		return 0
	}
	if strings.HasPrefix(text, s.Real) {
		size = len(s.Real)
	} else {
		for rest := s.Real; rest != ""; {
			r, width := utf8.DecodeRuneInString(rest)
			step := characterAt(text[size:], r)
			if step == 0 {
				return 0
			}
			rest = rest[width:]
			if r == '\\' && step == 1 {
				rest = strings.TrimLeft(rest, `\`)
				step = backslashesBefore(text[size:], rest)
			}
			size += step
		}
	}
	// https://api.test is not the start of https://api.test.example or of https://api.test:8443.
	if s.Plain && !strings.HasSuffix(s.Real, "/") && continuesName(text[size:]) {
		return 0
	}
	return size
}

// backslashesBefore measures the run of backslashes at the start of a text, which doubles each time that it is escaped.
// It leaves out the last one if that escapes the character after it. Rest is what remains of the secret.
func backslashesBefore(text, rest string) int {
	run := len(text) - len(strings.TrimLeft(text, `\`))
	next, _ := utf8.DecodeRuneInString(rest)
	if rest == "" && run%2 == 1 || rest != "" && characterAt(text[run:], next) == 0 {
		return max(run-1, 1)
	}
	return run
}

// continuesName reports whether a text would extend a host name that came just before it.
func continuesName(rest string) bool {
	if strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ":") {
		rest = rest[1:]
	}
	return rest != "" && inBase64Alphabet(rest[0]) && rest[0] != '/' && rest[0] != '+'
}

// escapePattern matches one escaped character of JSON, Python or HTML.
var escapePattern = sync.OnceValue(func() *regexp.Regexp {
	const surrogatePair = `\\+ud[89ab][0-9a-f]{2}\\+u[0-9a-f]{4}`
	return regexp.MustCompile(
		`^(?i:` + surrogatePair + `|\\+u[0-9a-f]{4}|\\+x[0-9a-f]{2}|\\+[/"'nrt]|&#x[0-9a-f]+;|&#[0-9]+;|&[a-z]{2,4};)`)
})

// characterAt returns the length of the wanted character, plain or escaped, at the start of a text, or 0.
func characterAt(text string, want rune) int {
	if text == "" {
		return 0
	}
	plain := string(want)
	switch text[0] {
	case '%':
		// A URL within a URL is encoded twice.
		for _, width := range []int{5 * len(plain), 3 * len(plain)} {
			once, _ := url.PathUnescape(text[:min(width, len(text))])
			twice, _ := url.PathUnescape(once)
			if once == plain || twice == plain && width == 5*len(plain) {
				return min(width, len(text))
			}
		}
	case '+':
		if want == ' ' {
			return 1
		}
	case '\\', '&':
		if found := escapePattern().FindString(text[:min(len(text), 32)]); found != "" && unescape(found) == want {
			return len(found)
		}
	}
	if strings.HasPrefix(text, plain) {
		return len(plain)
	}
	return 0
}

// unescape decodes a match of escapePattern.
func unescape(escaped string) rune {
	number := func(digits string, base int) rune {
		n, _ := strconv.ParseInt(digits, base, 32)
		return rune(n)
	}
	code := strings.ToLower(strings.Trim(escaped, `\&;`))
	named := map[string]rune{"n": '\n', "r": '\r', "t": '\t', "amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}
	switch r, isNamed := named[code]; {
	case isNamed:
		return r
	case len(code) == 1:
		return rune(code[0])
	case strings.HasPrefix(code, "#x"):
		return number(code[2:], 16)
	case code[0] == '#':
		return number(code[1:], 10)
	case len(code) > 5:
		return utf16.DecodeRune(number(code[1:5], 16), number(code[len(code)-4:], 16))
	}
	return number(code[1:], 16)
}

// mockEncodedLike returns the mock value, escaped in the way that the real one was found.
func (s Swap) mockEncodedLike(found string) string {
	switch {
	case found == s.Real || s.Mock == Hidden:
		return s.Mock
	case strings.Count(found, "%") > strings.Count(s.Real, "%"):
		return url.QueryEscape(s.Mock)
	case strings.Contains(found, `\/`):
		return strings.ReplaceAll(s.Mock, "/", `\/`)
	}
	return s.Mock
}

func inBase64Alphabet(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '+' || c == '/' ||
		c == '-' || c == '_'
}

// inBase64 swaps secrets within runs of base64, as in Basic authentication.
func (s Swaps) inBase64(text string) string {
	const shortest = 8
	var out strings.Builder
	copied := 0
	var end int
	for start := 0; start < len(text); start = end + 1 {
		if strings.HasPrefix(text[max(start-1, 0):], "%20") {
			start += 2
		}
		for end = start; end < len(text) && (inBase64Alphabet(text[end]) || strings.HasPrefix(text[end:], `\/`)); {
			end++
		}
		if end-start < shortest {
			continue
		}
		run := strings.ReplaceAll(text[start:end], `\`, "")
		encoding := base64.RawStdEncoding
		if strings.ContainsAny(run, "-_") {
			encoding = base64.RawURLEncoding
		}
		decoded, err := encoding.DecodeString(run)
		if err != nil || !utf8.Valid(decoded) {
			continue
		}
		swapped := s.inCredentials(string(decoded))
		if swapped == string(decoded) {
			continue
		}
		if padding := len(text[end:]) - len(strings.TrimLeft(text[end:], "=")); padding > 0 || len(run)%4 == 0 {
			encoding = encoding.WithPadding(base64.StdPadding)
			end += padding
		}
		replacement := Hidden
		if !strings.Contains(swapped, Hidden) {
			replacement = encoding.EncodeToString([]byte(swapped))
		}
		out.WriteString(text[copied:start] + replacement)
		copied = end
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// inCredentials is inText, and also swaps a short secret that is either half of user:password.
func (s Swaps) inCredentials(text string) string {
	user, password, isPair := strings.Cut(s.inText(text), ":")
	if !isPair {
		return user
	}
	for _, swap := range s {
		if user == swap.Real {
			user = swap.Mock
		} else if password == swap.Real {
			password = swap.Mock
		}
	}
	return user + ":" + password
}
