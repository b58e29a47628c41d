// Package yamledit edits a user's YAML file in place, leaving every other byte alone. It reads each result back, and
// refuses one that does not mean what was intended.
package yamledit

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// ErrLayout means that the file is written in a way that cannot be edited safely.
var ErrLayout = errors.New("its layout or encoding cannot be edited safely")

// source is a file's text. It finds the offsets at which nodes start and end, since yaml.v3 gives only the line and
// column of a start. Lines are numbered from 1.
type source struct {
	// bom is the byte-order mark that came before the text, or "". newline is the ending of its first line.
	bom, text, newline string
	lineStarts         []int
}

// edit replaces the text between two offsets.
type edit struct {
	from, to int
	text     string
}

func newSource(file []byte) source {
	text := strings.TrimPrefix(string(file), "\uFEFF")
	s := source{bom: string(file[:len(file)-len(text)]), text: text, newline: "\n", lineStarts: []int{0}}
	for i, r := range text {
		// These all end a line for YAML.
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			s.lineStarts = append(s.lineStarts, i+utf8.RuneLen(r))
		}
	}
	if end := s.lineEnd(0); strings.HasPrefix(text[end:], "\r\n") {
		s.newline = "\r\n"
	} else if strings.HasPrefix(text[end:], "\r") {
		s.newline = "\r"
	}
	return s
}

// apply returns the file with the edits made. It refuses edits that overlap.
func (s source) apply(edits []edit) ([]byte, error) {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.from - b.from })
	edited := []byte(s.bom)
	copied := 0
	for _, e := range edits {
		if e.from < copied {
			return nil, ErrLayout
		}
		edited = append(edited, s.text[copied:e.from]+e.text...)
		copied = e.to
	}
	return append(edited, s.text[copied:]...), nil
}

// block writes whole lines behind a margin. An empty line gets no margin.
func (s source) block(lines []string, margin int) string {
	var text strings.Builder
	for _, line := range lines {
		if line != "" {
			text.WriteString(strings.Repeat(" ", margin))
		}
		text.WriteString(line + s.newline)
	}
	return text.String()
}

func endsLine(text string) bool {
	return strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r")
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func isBlockScalar(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

// lookUp returns the nodes of a mapping's key and of its value, or nil.
func lookUp(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

func (s source) lineStart(line int) int {
	if line > len(s.lineStarts) {
		return len(s.text)
	}
	return s.lineStarts[line-1]
}

func (s source) line(number int) string { return s.text[s.lineStart(number):s.lineStart(number+1)] }

func (s source) lineEnd(at int) int {
	if length := strings.IndexAny(s.text[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(s.text)
}

func (s source) start(node *yaml.Node) int {
	at := s.lineStart(node.Line)
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(s.text[at:])
		at += size
	}
	return at
}

// skipBlank returns the first offset from at that is not in white space or a comment.
func (s source) skipBlank(at int) int {
	for at < len(s.text) && strings.IndexByte(" \t\r\n#", s.text[at]) >= 0 {
		at++
		if s.text[at-1] == '#' {
			at = s.lineEnd(at)
		}
	}
	return at
}

// contentStart is a node's start after any anchor and tag.
func (s source) contentStart(node *yaml.Node) int {
	at := s.start(node)
	for at < len(s.text) && (s.text[at] == '&' || s.text[at] == '!') {
		at = s.skipBlank(at + max(strings.IndexAny(s.text[at:], " \t\r\n"), 1))
	}
	return at
}

// afterColon is where a key's value may begin.
func (s source) afterColon(key *yaml.Node) int {
	return min(s.skipBlank(s.end(key))+1, len(s.text))
}

// valueEnd is end for a key's value, which may be empty.
func (s source) valueEnd(key, value *yaml.Node) int {
	if value.Kind == yaml.ScalarNode && value.Value == "" && value.Style == 0 {
		return s.afterColon(key)
	}
	return s.end(value)
}

func (s source) end(node *yaml.Node) int {
	if node.Kind == yaml.AliasNode {
		return s.start(node) + 1 + len(node.Value)
	}
	at := s.contentStart(node)
	if node.Kind == yaml.ScalarNode {
		return s.scalarEnd(node, at)
	}
	if last := len(node.Content) - 1; node.Kind == yaml.MappingNode && last > 0 {
		at = s.valueEnd(node.Content[last-1], node.Content[last])
	} else if last >= 0 {
		at = s.end(node.Content[last])
	}
	if !isFlow(node) {
		return at
	}
	for at = s.skipBlank(at); at < len(s.text) && s.text[at] != ']' && s.text[at] != '}'; {
		at = s.skipBlank(at + 1)
	}
	return min(at+1, len(s.text))
}

func (s source) scalarEnd(node *yaml.Node, at int) int {
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		quote := s.text[at]
		for at++; at < len(s.text); at++ {
			if quote == '"' && s.text[at] == '\\' || quote == '\'' && strings.HasPrefix(s.text[at:], "''") {
				at++
			} else if s.text[at] == quote {
				break
			}
		}
		return min(at+1, len(s.text))
	}
	if isBlockScalar(node) {
		at = s.lineEnd(at)
	}
	// Apart from white space, such a scalar is in the file just as it is in the value.
	for word := range strings.FieldsFuncSeq(node.Value, func(r rune) bool { return strings.ContainsRune(" \t\n", r) }) {
		if offset := strings.Index(s.text[at:], word); offset >= 0 {
			at += offset + len(word)
		}
	}
	return at
}

// comments lists the comments of a node and its descendants that lie between two offsets.
func (s source) comments(node *yaml.Node, from, to int) (found []string) {
	for line := range strings.Lines(node.HeadComment + "\n" + node.LineComment + "\n" + node.FootComment) {
		if line = strings.TrimSpace(line); line != "" && strings.Contains(s.text[from:to], line) {
			found = append(found, line)
		}
	}
	for _, child := range node.Content {
		found = append(found, s.comments(child, from, to)...)
	}
	return found
}
