package bounded

import (
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

// maxRepeats bounds the pairs of equal keys, since yaml.v3 builds an error message for each pair.
const maxRepeats = 20

// CheckYAML refuses a text with more values than the limit. It leaves a syntax error to the parser.
func CheckYAML(data []byte, limit int) error { return check(countYAML(data), limit) }

// UnmarshalYAML is yaml.Unmarshal for a text within MaxHeavyValues.
func UnmarshalYAML(data []byte, into any) error {
	if err := CheckYAML(data, MaxHeavyValues); err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil || document.IsZero() {
		return err
	}
	return DecodeYAML(&document, into)
}

// DecodeYAML is Node.Decode, unless many keys are repeated.
func DecodeYAML(node *yaml.Node, into any) error {
	if countRepeats(node) > maxRepeats {
		return fmt.Errorf("its keys are repeated more than the limit of %d times", maxRepeats)
	}
	return node.Decode(into)
}

func countRepeats(node *yaml.Node) (pairs int) {
	seen := map[string]int{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			pairs += seen[child.Value]
			seen[child.Value]++
		}
		pairs += countRepeats(child)
	}
	return pairs
}

// yamlCounter finds where values start by the rules of yaml.v3's scanner, which is not exported. It counts by the marks
// that make room for a value, since a value may be left out.
type yamlCounter struct {
	text          string
	at, lineStart int
	count         int
	// indents has the column of each open block collection, and brackets the opening bracket of each flow collection.
	indents  []int
	brackets []byte
	// key is the column at which a block mapping's key would start if a colon came next, or -1.
	key int
	// comment is the column of the last comment, or -1 if a token has come since.
	comment int
	// inEntry is set once a flow collection's current entry has been counted.
	inEntry bool
}

const (
	documentWeight = 2
	// The parser keeps a comment in a list that it copies as it grows.
	commentWeight = 3
)

func countYAML(data []byte) int {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	lineBreaks := strings.NewReplacer("\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	c := yamlCounter{
		text: lineBreaks.Replace(string(text)), count: documentWeight, indents: []int{-1}, key: -1, comment: -1,
	}
	for c.at < len(c.text) {
		switch c.text[c.at] {
		case ' ', '\t':
			c.at++
		case '\n':
			c.at++
			c.lineStart, c.key = c.at, -1
		case '#':
			c.skipComment()
		default:
			c.comment = -1
			c.token()
		}
	}
	return c.count
}

func (c *yamlCounter) token() {
	column, mark := c.at-c.lineStart, c.text[c.at]
	if c.isDocumentMark(c.at) {
		c.count += documentWeight
		c.at, c.indents = c.at+len("---"), c.indents[:1]
		return
	}
	if c.inFlow() {
		c.countEntry(mark)
	} else {
		for c.indent() > column {
			c.indents = c.indents[:len(c.indents)-1]
		}
		if c.key < 0 {
			c.key = column
		}
	}
	c.at++
	switch {
	case mark == '[' || mark == '{':
		c.brackets, c.inEntry = append(c.brackets, mark), false
	case mark == ']' || mark == '}':
		c.brackets, c.inEntry = c.brackets[:max(len(c.brackets)-1, 0)], true
	case mark == ',':
		c.inEntry = false
	case c.inFlow() && (mark == '?' || mark == ':'):
		if c.brackets[len(c.brackets)-1] == '[' {
			c.count += 2 // The entry is a mapping of one pair.
		}
	case mark == '-' && c.isBlank(c.at):
		c.addBlockEntry(1)
	case (mark == '?' || mark == ':') && c.isBlank(c.at):
		c.addBlockEntry(2)
	case mark == '"' || mark == '\'':
		// Two single quotes stand for one, and read just as well as two strings.
		c.at = closing(c.text, c.at, string(mark)) + 1
	case mark == '|' || mark == '>':
		c.skipBlockScalar()
	case mark == '&':
		c.count++
		c.skipName()
	case mark == '*':
		c.skipName()
	case mark == '!':
		for !c.isBlank(c.at) {
			c.at++
		}
	default:
		c.skipPlainScalar()
	}
}

func (c *yamlCounter) inFlow() bool { return len(c.brackets) > 0 }
func (c *yamlCounter) indent() int  { return c.indents[len(c.indents)-1] }

func (c *yamlCounter) isBlank(at int) bool {
	return at >= len(c.text) || c.text[at] == ' ' || c.text[at] == '\n' || c.text[at] == '\t'
}

func (c *yamlCounter) isDocumentMark(at int) bool {
	return at == c.lineStart && (strings.HasPrefix(c.text[at:], "---") || strings.HasPrefix(c.text[at:], "...")) &&
		c.isBlank(at+len("---"))
}

// countEntry counts an entry of a flow collection at its first token.
func (c *yamlCounter) countEntry(mark byte) {
	if c.inEntry || mark == ']' || mark == '}' {
		return
	}
	c.inEntry = true
	c.count++
	if c.brackets[len(c.brackets)-1] == '{' {
		c.count++
	}
}

func (c *yamlCounter) addBlockEntry(values int) {
	c.count += values
	if c.key > c.indent() {
		c.indents = append(c.indents, c.key)
	}
	c.key = -1
}

// skipComment counts lines that start in one column as one comment, as the parser does.
func (c *yamlCounter) skipComment() {
	if column := c.at - c.lineStart; column != c.comment {
		c.count += commentWeight
		c.comment = column
	}
	c.at = closing(c.text, c.at, "\n")
}

func (c *yamlCounter) skipName() {
	rest := strings.TrimLeftFunc(c.text[c.at:], func(r rune) bool {
		return r == '_' || r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
	})
	c.at = len(c.text) - len(rest)
}

// skipPlainScalar goes on into the lines that continue the scalar, where a quote or a dash is only text.
func (c *yamlCounter) skipPlainScalar() {
	for ; c.at < len(c.text); c.at++ {
		mark := c.text[c.at]
		if mark == '\n' {
			c.lineStart, c.key = c.at+1, -1
		}
		if c.isBlank(c.at) {
			continue
		}
		isOutside := !c.inFlow() && c.at-c.lineStart <= c.indent() || c.isDocumentMark(c.at)
		if isOutside || mark == '#' && c.isBlank(c.at-1) || mark == ':' && c.isBlank(c.at+1) ||
			c.inFlow() && strings.IndexByte(",?[]{}", mark) >= 0 {
			return
		}
	}
}

// skipBlockScalar stops at the end of the scalar's last line.
func (c *yamlCounter) skipBlockScalar() {
	margin := 0
	if header := strings.TrimLeft(c.text[c.at:], "+-"); header != "" && header[0] >= '1' && header[0] <= '9' {
		margin = max(c.indent(), 0) + int(header[0]-'0')
	}
	c.at = closing(c.text, c.at, "\n")
	for c.at < len(c.text) {
		end := closing(c.text, c.at+1, "\n")
		line := c.text[c.at+1 : end]
		if spaces := len(line) - len(strings.TrimLeft(line, " ")); spaces < len(line) {
			if margin == 0 {
				margin = max(spaces, c.indent()+1, 1)
			}
			if spaces < margin {
				return
			}
		}
		c.at = end
	}
}
