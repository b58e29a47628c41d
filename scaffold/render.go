// Package scaffold makes new toolkits and adds tools to them. It never overwrites a file.
package scaffold

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"toolkit/internal/fault"
	"toolkit/internal/yamledit"
	"toolkit/templates"
)

const defaultFramework = "python"

// Frameworks lists the frameworks that have templates.
func Frameworks() (names []string) {
	folders, _ := fs.ReadDir(templates.Files, ".")
	for _, folder := range folders {
		if folder.Name() != "common" {
			names = append(names, folder.Name())
		}
	}
	return names
}

func checkFramework(name string) error {
	if !slices.Contains(Frameworks(), name) {
		return fault.New(fault.Usage, "there is no template for the framework %q\nThis version has: %s.", name, strings.Join(Frameworks(), ", "))
	}
	return nil
}

func render(name string, data any) ([]byte, error) {
	content, err := templates.Files.ReadFile(name)
	if err != nil || path.Ext(name) != ".tmpl" {
		return content, err
	}
	functions := template.FuncMap{"yaml": yamledit.Scalar, "markdown": markdownText}
	parsed, err := template.New(name).Delims("[[", "]]").Funcs(functions).Parse(string(content))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, data)
	return out.Bytes(), err
}

func markdownText(text string) string {
	var out strings.Builder
	for i, r := range strings.Join(strings.Fields(text), " ") {
		if strings.ContainsRune("\\`*_[]<>#|~&", r) || i == 0 && strings.ContainsRune("-+", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// renderFolders gives each file of the folders, by its path in the toolkit.
func renderFolders(folders []string, data any) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, folder := range folders {
		err := fs.WalkDir(templates.Files, folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[strings.TrimSuffix(strings.TrimPrefix(name, folder+"/"), ".tmpl")], err = render(name, data)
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
