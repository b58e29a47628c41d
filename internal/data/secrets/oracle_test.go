package secrets

// This file tries each secret at each place in a text. That is too slow to use, but the tables are held to it.

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// slowSwap pairs the real value of a config key with the mock value that replaces it.
type slowSwap struct {
	Real, Mock string
	// Plain marks a value that is no secret, such as a base URL.
	Plain bool

	// wholeValue is set for a short secret, which is replaced only where this matches.
	wholeValue *regexp.Regexp
}

// slowSwaps replaces real values with mock ones. Build it with With, which keeps the longest value first.
type slowSwaps []slowSwap

// With returns a copy with more swaps. If two have the same real value, the earlier one is kept.
func (s slowSwaps) With(more ...slowSwap) slowSwaps {
	s = slices.Clone(s)
	for _, swap := range more {
		swap.Real = strings.TrimSpace(swap.Real)
		if swap.Real != "" && !slices.ContainsFunc(s, func(other slowSwap) bool { return other.Real == swap.Real }) {
			if IsShort(swap.Real) && !swap.Plain {
				swap.wholeValue = wholeValuePattern(swap.Real)
			}
			s = append(s, swap)
		}
	}
	// One value may be the start of another.
	slices.SortStableFunc(s, func(a, b slowSwap) int { return len(b.Real) - len(a.Real) })
	return s
}

// Text swaps the values as they are, percent-encoded, escaped for JSON, Python or HTML, or within base64.
func (s slowSwaps) Text(text string) string {
	if len(s) == 0 || text == "" {
		return text
	}
	text = s.inBase64(s.inText(text))
	for _, swap := range s {
		if swap.wholeValue != nil {
			text = swap.wholeValue.ReplaceAllString(text, "${1}${3}"+strings.ReplaceAll(swap.Mock, "$", "$$")+"${2}${4}")
		}
	}
	return text
}

// inText swaps each real value that is not short, whether its characters are plain or escaped.
func (s slowSwaps) inText(text string) string {
	canStart := [256]bool{'%': true, '\\': true, '&': true}
	for _, swap := range s {
		canStart[swap.Real[0]] = true
	}
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); i++ {
		for j := 0; canStart[text[i]] && j < len(s); j++ {
			// The plain value api.test is not the end of my-api.test.
			isWithinName := s[j].Plain && i > 0 && (continuesName(text[i-1:i]) || text[i-1] == '.') &&
				!strings.Contains(s[j].Real, "://")
			if size := s[j].matchLength(text[i:]); size > 0 && !isWithinName {
				out.WriteString(text[copied:i] + s[j].mockEncodedLike(text[i:i+size]))
				copied = i + size
				i = copied - 1
				break
			}
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// matchLength returns the length of the real value, plain or escaped, at the start of a text, or 0 if it is not there.
func (s slowSwap) matchLength(text string) (size int) {
	if IsShort(s.Real) || (Swap{Real: s.Real, Plain: s.Plain}).IsCommon() {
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
		if found := escapePattern().FindString(text[:min(len(text), 32)]); found != "" && slowUnescape(found) == want {
			return len(found)
		}
	}
	if strings.HasPrefix(text, plain) {
		return len(plain)
	}
	return 0
}

// slowUnescape decodes a match of escapePattern.
func slowUnescape(escaped string) rune {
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
func (s slowSwap) mockEncodedLike(found string) string {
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

// inBase64 swaps secrets within runs of base64, as in Basic authentication.
func (s slowSwaps) inBase64(text string) string {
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
func (s slowSwaps) inCredentials(text string) string {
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
