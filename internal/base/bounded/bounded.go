// Package bounded counts the values in YAML, JSON and TOML before they are built. A value takes two bytes to write and
// up to hundreds to hold, so a limit on a file's size does not bound memory.
package bounded

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Limits on the values of one text. A key counts as one.
const (
	MaxValues = 2_000_000
	// MaxHeavyValues is for a text whose values are held several times over, or each in a map of its own.
	MaxHeavyValues = 1_000_000
	// maxWrittenValues is the most that JSON may have to be stored as YAML's values. Larger JSON is stored as one text,
	// which leaves room in its file.
	maxWrittenValues = 250_000
)

func check(count, limit int) error {
	if count > limit {
		return fmt.Errorf("it has more than the limit of %d values", limit)
	}
	return nil
}

// CheckJSON refuses a text with more values than the limit. It leaves a syntax error to the parser.
func CheckJSON[Text string | []byte](text Text, limit int) error {
	return check(CountJSON(text), limit)
}

// CountJSON counts the values in JSON, or in some whole lines of it.
func CountJSON[Text string | []byte](text Text) (count int) {
	inWord := false
	for i := 0; i < len(text); i++ {
		wasInWord := inWord
		inWord = false
		switch text[i] {
		case ' ', '\t', '\r', '\n', ',', ':', ']', '}':
		case '[', '{':
			count++
		case '"':
			count++
			i = stringEnd(text, i) - 1
		default:
			inWord = true
			if !wasInWord {
				count++
			}
		}
	}
	return count
}

// stringEnd gives the offset just after the JSON string that opens at start, or the text's length.
func stringEnd[Text string | []byte](text Text, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// IsWritable reports whether JSON is small enough to be stored as YAML's values.
func IsWritable(text []byte) bool { return CheckJSON(text, maxWrittenValues) == nil }

// UnmarshalJSON is json.Unmarshal for a text within MaxValues.
func UnmarshalJSON(text string, into any) error {
	if err := CheckJSON(text, MaxValues); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

// UnmarshalTOML is toml.Unmarshal for a text within MaxHeavyValues.
func UnmarshalTOML(text string, into any) error {
	if err := check(countTOML(text), MaxHeavyValues); err != nil {
		return err
	}
	return toml.Unmarshal([]byte(text), into)
}

// countTOML errs on the high side, as for the dot in a number.
func countTOML(text string) (count int) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ',', '[':
			count++
		case '=', '.':
			count += 2
		case '#':
			i = closing(text, i, "\n")
		case '"', '\'':
			quote := text[i : i+1]
			if long := strings.Repeat(quote, 3); strings.HasPrefix(text[i:], long) {
				quote = long
			}
			i = closing(text, i+len(quote), quote) + len(quote) - 1
			// A long string may end in quotes of its own.
			for len(quote) == 3 && i+1 < len(text) && text[i+1] == quote[0] {
				i++
			}
		}
	}
	return count
}

// closing gives the offset of the mark that ends a string or a comment, or the text's length. Between double quotes a
// backslash escapes.
func closing(text string, from int, mark string) int {
	for i := from; i < len(text); i++ {
		if text[i] == '\\' && mark[0] == '"' {
			i++
		} else if text[i] == mark[0] && strings.HasPrefix(text[i:], mark) {
			return i
		}
	}
	return len(text)
}
