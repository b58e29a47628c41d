package validate

import (
	"io/fs"
	"strings"

	"toolkit/internal/base/textfile"
	"toolkit/internal/python"
	"toolkit/spec"
)

// module returns a file that has positions: Python source, or the list of tools.
func (c *context) module(file string) *python.Module {
	if list := c.code.List; list != nil && list.Path == file {
		return list
	} else if !strings.HasSuffix(file, ".py") {
		return nil
	}
	return c.code.Project.Module(file)
}

// lines gives a file that is not Python, or nil if it cannot be read.
func (c *context) lines(file string) []string {
	if _, read := c.texts[file]; !read {
		c.texts[file] = nil
		if text, err := textfile.Read(c.code.Files, file); err == nil {
			c.texts[file] = textfile.Lines(text)
		}
	}
	return c.texts[file]
}

// maxShownLine leaves out a minified file, which nobody reads by its line.
const maxShownLine = 10_000

func (c *context) line(at spec.Location) (text string) {
	if module := c.module(at.File); module != nil {
		text = module.File.Line(at.Line)
	} else if lines := c.lines(at.File); at.Line >= 1 && at.Line <= len(lines) {
		text = lines[at.Line-1]
	}
	if len(text) > maxShownLine {
		return ""
	}
	for _, secret := range c.secrets {
		text = strings.ReplaceAll(text, secret, strings.Repeat("*", len([]rune(secret))))
	}
	return text
}

// wholeLine is the place of a line in a file that is not Python.
func (c *context) wholeLine(file string, line int) spec.Location {
	at := spec.Location{File: file, Line: max(line, 1), Column: 1}
	at.EndColumn = len([]rune(c.line(at))) + 1
	return at
}

func (c *context) exists(name string) bool {
	_, err := fs.Stat(c.code.Files, name)
	return err == nil
}
