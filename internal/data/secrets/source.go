package secrets

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/words"
)

// Certainty says how sure it is that a value in a repository is a live credential. A recording can afford to replace
// all that a Gate learns, but code, tests and manuals are full of made-up ones.
type Certainty uint8

const (
	// MadeUp is a stand-in, a word or a name in code.
	MadeUp Certainty = iota
	// Ordinary is a word, a short value or a web address, which is a secret only where it stands beside its name.
	Ordinary
	// Chosen could be a password that someone chose.
	Chosen
	// Generated is random, as an issued token is.
	Generated
	// Issued has the form of a private key, or of a well-known service's key.
	Issued
)

// Written is a credential in a file, on a line that counts from 1.
type Written struct {
	Name, Value string
	Line        int
	Certainty   Certainty
}

// FindWritten shows a file to a new Gate, and gives each place of what that learns, but for what is plainly made up.
func FindWritten(text string, harmless []string) (found []Written) {
	gate := NewGate(nil, harmless, nil)
	gate.LearnText(text)
	var sought []Swap
	judged := map[string]Written{}
	for _, swap := range gate.learnt {
		// A private key has many lines, and is found below.
		if certainty := certaintyUnder(swap.Key, swap.Real); certainty > MadeUp && !strings.Contains(swap.Real, pemBegin) {
			value := strings.TrimSpace(before(swap.Real, "\n"))
			judged[value] = Written{Name: swap.Key, Value: value, Certainty: certainty}
			sought = append(sought, Swap{Key: value, Real: value, Mock: Hidden})
		}
	}
	// Each kind is searched for apart, so that a doubtful value does not hide a sure one on its line.
	var byCertainty [Issued + 1]Swaps
	for certainty := Chosen; certainty <= Issued; certainty++ {
		byCertainty[certainty] = Swaps(nil).With(slices.DeleteFunc(slices.Clone(sought),
			func(swap Swap) bool { return judged[swap.Key].Certainty != certainty })...)
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if body := privateKeyAt(line, text); body != "" {
			found = append(found, Written{"private_key", body, number, Issued})
		}
		for _, swaps := range byCertainty {
			if written, isFound := judged[swaps.Found(line)]; isFound {
				written.Line = number
				found = append(found, written)
			}
		}
		text = text[len(line):]
	}
	return found
}

// privateKeyAt gives the start of a private key that opens on the first line of a text, or "". Unlike a Gate, it reads
// on through the quotes of a program that writes one a line at a time.
func privateKeyAt(line, text string) string {
	i := strings.Index(line, pemBegin)
	if i < 0 {
		return ""
	}
	const gap = `(?:\s|\\+[rn]|[bf]?["']|[,+\\]\s)*`
	const header = `(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*` + gap + `)*`
	key := regexp.MustCompile(`^` + pemBegin + `[A-Z\d ]* PRIVATE KEY(?: BLOCK)?-----` + gap + header +
		`([\w+/\\]{40}[^-]*)`).FindStringSubmatch(text[i:])
	if key == nil {
		return privateKeyAt(line[i+1:], text[i+1:])
	}
	return key[1]
}

// certaintyUnder also judges the name, which a value may have inherited from an object around it.
func certaintyUnder(name, value string) Certainty {
	certainty := certaintyOf(value)
	isHash := words.ContainsAny(strings.ToLower(name), "hash", "integrity", "checksum", "digest")
	if isHash && certainty < Issued || certainty == Chosen && kindOf(name) < likely {
		return MadeUp
	}
	return certainty
}

// certaintyOf judges a value that stands where a credential would.
func certaintyOf(value string) Certainty {
	if IsServiceKey(value) {
		return Issued
	}
	if parts := strings.Split(value, "."); len(parts) == 3 && strings.HasPrefix(value, "eyJ") {
		// A web token is worth nothing without its signature.
		if len(parts[2]) < shortestIssued || words.ContainsAny(decodedText(parts[1]), "1234567890", "example") {
			return MadeUp
		}
		return Generated
	}
	if text := decodedText(value); text != "" {
		return certaintyOf(text)
	}
	// These are few and long, since a short word may occur in a token by chance.
	lower := strings.ToLower(value)
	isExample := words.ContainsAny(lower, "example", "xxxxx", "placeholder", "00000000")
	isCounted := words.ContainsAny(lower, "123456", "abcdef", "abc123", "a1b2c3")
	isPhrase := words.ContainsAny(lower, "-secret", "-token", "_secret", "_token", "auth") ||
		strings.HasSuffix(value, "123")
	switch {
	case isExample || isTemplate(value):
		return MadeUp
	case len(value) >= shortestIssued && issuedKeyAt(value) != "" && !IsPlaceholder(value),
		hasRandomPart(value) && !isCounted:
		return Generated
	case LooksReal(value) && !isCounted && !isPhrase:
		return Chosen
	}
	return MadeUp
}

// decodedText gives the text that a value is the base64 of, or "". Random bytes are no text.
func decodedText(value string) string {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("=", "", "-", "+", "_", "/").Replace(value))
	if err != nil || len(decoded) < 12 || slices.ContainsFunc(decoded, func(c byte) bool { return c < ' ' || c > '~' }) {
		return ""
	}
	return string(decoded)
}

// hasRandomPart reports whether a value is a UUID, or has a long run of letters and digits that is no phrase.
func hasRandomPart(value string) bool {
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" .:@_-", r) }) {
		if isGenerated(part) && (hasDigit(part) || len(part) >= 32) {
			return true
		}
	}
	return isUUID(value) && LooksRandom(value)
}
