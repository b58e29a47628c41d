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

// jsonLine is one line of formatted JSON, without its indentation.
type jsonLine struct {
	text  string
	depth int16
	// isPiece marks a part of a line that was too long, which is shown as a string.
	isPiece bool
}

// Formatted makes a document of a text, indented and highlighted if it is a JSON object or list.
func Formatted(text string) Document {
	// The lines get their indentation when they are shown, since for deep nesting it would take more room than the text.
	var formatted bytes.Buffer
	trimmed := strings.TrimSpace(text)
	if trimmed == "" || !strings.Contains("{[", trimmed[:1]) || json.Indent(&formatted, []byte(trimmed), "", "") != nil {
		return Text(text, paint.Plain)
	}
	var lines []jsonLine
	var depth int16
	for line := range strings.SplitSeq(formatted.String(), "\n") {
		if strings.ContainsAny(line[:1], "}]") {
			depth--
		}
		for _, piece := range appendPieces(nil, line) {
			lines = append(lines, jsonLine{piece, depth, len(line) > maxPiece})
		}
		if strings.ContainsAny(line[len(line)-1:], "{[") {
			depth++
		}
	}
	return Document{len(lines), func(i int) Line {
		return Line{Text: paint.Join(paint.Spaces(2*min(int(lines[i].depth), maxIndent)), lines[i].highlight())}
	}}
}

// highlight colours a line, which is a value or a bracket, with perhaps a key before it and a comma after it.
func (l jsonLine) highlight() paint.Line {
	if l.isPiece {
		return paint.Yellow.Of(l.text)
	}
	value := strings.TrimSuffix(l.text, ",")
	comma := paint.Plain.Of(l.text[len(value):])
	var key paint.Line
	if value[0] == '"' && jsondata.StringLength(value) < len(value) {
		name := value[:jsondata.StringLength(value)]
		key = paint.Join((paint.Blue | paint.Bold).Of(readable(name)), paint.Plain.Of(": "))
		value = value[len(name)+len(": "):]
	}
	switch value[0] {
	case '"':
		return paint.Join(key, paint.Yellow.Of(readable(value)), comma)
	case '{', '}', '[', ']':
		return paint.Join(key, paint.Plain.Of(value), comma)
	}
	return paint.Join(key, paint.Magenta.Of(value), comma)
}

// readable turns the \u escapes that Python writes by default into their characters.
func readable(literal string) string {
	var text string
	if !strings.Contains(literal, `\u`) || json.Unmarshal([]byte(literal), &text) != nil {
		return literal
	}
	return string(jsondata.Encode(text))
}
