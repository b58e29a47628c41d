// Package docstring separates a docstring into a description and the notes on its parameters. Libraries differ in the
// layouts that they accept, so each way of reading is a Dialect.
package docstring

import (
	"strings"

	"toolkit/internal/python"
)

// Doc is a parsed docstring.
type Doc struct {
	Description string
	// Params has the text for each parameter, and Names lists those parameters in the order written.
	Params map[string]string
	Names  []string
	// HasArgs is set by Paragraphs if Args: opens a paragraph other than the first.
	HasArgs bool
}

// Dialect reads a docstring as it stands in the source. Raw, Cleaned, Parse, Griffe and Paragraphs are dialects.
type Dialect func(written string) Doc

// Raw takes the whole docstring as the description, as __doc__ has it.
func Raw(written string) Doc { return Doc{Description: written} }

// Cleaned takes the whole docstring as the description, as inspect.getdoc gives it.
func Cleaned(written string) Doc { return Doc{Description: python.GetDoc(written)} }

func (d *Doc) setParam(name, text string) {
	if d.Params == nil {
		d.Params = map[string]string{}
	}
	if _, repeated := d.Params[name]; !repeated {
		d.Names = append(d.Names, name)
	}
	d.Params[name] = text
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// indentedBlock returns the first lines that are blank or indented beyond a level, less the blank ones at their end.
func indentedBlock(lines []string, level int) []string {
	end := 0
	for i := 0; i < len(lines) && (isBlank(lines[i]) || indent(lines[i]) > level); i++ {
		if !isBlank(lines[i]) {
			end = i + 1
		}
	}
	return lines[:end]
}

// eachEntry calls visit for each line that starts an entry, with the indented lines that continue it.
func eachEntry(lines []string, visit func(first string, rest []string)) {
	for i := 0; i < len(lines); i++ {
		if !isBlank(lines[i]) {
			rest := indentedBlock(lines[i+1:], indent(lines[i]))
			visit(lines[i], rest)
			i += len(rest)
		}
	}
}

// readNumPyEntries reads lines of "name, other : type", each with its text below. Join makes one text of those lines.
func (d *Doc) readNumPyEntries(lines []string, join func([]string) string) {
	eachEntry(lines, func(first string, rest []string) {
		names, _, _ := strings.Cut(first, ":")
		for name := range strings.SplitSeq(names, ",") {
			d.setParam(strings.Trim(name, " *"), join(rest))
		}
	})
}

// readGoogleEntries reads lines of "name (type): text" and those that continue them. Cut splits a line that starts an
// entry. Entries are no deeper than the first, unless that shares its line with the heading. With narrows, they are no
// deeper than the entry before them.
func (d *Doc) readGoogleEntries(
	inline string, lines []string, narrows bool, cut func(string) (name, text string, ok bool),
) {
	name, level := "", -1
	for i, line := range append([]string{inline}, lines...) {
		content := strings.TrimSpace(line)
		entry, text, isEntry := cut(content)
		if isEntry && (level < 0 || indent(line) <= level) {
			name = entry
			d.setParam(name, text)
			if i > 0 && (level < 0 || narrows) {
				level = indent(line)
			}
		} else if name != "" && content != "" {
			d.Params[name] += " " + content
		}
	}
}
