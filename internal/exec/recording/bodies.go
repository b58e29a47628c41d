package recording

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
)

// jsonStyles guesses how a server wrote its JSON. The guess is checked by reading it back.
func jsonStyles(body []byte) (styles []any) {
	text := strings.TrimSpace(string(body))
	for _, style := range []struct {
		name  string
		shown bool
	}{
		{"spaced", !strings.Contains(text, "\n") && hasSpaceOutsideStrings(text)},
		{"indent-2", strings.Index(text, "\n  ") == 1 && strings.Index(text, "\n    ") != 1},
		{"indent-4", strings.Index(text, "\n    ") == 1},
		{"ascii", strings.Contains(text, `\u`) && utf8.RuneCountInString(text) == len(text) && hasEscapedNonASCII(body)},
		{"escape-html", words.ContainsAny(text, `\u003c`, `\u003e`, `\u0026`)},
		{"escape-slash", strings.Contains(text, `\/`) && strings.Count(text, `\/`) == strings.Count(text, "/")},
		{"newline", bytes.HasSuffix(body, []byte("\n"))},
	} {
		if style.shown {
			styles = append(styles, style.name)
		}
	}
	return styles
}

func hasEscapedNonASCII(body []byte) bool {
	data, _ := jsondata.Decode(body)
	unescaped := jsondata.Encode(data)
	return utf8.RuneCount(unescaped) < len(unescaped)
}

func hasSpaceOutsideStrings(text string) bool {
	inString := false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			inString = !inString
		case ' ':
			if !inString {
				return true
			}
		}
	}
	return false
}

// isBinary tells a picture or an archive from text in any encoding, which has next to no control characters.
func isBinary(body []byte) bool {
	controls, ends := 0, 0
	for _, c := range body {
		if c == 0 {
			ends++ // UTF-16 has many.
		} else if c < '\t' || c > '\r' && c < ' ' && c != '\x1b' {
			controls++
		}
	}
	return !utf8.Valid(body) && controls*50 > len(body)-ends
}

// textIn gives a body, or of a binary one only its long runs of text. The rest would spell anything by chance.
func textIn(body []byte) string {
	const shortest = 24
	if !isBinary(body) {
		return string(body)
	}
	var text strings.Builder
	for run := range bytes.FieldsFuncSeq(body, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' }) {
		if len(run) >= shortest {
			text.Write(run)
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// decompress undoes the response's compression.
func decompress(exchange Exchange) ([]byte, error) {
	sent := bytes.Join(exchange.Pieces, nil)
	var reader io.Reader
	var err error
	encoding := strings.ToLower(exchange.Headers.Get("Content-Encoding"))
	switch {
	case len(sent) == 0 || encoding == "" || encoding == "identity":
		return sent, nil
	case encoding == "gzip" && !bytes.HasPrefix(sent, []byte("\x1f\x8b")):
		return sent, nil // aiohttp, and a mock, hand over a body that is already decompressed.
	case encoding == "gzip":
		reader, err = gzip.NewReader(bytes.NewReader(sent))
	case encoding == "deflate":
		reader, err = zlib.NewReader(bytes.NewReader(sent))
	default:
		return nil, fmt.Errorf("its answer is compressed as %q, in which secrets cannot be looked for", encoding)
	}
	var body []byte
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(reader, MaxBody+1))
	}
	// A tool may stop reading a stream before its end.
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("its answer cannot be unpacked: %w", err)
	}
	if len(body) > MaxBody {
		return nil, errTooLarge
	}
	return body, nil
}
