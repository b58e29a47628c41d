package jsondata

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"toolkit/spec"
)

const (
	// MaxDecoded is the most memory that CheckSize lets a decoded text take.
	MaxDecoded = 256 << 20
	// maxShared is the length up to which equal literals share one value, which halves a list of small numbers.
	maxShared = 4
)

// Decode parses JSON, with objects as spec.Object and numbers as json.Number. It returns false for other text.
func Decode(text []byte) (any, bool) {
	if !json.Valid(text) {
		return nil, false
	}
	d := decoder{rest: text, shared: map[string]any{}}
	d.lengths = countItems(text)
	return d.value(), true
}

// CheckSize refuses JSON that would take more than MaxDecoded once decoded. It accepts any other text.
func CheckSize(text []byte) error {
	const slot, header = 16, 24
	const densest = (slot + header) / len("[]")
	if len(text) <= MaxDecoded/densest || !json.Valid(text) {
		return nil
	}
	size := 0
	for token, rest := nextToken(text); token != nil; token, rest = nextToken(rest) {
		switch {
		case token[0] == ']' || token[0] == '}':
		case token[0] == '[' || token[0] == '{':
			size += slot + header
		case len(token) <= maxShared || bytes.HasPrefix(rest, []byte(":")):
			size += slot
		default:
			size += 2*slot + len(token)
		}
	}
	if size > MaxDecoded {
		return fmt.Errorf("its values would take more than the limit of %d MB once read", MaxDecoded>>20)
	}
	return nil
}

// nextToken cuts a bracket or a literal from a piece of valid JSON. It is nil at the end.
func nextToken(text []byte) (token, rest []byte) {
	const separators = ", :\n\r\t"
	for len(text) > 0 && strings.IndexByte(separators, text[0]) >= 0 {
		text = text[1:]
	}
	if len(text) == 0 {
		return nil, nil
	}
	size := 1
	switch text[0] {
	case '[', ']', '{', '}':
	case '"':
		size = StringLength(text)
	default:
		for size < len(text) && strings.IndexByte(separators+"]}", text[size]) < 0 {
			size++
		}
	}
	return text[:size], text[size:]
}

// countItems gives the number of keys and values directly in each list and object, in the order in which they open.
func countItems(text []byte) (lengths []int32) {
	var open []int
	for token, rest := nextToken(text); token != nil; token, rest = nextToken(rest) {
		if token[0] == ']' || token[0] == '}' {
			open = open[:len(open)-1]
			continue
		}
		if len(open) > 0 {
			lengths[open[len(open)-1]]++
		}
		if token[0] == '[' || token[0] == '{' {
			open, lengths = append(open, len(lengths)), append(lengths, 0)
		}
	}
	return lengths
}

// decoder makes each list at its final length, since growing one of millions of items takes over twice its memory.
type decoder struct {
	rest    []byte
	lengths []int32
	shared  map[string]any
}

func (d *decoder) token() (token []byte) {
	token, d.rest = nextToken(d.rest)
	return token
}

func (d *decoder) length() int32 {
	length := d.lengths[0]
	d.lengths = d.lengths[1:]
	return length
}

func (d *decoder) value() any {
	token := d.token()
	switch token[0] {
	case '{':
		object := make(spec.Object, d.length()/2)
		for i := range object {
			object[i].Key = unquote(d.token())
			object[i].Value = d.value()
		}
		d.token()
		return object
	case '[':
		items := make([]any, d.length())
		for i := range items {
			items[i] = d.value()
		}
		d.token()
		return items
	case 't', 'f':
		return token[0] == 't'
	case 'n':
		return nil
	}
	if len(token) > maxShared {
		return scalar(token)
	}
	value := d.shared[string(token)]
	if value == nil {
		value = scalar(token)
		d.shared[string(token)] = value
	}
	return value
}

func scalar(literal []byte) any {
	if literal[0] == '"' {
		return unquote(literal)
	}
	return json.Number(literal)
}

func unquote(literal []byte) string {
	if bytes.IndexByte(literal, '\\') < 0 && utf8.Valid(literal) {
		return string(literal[1 : len(literal)-1])
	}
	var text string
	_ = json.Unmarshal(literal, &text) // It is valid.
	return text
}
