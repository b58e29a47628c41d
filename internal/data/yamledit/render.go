package yamledit

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"toolkit/spec"
)

// Expanded is a mapping that gets a line for each key, however short it is.
type Expanded spec.Object

const (
	lineWidth   = 100
	base64Width = 76
)

// Item writes a value as an item of a list. Beyond JSON's types it takes Expanded, and []byte for !!binary.
func Item(value any) []string { return entry("-", value, 0) }

// entry writes a value after a lead, which is "key:" or "-". The indent is not written: it only narrows the line.
func entry(lead string, value any, indent int) []string {
	if text, ok := value.(string); ok && fitsLiteral(text) {
		header := " |"
		body, hasFinalBreak := strings.CutSuffix(text, "\n")
		if !hasFinalBreak {
			header = " |-"
		}
		return append([]string{lead + header}, indented(strings.Split(body, "\n"))...)
	}
	var lines []string
	room := lineWidth - indent - len(lead)
	fits := leastWidth(value, room) <= room && len(flow(value)) <= room
	switch v := value.(type) {
	case Expanded:
		lines = members(spec.Object(v), indent+2)
	case spec.Object:
		if !fits {
			lines = members(v, indent+2)
		}
	case []any:
		for i := 0; !fits && i < len(v); i++ {
			lines = append(lines, entry("-", v[i], indent+2)...)
		}
	case []byte:
		for chunk := range slices.Chunk([]byte(base64.StdEncoding.EncodeToString(v)), base64Width) {
			lines = append(lines, string(chunk))
		}
		return append([]string{lead + " !!binary |"}, indented(lines)...)
	}
	switch {
	case len(lines) == 0:
		return []string{lead + " " + flow(value)}
	case lead == "-":
		return append([]string{"- " + lines[0]}, indented(lines[1:])...)
	}
	return append([]string{lead}, indented(lines)...)
}

func members(object spec.Object, indent int) (lines []string) {
	for _, member := range object {
		lines = append(lines, entry(scalar(member.Key)+":", member.Value, indent)...)
	}
	return lines
}

func indented(lines []string) []string {
	for i, line := range lines {
		if line != "" {
			lines[i] = "  " + line
		}
	}
	return lines
}

// fitsLiteral reports whether a text has several lines, and would survive as a literal block scalar, even in an
// editor that trims trailing spaces.
func fitsLiteral(text string) bool {
	return strings.Contains(strings.TrimSuffix(text, "\n"), "\n") && !strings.HasSuffix(text, "\n\n") &&
		strings.TrimLeftFunc(text, unicode.IsSpace) == text && !strings.Contains(text+"\n", " \n") &&
		!strings.Contains(text+"\n", "\t\n") &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) && r != '\n' && r != '\t' })
}

// leastWidth gives a lower bound on a value's width in flow style, and stops counting once that exceeds the room.
// A value that must be written as a block always exceeds it.
func leastWidth(value any, room int) (width int) {
	switch v := value.(type) {
	case string:
		if len(v) <= room && fitsLiteral(v) {
			return room + 1
		}
		return len(v)
	case Expanded, []byte:
		return room + 1
	case spec.Object:
		for i := 0; i < len(v) && width <= room; i++ {
			width += 3 + len(v[i].Key) + leastWidth(v[i].Value, room-width-3)
		}
	case []any:
		for i := 0; i < len(v) && width <= room; i++ {
			width += 2 + leastWidth(v[i], room-width-2)
		}
	}
	return width
}

// flow writes a value on one line.
func flow(value any) string {
	var parts []string
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return scalar(v)
	case []byte:
		return `!!binary "` + base64.StdEncoding.EncodeToString(v) + `"`
	case Expanded:
		return flow(spec.Object(v))
	case spec.Object:
		for _, member := range v {
			parts = append(parts, scalar(member.Key)+": "+flow(member.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return fmt.Sprint(value)
}

// Scalar writes a text so that YAML reads it back as that text, in block and in flow context.
func Scalar(text string) string {
	var read map[string]any
	err := yaml.Unmarshal([]byte("block: "+text+"\nflow: ["+text+"]"), &read)
	if err == nil && reflect.DeepEqual(read, map[string]any{"block": text, "flow": []any{text}}) {
		return text
	}
	return strconv.Quote(text) // Go's escapes are all YAML's too.
}

// scalar is Scalar for bulk data. It skips the parser for plain words, and uses single quotes to save backslashes.
func scalar(text string) string {
	isWordy := len(text) > len("false") && unicode.IsLetter(rune(text[0])) && !strings.HasSuffix(text, " ") &&
		!strings.ContainsFunc(text, func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" _-./", r)
		})
	isPrintable := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) })
	switch {
	case isWordy || isPrintable && text != "<<" && len(text) < 1000 && Scalar(text) == text:
		return text
	case isPrintable && strings.ContainsAny(text, `"\`):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.QuoteToGraphic(text)
}
