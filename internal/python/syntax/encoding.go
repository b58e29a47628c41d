package syntax

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

// The declaration of PEP 263: a comment on the first line, or on the second after a blank or comment.
var codingComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)`)
})

// Python's names for encodings, where IANA's differ by more than punctuation.
var ianaNames = map[string]string{
	"ascii": "us-ascii", "latin": "latin1", "mac-roman": "macintosh", "macroman": "macintosh",
	"cp936": "gbk", "gb2312": "gbk", "euc-cn": "gbk", "cp950": "big5", "cp949": "euc-kr",
	"cp932": "shift_jis", "sjis": "shift_jis", "shift-jis": "shift_jis", "shiftjis": "shift_jis",
	"eucjp": "euc-jp", "euckr": "euc-kr", "cp874": "windows-874", "tis-620": "windows-874",
}

// decodeSource converts a file's bytes to UTF-8 as Python does. With an error it still returns what text it can.
func decodeSource(source []byte) (string, *Error) {
	if bytes.HasPrefix(source, []byte{0xFF, 0xFE}) || bytes.HasPrefix(source, []byte{0xFE, 0xFF}) {
		return "", errorAt(Span{}, "the file is saved as UTF-16, which Python cannot read; save it as UTF-8")
	}
	source, hasBOM := bytes.CutPrefix(source, []byte("\uFEFF"))
	text := string(source)
	if i := strings.IndexByte(text, 0); i >= 0 {
		return text, errorAt(Span{i, i + 1}, "source code cannot contain null bytes; save the file as UTF-8 text")
	}
	name, at := declaredEncoding(text)
	if name == "" || name == "utf8" || name == "u8" || name == "utf" || strings.HasPrefix(name, "utf-8") {
		return text, checkUTF8(text)
	}
	if hasBOM {
		return text, errorAt(at, "the file declares %s but starts with a UTF-8 byte-order mark; remove the declaration", name)
	}
	codec := lookupEncoding(name)
	if codec == nil {
		return text, errorAt(at, "unknown encoding %q; save the file as UTF-8 and remove the declaration", name)
	}
	decoded, err := codec.NewDecoder().String(text)
	bad := strings.IndexRune(decoded, utf8.RuneError)
	if err != nil || bad >= 0 {
		return decoded, errorAt(Span{max(bad, 0), max(bad, 0)},
			"the file declares %s but is not saved in it; save it as UTF-8 and remove the declaration", name)
	}
	return decoded, nil
}

func declaredEncoding(text string) (string, Span) {
	head := text[:min(len(text), 1024)]
	if !strings.Contains(head, "coding") {
		return "", Span{}
	}
	match := codingComment().FindStringSubmatchIndex(head)
	if match == nil {
		return "", Span{}
	}
	return strings.ReplaceAll(strings.ToLower(head[match[2]:match[3]]), "_", "-"), Span{match[2], match[3]}
}

func lookupEncoding(name string) encoding.Encoding {
	if iana, ok := ianaNames[name]; ok {
		name = iana
	}
	name = strings.NewReplacer("latin-", "latin", "iso8859", "iso-8859", "cp125", "windows-125").Replace(name)
	codec, _ := ianaindex.IANA.Encoding(name)
	return codec
}

func checkUTF8(text string) *Error {
	if utf8.ValidString(text) {
		return nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 {
			return errorAt(Span{i, i + 1},
				"byte 0x%02x is not UTF-8; save the file as UTF-8, or name its encoding on the first line, as in # coding: gbk",
				text[i])
		}
		i += size
	}
}

// Text gives the File.Text of a file's bytes, without parsing them.
func Text(source []byte) string {
	text, _ := decodeSource(source)
	return text
}

// Reencode gives new text for a file in the encoding, and with the byte-order mark, that its old bytes have.
func Reencode(old []byte, text string) ([]byte, error) {
	oldText, _ := decodeSource(old)
	if mark, found := bytes.CutSuffix(old, []byte(oldText)); found && strings.Trim(string(mark), "\uFEFF") == "" {
		return append(bytes.Clone(mark), text...), nil
	}
	name, _ := declaredEncoding(oldText)
	if codec := lookupEncoding(name); codec != nil {
		if again, err := codec.NewEncoder().String(oldText); err == nil && again == string(old) {
			return codec.NewEncoder().Bytes([]byte(text))
		}
	}
	return nil, errors.New("its encoding cannot be written back unchanged; save it as UTF-8")
}
