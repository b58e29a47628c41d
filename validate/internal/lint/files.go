package lint

import (
	"cmp"
	"io/fs"
	"slices"
	"sort"
	"strings"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/textfile"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
)

// Module returns a parsed file, which is Python source or the JSON list of tools. It returns nil for any other.
func (p *Pass) Module(file string) *python.Module {
	if list := p.Code.List; list != nil && list.Path == file {
		return list
	}
	if !strings.HasSuffix(file, ".py") {
		return nil
	}
	return p.Code.Project.Module(file)
}

// Lines reads a file that is not Python. It returns nil if the file cannot be read.
func (p *Pass) Lines(file string) []string {
	if _, read := p.lines[file]; !read {
		p.lines[file] = nil
		if text, err := textfile.Read(p.Code.Files, file); err == nil {
			p.lines[file] = textfile.Lines(text)
		}
	}
	return p.lines[file]
}

// maxShownLine is the length beyond which a line is taken for minified, and is not shown.
const maxShownLine = 10_000

// Line is the text of the line at a location, with known secrets masked.
func (p *Pass) Line(at spec.Location) (text string) {
	if module := p.Module(at.File); module != nil {
		text = module.File.Line(at.Line)
	} else if lines := p.Lines(at.File); at.Line >= 1 && at.Line <= len(lines) {
		text = lines[at.Line-1]
	}
	if len(text) > maxShownLine {
		return ""
	}
	for _, secret := range p.Secrets {
		text = strings.ReplaceAll(text, secret, strings.Repeat("*", len([]rune(secret))))
	}
	return text
}

// WholeLine is the place of a line in a file that is not Python.
func (p *Pass) WholeLine(file string, line int) spec.Location {
	at := spec.Location{File: file, Line: max(line, 1), Column: 1}
	at.EndColumn = len([]rune(p.Line(at))) + 1
	return at
}

// Exists reports whether the tree has a file or folder.
func (p *Pass) Exists(name string) bool {
	_, err := fs.Stat(p.Code.Files, name)
	return err == nil
}

// Enclosing lists the nodes that hold the start of a location, the outermost first. It is nil outside Python.
func (p *Pass) Enclosing(at spec.Location) (nodes []syntax.Node) {
	module := p.Module(at.File)
	if module == nil {
		return nil
	}
	offset := sort.Search(len(module.File.Text), func(offset int) bool {
		line, column := module.File.Position(offset)
		return cmp.Or(line-at.Line, column-at.Column) >= 0
	})
	syntax.WalkAround(module.File.Body, syntax.Span{Start: offset, End: offset + 1}, func(node syntax.Node) bool {
		nodes = append(nodes, node)
		return true
	})
	return nodes
}

// HasIdentifier is astutil.HasIdentifier for all files of the tree.
func (p *Pass) HasIdentifier(names ...string) bool {
	return slices.ContainsFunc(p.Code.Modules,
		func(m *python.Module) bool { return astutil.ModuleHasIdentifier(m, names...) })
}

// TOML returns the value under some keys of a file, or nil if there is none or the file cannot be read.
func (p *Pass) TOML(file string, keys ...string) (value any) {
	text, err := textfile.Read(p.Code.Files, file)
	if err != nil || bounded.UnmarshalTOML(text, &value) != nil {
		return nil
	}
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}
