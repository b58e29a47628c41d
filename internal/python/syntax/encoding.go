package syntax

import (
	"bytes"
	"fmt"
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

func decodeSource(source []byte) (string, *Error) {
	if bytes.HasPrefix(source, []byte{0xFF, 0xFE}) || bytes.HasPrefix(source, []byte{0xFE, 0xFF}) {
		return "", &Error{Message: "the file is saved as UTF-16, which Python cannot read; save it as UTF-8"}
	}
	source, marked := bytes.CutPrefix(source, []byte("\uFEFF"))
	text := string(source)
	if i := strings.IndexByte(text, 0); i >= 0 {
		return text,
			&Error{Span: Span{i, i + 1}, Message: "source code cannot contain null bytes; save the file as UTF-8 text"}
	}
	name, at := declaredEncoding(text)
	if name == "" || name == "utf8" || name == "u8" || name == "utf" || strings.HasPrefix(name, "utf-8") {
		return text, checkUTF8(text)
	}
	if marked {
		return text, &Error{Span: at, Message: fmt.Sprintf(
			"the file declares %s but starts with a UTF-8 byte-order mark; remove the declaration", name)}
	}
	codec := lookupEncoding(name)
	if codec == nil {
		return text, &Error{
			Span: at, Message: fmt.Sprintf("unknown encoding %q; save the file as UTF-8 and remove the declaration", name),
		}
	}
	decoded, err := codec.NewDecoder().String(text)
	if i := strings.IndexRune(decoded, utf8.RuneError); err != nil || i >= 0 {
		i = max(i, 0)
		return decoded, &Error{Span: Span{
			i, i,
		}, Message: fmt.Sprintf("the file declares %s but is not saved in it; save it as UTF-8 and remove the declaration",
			name)}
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
			return &Error{Span: Span{i, i + 1}, Message: fmt.Sprintf(
				"byte 0x%02x is not UTF-8; save the file as UTF-8, or name its encoding on the first line, as in # coding: gbk",
				text[i])}
		}
		i += size
	}
}
