package secrets

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// encoding is a way to write a whole value, as opposed to an escape for one character.
type encoding uint8

const (
	unencoded encoding = iota
	lowerHex
	upperHex
	utf16Little
	utf16Big
	// Base64 spells a value in three ways, by its offset in what was encoded. Each has a form for URLs.
	base64Standard
	base64URL      = base64Standard + 3
	encodingsCount = base64URL + 3
)

func (e encoding) encode(value string) string {
	switch e {
	case lowerHex:
		return hex.EncodeToString([]byte(value))
	case upperHex:
		return strings.ToUpper(hex.EncodeToString([]byte(value)))
	case utf16Little, utf16Big:
		var order binary.AppendByteOrder = binary.LittleEndian
		if e == utf16Big {
			order = binary.BigEndian
		}
		var out []byte
		for _, unit := range utf16.Encode([]rune(value)) {
			out = order.AppendUint16(out, unit)
		}
		return string(out)
	}
	alphabet, offset := base64.RawStdEncoding, int(e-base64Standard)%3
	if e >= base64URL {
		alphabet = base64.RawURLEncoding
	}
	// The characters at either end that also depend on the value's neighbours are left out.
	encoded := alphabet.EncodeToString(append(make([]byte, offset), value...))
	return encoded[(offset*8+5)/6 : (offset+len(value))*8/6]
}

// appendEncoded adds a needle for each encoding of a value.
func appendEncoded(needles []needle, value string, swap int) []needle {
	const longest = 16 << 10
	if len(value) > longest {
		return needles
	}
	for e := lowerHex; e < encodingsCount; e++ {
		text := e.encode(value)
		if e < base64URL || strings.ContainsAny(text, "-_") {
			needles = append(needles, needle{text, swap, e})
		}
	}
	return needles
}

// inBase64 swaps secrets within the runs of base64 that decode to text, as in Basic authentication. Unlike a needle,
// it finds a secret that was escaped first, and it leaves exactly what a tool would send for the mock value.
func (r *replacer) inBase64(text string) string {
	const shortest = 8
	var out strings.Builder
	copied := 0
	var end int
	for start := 0; start+shortest <= len(text); start = end + 1 {
		// No run is long enough that starts here or up to this byte.
		if end = start + shortest - 1; !inBase64Alphabet(text[end]) && text[end] != '\\' {
			continue
		}
		if start > 0 && text[start-1] == '%' && strings.HasPrefix(text[start:], "20") {
			start += 2
		}
		end = start + lengthWhile(text[start:], inBase64Alphabet)
		for strings.HasPrefix(text[end:], `\/`) {
			end += 1 + lengthWhile(text[end+1:], inBase64Alphabet)
		}
		if end-start < shortest || !startsAsText(text[start:end]) {
			continue
		}
		run := strings.ReplaceAll(text[start:end], `\`, "")
		alphabet := base64.RawStdEncoding
		if strings.Contains(run, "-") || strings.Contains(run, "_") {
			alphabet = base64.RawURLEncoding
		}
		var err error
		r.decoded, err = alphabet.AppendDecode(r.decoded[:0], []byte(run))
		if err != nil || !utf8.Valid(r.decoded) {
			continue
		}
		decoded := string(r.decoded)
		swapped := r.inCredentials(decoded)
		if swapped == decoded {
			continue
		}
		if padding := len(text[end:]) - len(strings.TrimLeft(text[end:], "=")); padding > 0 || len(run)%4 == 0 {
			alphabet = alphabet.WithPadding(base64.StdPadding)
			end += padding
		}
		replacement := Hidden
		if !strings.Contains(swapped, Hidden) {
			replacement = alphabet.EncodeToString([]byte(swapped))
		}
		out.WriteString(text[copied:start])
		out.WriteString(replacement)
		copied = end
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// startsAsText rules out most words and hashes by their first characters, which is cheaper than decoding them.
func startsAsText(run string) bool {
	var start [6]byte
	if _, err := base64.RawStdEncoding.Decode(start[:], []byte(run[:8])); err != nil {
		return true
	}
	for rest := start[:]; utf8.FullRune(rest); {
		c, size := utf8.DecodeRune(rest)
		if c == utf8.RuneError && size == 1 {
			return false
		}
		rest = rest[size:]
	}
	return true
}

// inCredentials swaps the long values, and also a short secret that is either half of user:password.
func (r *replacer) inCredentials(text string) string {
	swapped := r.pass(r.long, text)
	user, password, isPair := strings.Cut(swapped, ":")
	if !isPair {
		return swapped
	}
	// With the password "admin", the user of that name is no secret.
	if i, isReal := r.exact[user]; isReal && (r.swaps[i].reach != inItsField || password == "") {
		user = r.use(i)
	}
	if i, isReal := r.exact[password]; isReal {
		password = r.use(i)
	}
	return user + ":" + password
}
