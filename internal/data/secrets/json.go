package secrets

import (
	"encoding/json"
	"strings"

	"toolkit/internal/data/jsondata"
)

// JSON is Text for a valid JSON document, which it keeps valid.
func (s Swaps) JSON(document []byte) []byte {
	if len(s) == 0 || document == nil {
		return document
	}
	r, text := s.replacer(), string(document)
	masked := make([]byte, 0, len(document))
	// outer holds the field of each list or object that is open, for the items that follow it.
	var outer []string
	copied := 0
	for i := 0; i < len(text); {
		size := 1
		switch c := text[i]; {
		case c == '{' || c == '[':
			outer = append(outer, r.field)
		case (c == '}' || c == ']') && len(outer) > 0:
			r.field, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case c == '"' || c == '-' || isDigit(c):
			size = scalarLength(text[i:])
			literal := text[i : i+size]
			r.isKey = strings.HasPrefix(text[i+size+lengthWhile(text[i+size:], isSpace):], ":")
			if swapped := r.scalar(literal); swapped != literal {
				masked = append(append(masked, text[copied:i]...), swapped...)
				copied = i + size
			}
			if r.isKey {
				r.field = literal[1 : size-1]
			}
		}
		i += size
	}
	return append(masked, text[copied:]...)
}

func scalarLength(text string) int {
	if text[0] == '"' {
		return jsondata.StringLength(text)
	}
	return lengthWhile(text, func(c byte) bool { return isNameByte(c) || c == '+' })
}

// scalar swaps within the literal of a string or a number.
func (r *replacer) scalar(literal string) string {
	text := literal
	if literal[0] == '"' {
		text = unescape(literal[1:len(literal)-1], '\\')
	}
	changed := r.text(text)
	if changed == text {
		return literal
	}
	if literal[0] != '"' && isNumberPlaceholder(changed) {
		return changed
	}
	// Swapping within the literal keeps its other escapes. If that reads wrongly, it is encoded anew.
	if strings.Contains(literal, `\`) {
		swapped := `"` + r.text(literal[1:len(literal)-1]) + `"`
		var read string
		if json.Unmarshal([]byte(swapped), &read) == nil && read == changed {
			return swapped
		}
	}
	return string(jsondata.Encode(changed))
}
