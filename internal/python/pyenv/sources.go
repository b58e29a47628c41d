package pyenv

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"toolkit/internal/base/shell"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

// sourceTable is a pyproject.toml that says where packages come from.
type sourceTable struct {
	folder string
	*metadata
}

// sourceTables lists those that apply, the nearest first. A folder with only a list takes those of its project.
func (p *project) sourceTables() []sourceTable {
	own := []sourceTable{{p.folder, p.metadata}}
	if p.workspace != p.folder {
		own = append(own, sourceTable{p.workspace, p.shared})
	}
	if p.list == nil || p.Project != nil || p.usesPoetry() {
		return own
	}
	for _, folder := range slices.Concat(foldersUpTo(p.folder, p.root)[1:], foldersAbove(p.root)) {
		if m, _ := readMetadata(folder); len(m.sources()) > 0 {
			own = append(own, sourceTable{folder, m})
		}
	}
	return own
}

// strayPackages holds packages to their sources where uv would not. It applies a source only to a dependency in the
// same pyproject.toml, and not to a line of requirements.txt or to what another package needs.
func (b *build) strayPackages() (constraints, args []string, err error) {
	handled := b.dependencies(b.chosen...)
	if b.usesPoetry() || b.isDynamic("dependencies") {
		handled = b.listed()
	}
	seen := map[string]bool{b.name(): true}
	for _, table := range b.sourceTables() {
		sources := table.sources()
		for _, name := range slices.Sorted(maps.Keys(sources)) {
			line := lineFor(slices.Concat(b.listed(), b.added), name)
			if seen[name] || lineFor(handled, name) != "" || strings.ContainsAny(line, "@/") {
				continue
			}
			seen[name] = true
			for _, entry := range sources[name] {
				switch {
				case entry["extra"] != nil || entry["group"] != nil:
				case entry.kind() == "index" && line != "":
					path, writeErr := b.writeIndexed(name, entry, table)
					args, err = append(args, "--requirement", path), errors.Join(err, writeErr)
				case entry.kind() == "git" && line == "" && b.isNeededLocally(name):
					// uv applies it, and would take two spellings of one revision for a conflict.
				case entry.kind() != "index":
					marker := entry.text("marker") + entry.marker()
					constraints = append(constraints, withMarker(b.mirror.directReference(name, table, entry), marker))
				}
			}
		}
	}
	return constraints, args, err
}

func (b *build) isNeededLocally(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(b.inputs.projects)),
		func(m *metadata) bool { return lineFor(m.dependencies(), name) != "" || m.isDynamic("dependencies") })
}

// sourceArguments are those with which "uv pip install" takes a package from its source. They are nil if it has none.
func (p *plan) sourceArguments(name string) (args []string) {
	if strings.ContainsAny(lineFor(p.listed(), name), "@/") {
		return nil
	}
	var realPaths *mirror
	for _, table := range p.sourceTables() {
		for _, entry := range table.sources()[name] {
			if entry.kind() != "index" {
				line := withMarker(realPaths.directReference(name, table, entry), entry.text("marker")+entry.marker())
				args = append(args, shell.Quote(uv.Mask(line)))
				continue
			}
			indexes := slices.Concat(table.Tool.UV.Index, table.Tool.Poetry.indexes(), p.shared.Tool.UV.Index)
			isNamed := func(index uv.Index) bool { return index.Name == entry.text("index")+entry.text("source") }
			if i := slices.IndexFunc(indexes, isNamed); i >= 0 {
				return []string{command("--index", indexes[i].Name+"="+uv.Mask(indexes[i].URL), name)}
			}
		}
		if args != nil {
			break
		}
	}
	return args
}

// directReference writes a path, workspace, URL or Git source as a requirement.
func (m *mirror) directReference(name string, table sourceTable, entry source) string {
	if entry["workspace"] != nil {
		for _, folder := range append(members(table.folder, table.metadata), table.folder) {
			if member, _ := readMetadata(folder); member.name() == name {
				return name + " @ " + fileURL(m.at(folder))
			}
		}
		return name + "<0" // There is no such member, and the public name must not stand in.
	}
	from := m.uvSource(table.folder, entry, false)
	address := from.text("url")
	switch entry.kind() {
	case "path":
		address = fileURL(from.text("path"))
	case "git":
		address = strings.TrimSuffix("git+"+strings.TrimPrefix(from.text("git"), "git+")+"@"+from.revision(), "@")
	}
	if subdirectory := from.text("subdirectory"); subdirectory != "" {
		address += "#subdirectory=" + subdirectory
	}
	return name + " @ " + address
}

// writeIndexed makes a project that takes one package from its own index, which no requirement can say.
func (b *build) writeIndexed(name string, entry source, from sourceTable) (path string, err error) {
	type table = map[string]any
	folder, err := os.MkdirTemp(b.lists, "indexed")
	if err != nil {
		return "", err
	}
	indexes := slices.Concat(from.Tool.UV.Index, from.Tool.Poetry.indexes())
	if from.folder == b.folder && b.workspace != b.folder {
		indexes = append(indexes, b.shared.Tool.UV.Index...)
	}
	_, marker, _ := strings.Cut(lineFor(b.listed(), name), ";")
	needs := []string{withMarker(name, marker)}
	text, err := toml.Marshal(table{
		"project": table{"name": filepath.Base(folder), "version": "0", "dependencies": needs},
		"tool": table{"uv": table{
			"sources": table{name: b.mirror.uvSource(from.folder, entry, true)},
			"index":   indexes,
		}},
	})
	path = filepath.Join(folder, pydeps.ProjectFile)
	return path, errors.Join(err, os.WriteFile(path, text, 0o600))
}
