package yamledit

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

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

// entry writes a value after a lead, which is "key:" or "-". The lines are relative to an indentation.
func entry(lead string, value any, indent int) []string {
	if text, ok := value.(string); ok && fitsLiteral(text) {
		body, ended := strings.CutSuffix(text, "\n")
		return append([]string{lead + map[bool]string{true: " |", false: " |-"}[ended]},
			indented(strings.Split(body, "\n"))...)
	}
	var lines []string
	short, fits := flowWithin(value, lineWidth-indent-len(lead))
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
	case len(lines) == 0 && fits:
		return []string{lead + " " + short}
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

// fitsLiteral is false where a block would lose something, or an editor that trims lines would.
func fitsLiteral(text string) bool {
	return strings.Contains(strings.TrimSuffix(text, "\n"), "\n") && !strings.HasSuffix(text, "\n\n") &&
		strings.TrimLeftFunc(text, unicode.IsSpace) == text && !strings.Contains(text+"\n", " \n") &&
		!strings.Contains(text+"\n", "\t\n") &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) && r != '\n' && r != '\t' })
}

// flowWithin writes a value on one line, unless that is wider than the room or holds text that reads better as a block.
func flowWithin(value any, room int) (string, bool) {
	if weigh(value, room) > room {
		return "", false
	}
	text := flow(value)
	return text, len(text) <= room
}

// weigh gives a lower bound on a value's width, and stops counting once that is past the room.
func weigh(value any, room int) (width int) {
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
			width += 3 + len(v[i].Key) + weigh(v[i].Value, room-width-3)
		}
	case []any:
		for i := 0; i < len(v) && width <= room; i++ {
			width += 2 + weigh(v[i], room-width-2)
		}
	}
	return width
}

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

// scalar is Scalar for data: it is quick for plain words, and spares text that has quotes the backslashes.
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
