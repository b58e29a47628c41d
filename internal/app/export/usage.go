package export

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/app/workspace"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/textfile"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
)

// Usage says what to install, and how an agent gets the tools.
func (e *Export) Usage() string {
	p := e.plan
	if p.isScanned() {
		return e.usageInSuperAGI()
	}
	var text strings.Builder
	if packages := e.packages(); packages != "" {
		fmt.Fprintf(&text, "Install:\n  pip install %s\n", packages)
	}
	var keys []string
	for _, key := range p.tree.Config {
		if framework.NeedsValue(key) {
			keys = append(keys, key.Name)
		}
	}
	if keys != nil {
		fmt.Fprintf(&text, "Set in the environment:\n  %s\n", strings.Join(keys, ", "))
	}
	if p.ListsTools {
		file := workspace.Relative(filepath.Join(e.Folder, p.mainFile()))
		return text.String() + "Start the server:\n  python " + shell.Quote(file) + "\n"
	}
	home, name := e.root, strings.ReplaceAll(relative(e.root, e.Folder), "/", ".")
	if !isModuleName(name) {
		home, name = filepath.Dir(e.Folder), filepath.Base(e.Folder)
	}
	imported := cmp.Or(p.imported, "TOOLS")
	statement := fmt.Sprintf("from %s.tools import %s", name, imported)
	if strings.Contains(filepath.Base(e.Folder), ".") {
		return text.String() + "Python cannot import a folder with a dot in its name, so rename it.\n"
	} else if !isModuleName(name) {
		statement = fmt.Sprintf("%s = importlib.import_module(%s).%[1]s", imported, python.Quote(name+".tools"))
	}
	place := workspace.Relative(home)
	if place == "." {
		place = "this folder"
	}
	fmt.Fprintf(&text, "In a script in %s, or with %[1]s on PYTHONPATH:\n  %s\n  %s\n", place, statement, p.usage)
	return text.String()
}

// packages gives pip's arguments for the framework and for the toolkit's own needs.
func (e *Export) packages() string {
	var arguments []string
	if e.plan.requirement != "" {
		arguments = []string{shell.Quote(e.plan.requirement)}
	}
	files := e.plan.tree.Code.Files
	list, _ := textfile.Read(files, pydeps.RequirementsFile)
	isPackage := func(line string) bool { return strings.TrimSpace(line) != "" && strings.TrimSpace(line)[0] != '#' }
	if slices.ContainsFunc(textfile.Lines(list), isPackage) {
		arguments = append(arguments, "-r", shell.Quote(workspace.Relative(filepath.Join(e.root, pydeps.RequirementsFile))))
	} else if project, _ := textfile.Read(files, pydeps.ProjectFile); strings.Contains(project, "dependencies") {
		arguments = append(arguments, "-e", shell.Quote(workspace.Relative(e.root)))
	}
	return strings.Join(arguments, " ")
}

func (e *Export) usageInSuperAGI() string {
	if e.Folder != e.root {
		return "SuperAGI runs only the files at the top of a repository. For it to find these, export without --out, or\n" +
			"export to the top of the repository that holds the toolkit.\n"
	}
	return "Push the toolkit to the branch main of a public GitHub repository, add its URL under Toolkits in SuperAGI,\n" +
		"and restart. Or commit it, and run: toolkit install . --into SUPERAGI_CHECKOUT\n"
}

// Command is the one that writes an export. The folder may be "".
func Command(frameworkName, folder string) string {
	if folder == "" {
		return "toolkit export " + frameworkName
	}
	return "toolkit export " + frameworkName + " --out " + shell.Quote(folder)
}
