// Package scaffold makes new toolkits and adds tools to them. It never overwrites a file.
package scaffold

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"toolkit/internal/base/markdown"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/framework/catalog"
	"toolkit/templates"
)

// Frameworks lists the frameworks that have templates, starting with the default.
func Frameworks() []string { return catalog.Names() }

func render(name string, data any) ([]byte, error) {
	content, err := templates.Files.ReadFile(name)
	if err != nil || path.Ext(name) != ".tmpl" {
		return content, err
	}
	functions := template.FuncMap{"yaml": yamledit.Scalar, "markdown": markdown.Text, "quoted": quoted}
	parsed, err := template.New(name).Delims("[[", "]]").Funcs(functions).ParseFS(templates.Files, "common/parts/*.tmpl")
	if err == nil {
		parsed, err = parsed.Parse(string(content))
	}
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, data)
	return out.Bytes(), err
}

// quoted writes one line of text as a string that is the same in Python and in TOML.
func quoted(text string) string {
	isBlank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strconv.Quote(strings.Join(strings.FieldsFunc(text, isBlank), " "))
}

// renderFolders gives each file of the folders, by its path in the toolkit.
func renderFolders(folders []string, paths *strings.Replacer, data any) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, folder := range folders {
		err := fs.WalkDir(templates.Files, folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[paths.Replace(strings.TrimSuffix(strings.TrimPrefix(name, folder+"/"), ".tmpl"))], err = render(name, data)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// create writes a file that does not exist yet, whole or not at all.
func create(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(name)
	}
	return err
}
