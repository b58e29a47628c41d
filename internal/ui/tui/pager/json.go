package pager

import (
	"bytes"
	"encoding/json"
	"strings"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/ui/tui/paint"
)

// maxIndent keeps deep nesting on the screen.
const maxIndent = 16

// jsonLine is a part of compact JSON. Offsets keep a large document small.
type jsonLine struct {
	start, end int32
	depth      int16
	// isPiece marks a part of a string that is too long for one line.
	isPiece bool
}

// Value makes a document of a text, indented and highlighted if it is a JSON object or list.
func Value(text string) Document {
	var compact bytes.Buffer
	trimmed := strings.TrimSpace(text)
	if trimmed == "" || !strings.Contains("{[", trimmed[:1]) || json.Compact(&compact, []byte(trimmed)) != nil {
		return Text(text, paint.Plain)
	}
	source := compact.String()
	lines := splitJSON(source)
	return Document{len(lines), func(i int) Line {
		line := lines[i]
		part := source[line.start:line.end]
		text := paint.Yellow.Of(part)
		if !line.isPiece {
			text = highlight(part)
		}
		return Line{Text: paint.Join(paint.Spaces(2*min(int(line.depth), maxIndent)), text)}
	}}
}

func splitJSON(source string) (lines []jsonLine) {
	start, depth := 0, 0
	cut := func(end int) {
		isLong := end-start > maxPiece
		for start < end {
			next := end
			if end-start > maxPiece {
				next = start + pieceEnd(source[start:end])
			}
			lines, start = append(lines, jsonLine{int32(start), int32(next), int16(depth), isLong}), next
		}
	}
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '"':
			i += stringLength(source[i:]) - 1
		case ',':
			cut(i + 1)
		case '{', '[':
			if next := source[i+1]; next == '}' || next == ']' {
				i++
				continue
			}
			cut(i + 1)
			depth++
		case '}', ']':
			cut(i)
			depth--
		}
	}
	cut(len(source))
	return lines
}

// stringLength includes the quotes of the valid string that opens the text.
func stringLength(text string) int {
	i := 1
	for ; text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func highlight(part string) (line paint.Line) {
	for part != "" {
		size := 1
		switch part[0] {
		case '"':
			size = stringLength(part)
			style := paint.Yellow
			if strings.HasPrefix(part[size:], ":") {
				style = paint.Blue | paint.Bold
			}
			line = paint.Join(line, style.Of(readable(part[:size])))
		case ':':
			line = paint.Join(line, paint.Plain.Of(": "))
		case ',', '{', '}', '[', ']':
			line = paint.Join(line, paint.Plain.Of(part[:1]))
		default:
			size = strings.IndexByte(part+",", ',')
			line = paint.Join(line, paint.Magenta.Of(part[:size]))
		}
		part = part[size:]
	}
	return line
}

// readable turns the \u escapes that Python writes by default into their characters.
func readable(literal string) string {
	var text string
	if !strings.Contains(literal, `\u`) || json.Unmarshal([]byte(literal), &text) != nil {
		return literal
	}
	return string(jsondata.Encode(text))
}
