package export

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/templates"
)

// page is what a template is given.
type page struct {
	*plan
	// used holds the names in the file, for which the imports are written.
	used map[string]bool
}

// mainFile is the one with the wrappers.
func (p *plan) mainFile() string {
	switch {
	case p.isScanned():
		return p.Stem + "_superagi_toolkit.py"
	case p.ListsTools:
		return "server.py"
	}
	return "tools.py"
}

// render gives the text of each file, by its path in the export's folder.
func (p *plan) render() (map[string]string, error) {
	helpers, folder := []string{"common/export/_bridge.py"}, "."
	if p.isScanned() {
		helpers, folder = append(helpers, "superagi/export/_settings.py"), p.Stem+"_superagi"
	}
	files := map[string]string{path.Join(folder, "__init__.py"): `"""The toolkit, for ` + p.Title + `."""` + "\n"}
	for _, helper := range helpers {
		text, err := templates.Files.ReadFile(helper)
		if err != nil {
			return nil, err
		}
		files[path.Join(folder, path.Base(helper))] = string(text)
	}
	var err error
	files[p.mainFile()], err = p.renderWrappers()
	return files, err
}

func (p *plan) renderWrappers() (string, error) {
	parsed, err := template.New("export.py.tmpl").Delims("[[", "]]").Funcs(template.FuncMap{
		"assign": layOut, "text": python.Quote, "code": func(text string) code { return code(text) },
		"invoke": func(depth int, callee string, arguments ...any) string {
			return layOut(depth, "", callOf(callee, arguments...), "")
		},
	}).ParseFS(templates.Files, "common/export/parts.tmpl", p.Framework.Name+"/export.py.tmpl")
	if err != nil {
		return "", err
	}
	data := page{p, map[string]bool{}}
	var draft, text strings.Builder
	if err := parsed.Execute(&draft, data); err != nil {
		return "", err
	}
	file, syntaxErr := syntax.Parse([]byte(draft.String()))
	if syntaxErr != nil {
		return "", fmt.Errorf("the wrappers for %s would not be valid Python: %w", p.Title, syntaxErr)
	}
	syntax.WalkAll(file.Body, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Name); ok {
			data.used[name.ID] = true
		}
		return true
	})
	err = parsed.Execute(&text, data)
	// A part that is left out leaves its blank lines.
	return regexp.MustCompile(`\n{4,}`).ReplaceAllString(text.String(), "\n\n\n"), err
}

func (p page) Uses(name string) bool { return p.used[name] }

func (p page) usedOf(names string) []string {
	return slices.DeleteFunc(strings.Fields(names), func(name string) bool { return !p.used[name] })
}

func (p page) importFrom(module, names string) (lines []string) {
	if used := p.usedOf(names); len(used) > 0 {
		return []string{"from " + module + " import " + strings.Join(used, ", ")}
	}
	return nil
}

func (p page) StandardImports() string {
	var lines []string
	if p.models.isRecursive {
		lines = []string{"from __future__ import annotations\n"}
	}
	for _, module := range p.usedOf("datetime json os sys uuid") {
		lines = append(lines, "import "+module)
	}
	return strings.Join(slices.Concat(lines, p.importFrom("collections.abc", "Mapping"), p.importFrom("pathlib", "Path"),
		p.importFrom("typing", "Annotated Any Literal")), "\n")
}

func (p page) PydanticImport() string {
	return strings.Join(p.importFrom("pydantic", "BaseModel Field TypeAdapter WrapValidator model_validator"), "")
}

func (p *plan) HasStandIns() bool { return p.models.hasStandIns }

// Instances makes one of each tool's class.
func (p *plan) Instances() (tools []any) {
	for _, w := range p.Tools {
		tools = append(tools, code(w.Class+"()"))
	}
	return tools
}

// Variables names each tool's object.
func (p *plan) Variables() (tools []any) {
	for _, w := range p.Tools {
		tools = append(tools, code(w.Variable))
	}
	return tools
}
