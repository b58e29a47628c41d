package recording

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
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

// decompress undoes the response's compression.
func decompress(exchange Exchange) ([]byte, error) {
	var reader io.Reader
	var err error
	encoding := strings.ToLower(exchange.Headers.Get("Content-Encoding"))
	switch {
	case len(exchange.Body) == 0 || encoding == "" || encoding == "identity":
		return exchange.Body, nil
	case encoding == "gzip":
		if !bytes.HasPrefix(exchange.Body, []byte("\x1f\x8b")) {
			return exchange.Body, nil // One client hands over a body that it has already decompressed.
		}
		reader, err = gzip.NewReader(bytes.NewReader(exchange.Body))
	case encoding == "deflate":
		reader, err = zlib.NewReader(bytes.NewReader(exchange.Body))
	default:
		return nil, fmt.Errorf("its answer is compressed as %q, in which secrets cannot be looked for", encoding)
	}
	var body []byte
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(reader, MaxBody+1))
	}
	if err != nil {
		return nil, fmt.Errorf("its answer cannot be unpacked: %w", err)
	}
	if len(body) > MaxBody {
		return nil, errTooLarge
	}
	return body, nil
}
