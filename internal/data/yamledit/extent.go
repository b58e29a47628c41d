package yamledit

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// source finds where nodes start and end, since yaml.v3 gives only a line and a column.
type source struct {
	text       string
	lineStarts []int
}

func newSource(text string) source {
	s := source{text, []int{0}}
	for i, r := range text {
		// These all end a line for YAML.
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			s.lineStarts = append(s.lineStarts, i+utf8.RuneLen(r))
		}
	}
	return s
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

// skipBlank passes spaces, line breaks and comments.
func (s source) skipBlank(at int) int {
	for at < len(s.text) && strings.IndexByte(" \t\r\n#", s.text[at]) >= 0 {
		at++
		if s.text[at-1] == '#' {
			at = s.lineEnd(at)
		}
	}
	return at
}

// content passes a node's anchor and tag.
func (s source) content(node *yaml.Node) int {
	at := s.start(node)
	for at < len(s.text) && (s.text[at] == '&' || s.text[at] == '!') {
		at = s.skipBlank(at + max(strings.IndexAny(s.text[at:], " \t\r\n"), 1))
	}
	return at
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style == 0
}

// afterColon is where a key's value may begin.
func (s source) afterColon(key *yaml.Node) int {
	return min(s.skipBlank(s.end(key))+1, len(s.text))
}

func (s source) valueEnd(key, value *yaml.Node) int {
	if isEmpty(value) {
		return s.afterColon(key)
	}
	return s.end(value)
}

func (s source) end(node *yaml.Node) int {
	if node.Kind == yaml.AliasNode {
		return s.start(node) + 1 + len(node.Value)
	}
	at := s.content(node)
	if node.Kind == yaml.ScalarNode {
		return s.scalarEnd(node, at)
	}
	if last := len(node.Content) - 1; node.Kind == yaml.MappingNode && last > 0 {
		at = s.valueEnd(node.Content[last-1], node.Content[last])
	} else if last >= 0 {
		at = s.end(node.Content[last])
	}
	if node.Style&yaml.FlowStyle == 0 {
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
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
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

// comments lists those that a node and all within it have between two offsets.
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
