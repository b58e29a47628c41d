package apitools

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/python/pydeps"
)

// This file adds to the files that the toolkit already has.

// register lists the tools, their config and their effects in the manifest, which it makes if there is none.
func (a *addition) register(name string, modules []string, tools []*tool) error {
	file := "toolkit.yaml"
	if a.tree.Manifest != nil {
		file = a.tree.Manifest.File
	}
	before, err := a.readIfAny(file)
	if err != nil {
		return err
	}
	var listed []any
	for _, module := range modules {
		listed = append(listed, module)
	}
	additions := yamledit.Expanded{member("tools", listed)}
	if a.target.client == nil {
		expected := yamledit.Expanded{member("expected_errors", []any{"ApiError"})}
		additions = append(additions, member("config", a.configEntries()), member("test", expected))
	}
	var effects yamledit.Expanded
	for _, t := range tools {
		effects = append(effects, member(t.name, t.effect))
	}
	start := before
	if before == nil {
		start = fmt.Appendf(nil, "format: 1\nname: %s\n", yamledit.Scalar(cmp.Or(stem(name), "tools")))
	}
	after, err := yamledit.Merge(start, append(additions, member("effects", effects)))
	if err != nil {
		return fault.New(fault.Manifest, "%s cannot be changed, as %v, so nothing was written\n"+
			"Save it as UTF-8, write tools, config, test and effects without anchors, and run this again.", file, err)
	}
	a.edit(file, before, after)
	return nil
}

func (a *addition) configEntries() (entries yamledit.Expanded) {
	for _, key := range a.client.config() {
		entry := yamledit.Expanded{member("description", key.Description)}
		if key.Secret {
			entry = append(entry, member("secret", true))
		}
		if key.Default != nil {
			entry = append(entry, member("default", *key.Default))
		} else if !key.Required {
			entry = append(entry, member("required", false))
		}
		if key.Mock != nil {
			entry = append(entry, member("mock", *key.Mock))
		}
		entries = append(entries, member(key.Name, entry))
	}
	return entries
}

// readIfAny gives nil for a file that is not there.
func (a *addition) readIfAny(file string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(a.root, file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// appendLines adds to a file, which need not exist, in its own line ending.
func (a *addition) appendLines(file string, lines []string) error {
	before, err := a.readIfAny(file)
	if err != nil || len(lines) == 0 {
		return err
	}
	text := string(before)
	if !utf8.Valid(before) || strings.Contains(text, "\x00") {
		a.Notes = append(a.Notes, fmt.Sprintf("%s was not changed, as it is not in UTF-8. Add these lines to it:\n%s",
			file, strings.Join(lines, "\n")))
		return nil
	}
	newline := pick(strings.Contains(text, "\r\n"), "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	a.edit(file, before, []byte(text+strings.Join(lines, newline)+newline))
	return nil
}

// listKeys adds a new client's keys to .env.example. One that has a default is shown, but not set.
func (a *addition) listKeys() error {
	if a.target.client != nil {
		return nil
	}
	var lines []string
	for _, key := range a.client.config() {
		lines = append(lines, "", "# "+printable(key.Description),
			pick(key.Default == nil, "", "# ")+key.Name+"=")
	}
	return a.appendLines(".env.example", lines)
}

// ignoreEnv keeps the file that is to hold a new client's credentials out of Git.
func (a *addition) ignoreEnv() error {
	ignored, _ := textfile.Read(a.tree.Code.Files, ".gitignore")
	isIgnored := slices.ContainsFunc(strings.Fields(ignored), func(pattern string) bool {
		matches, _ := path.Match(strings.TrimLeft(strings.TrimPrefix(pattern, "**/"), "/"), ".env")
		return matches
	})
	if a.target.client != nil || isIgnored {
		return nil
	}
	return a.appendLines(".gitignore", []string{".env"})
}

// listPackages adds the packages that the new files import to requirements.txt. A pyproject.toml is left to its tools.
func (a *addition) listPackages() error {
	read := func(name string) (string, error) { return textfile.Read(a.tree.Code.Files, name) }
	const requirements, project = "requirements.txt", "pyproject.toml"
	file, readList := requirements, pydeps.ReadRequirements
	if !textfile.Exists(a.tree.Code.Files, requirements) && textfile.Exists(a.tree.Code.Files, project) {
		file, readList = project, pydeps.ReadProject
	}
	var listed []pydeps.Requirement
	if list, err := readList(file, read); err == nil {
		listed = list.Packages
	}
	var missing []string
	for _, needed := range []string{"httpx>=0.24", "annotated-types>=0.6", "typing-extensions>=4.5"} {
		name := pydeps.Name(needed)
		isListed := slices.ContainsFunc(listed, func(r pydeps.Requirement) bool { return r.Name() == name })
		isImported := slices.ContainsFunc(a.edits, func(edit textfile.Edit) bool {
			module := strings.ReplaceAll(name, "-", "_")
			return strings.HasSuffix(edit.Path, ".py") &&
				(strings.Contains(string(edit.After), "\nimport "+module) || strings.Contains(string(edit.After), "\nfrom "+module))
		})
		if isImported && !isListed {
			missing = append(missing, needed)
		}
	}
	if file == project && len(missing) > 0 {
		a.Notes = append(a.Notes, "The tools import packages that pyproject.toml does not list. Add them, as with:\n"+
			"  uv add '"+strings.Join(missing, "' '")+"'")
		return nil
	}
	return a.appendLines(file, missing)
}
