package apitools

import (
	"strings"

	"github.com/rivo/uniseg"

	"toolkit/internal/python/docstring"
)

// This file lays Python out as ruff format would, at this width.
const (
	lineWidth = 120
	oneIndent = "    "
)

// group is a piece of Python that can be broken between its items, such as a call or a dict.
type group struct {
	open  string
	items []group
	close string
}

// atom is a piece that cannot be broken.
func atom(text string) group { return group{open: text} }

// after puts text in front of a group, as in "name=".
func (g group) after(text string) group {
	g.open = text + g.open
	return g
}

func (g group) String() string {
	items := make([]string, len(g.items))
	for i, item := range g.items {
		items[i] = item.String()
	}
	return g.open + strings.Join(items, ", ") + g.close
}

// lines writes the group on one line if that fits, and otherwise an item a line. The end follows it.
func (g group) lines(indent, end string) string {
	line := indent + g.String() + end
	hasOneLine := !strings.Contains(line, "\n")
	switch {
	case hasOneLine && fitsLine(line), !hasOneLine && len(g.items) == 0:
		return line + "\n"
	case len(g.items) == 0:
		// Ruff lets some long lines pass, and would then call the comment unused.
		return line + "  # noqa: E501, RUF100\n"
	}
	var text strings.Builder
	text.WriteString(indent + g.open + "\n")
	for _, item := range g.items {
		text.WriteString(item.lines(indent+oneIndent, ","))
	}
	return text.String() + indent + g.close + end + "\n"
}

func fitsLine(line string) bool {
	return len(line) <= lineWidth || uniseg.StringWidth(line) <= lineWidth
}

// argument is an entry of a docstring's Args.
type argument struct{ name, text string }

// docstringOf takes plain texts of one line each. It is "" if there are none.
func docstringOf(indent, description string, arguments ...argument) string {
	lines := wrap(description, indent+`"""`, indent)
	// A line such as "Example:" would be read as the start of a section, and take the text after it along.
	if read := docstring.Parse(strings.Join(lines, "\n")); strings.Count(read.Description, "\n") != len(lines)-1 ||
		len(read.Names) > 0 || docstring.Parse(description).Description != description {
		lines = wrap(strings.NewReplacer(":", " -", "：", " -", "---", "-", "===", "=").Replace(description),
			indent+`"""`, indent)
	}
	switch {
	case description == "" && len(arguments) == 0:
		return ""
	case len(arguments) == 0 && len(lines) == 1 && fitsLine(lines[0]+`"""`):
		return lines[0] + `"""` + "\n"
	case len(arguments) == 0 && len(lines) == 1:
		lines = breakLastWord(lines[0], indent)
	case len(arguments) > 0 && description != "":
		lines = append(lines, "", indent+"Args:")
	case len(arguments) > 0:
		lines = append(lines, indent+"Args:")
	}
	for _, each := range arguments {
		lines = append(lines, wrap(each.text, indent+oneIndent+each.name+": ", indent+oneIndent+oneIndent)...)
	}
	return strings.Join(lines, "\n") + "\n" + indent + `"""` + "\n"
}

// breakLastWord makes two lines of one, which ruff would otherwise join with the closing quotes.
func breakLastWord(line, indent string) []string {
	space := strings.LastIndexByte(line, ' ')
	if space < len(indent) {
		return []string{line}
	}
	return []string{line[:space], indent + line[space+1:]}
}

// wrap escapes a text for a docstring, and breaks it into lines.
func wrap(text, lead, indent string) (lines []string) {
	text = strings.NewReplacer(`\`, `\\`, `""`, `\"\"`).Replace(text)
	if strings.HasPrefix(text, `"`) {
		text = `\` + text
	}
	if strings.HasSuffix(text, `"`) && !strings.HasSuffix(text, `\"\"`) && text != `\"` {
		text = text[:len(text)-1] + `\"`
	}
	line, separator := lead, ""
	for word := range strings.FieldsSeq(text) {
		if separator != "" && !fitsLine(line+separator+word) {
			lines, line, separator = append(lines, line), indent, ""
		}
		line, separator = line+separator+word, " "
	}
	return append(lines, line)
}
