package export

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"toolkit/discover"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
	"toolkit/validate"
)

// These are for SuperAGI's template, which has a class for the toolkit and imports the author's code in each call.

func (p *plan) Class() string { return camelCase(p.Package, "exported") + "Tools" }
func (p *plan) Name() string  { return cmp.Or(p.tree.Name, p.Package) }

func (p *plan) Description() string {
	return cmp.Or(cmp.Or(p.tree.Manifest, &spec.Manifest{}).Description, "Tools for AI agents.")
}

func (p *plan) FolderPaths() (paths []any) {
	for _, f := range p.Folders() {
		paths = append(paths, f.Path)
	}
	return paths
}

// OwnModules lists the top-level names by which the toolkit's files may be imported.
func (p *plan) OwnModules() (names []any) {
	var tops []string
	for _, m := range p.ownModules() {
		tops = append(tops, topOf(moduleName(m)))
	}
	for _, top := range slices.Compact(slices.Sorted(slices.Values(tops))) {
		names = append(names, top)
	}
	return names
}

// Lookups is the dict of each key's value.
func (p *plan) Lookups() (lookups spec.Object) {
	for _, key := range p.tree.Config {
		lookup := flat(callOf("tool.get_tool_config", key.Name))
		if key.Default != nil {
			lookup += " or " + python.Quote(*key.Default)
		}
		lookups = append(lookups, spec.Member{Key: key.Name, Value: code(lookup)})
	}
	return lookups
}

// Keys lists the fields of the toolkit's settings form.
func (p *plan) Keys() (keys []any) {
	for _, key := range p.tree.Config {
		keys = append(keys, callOf("ToolConfiguration").with("key", key.Name).
			with("key_type", code("ToolConfigKeyType.STRING")).
			with("is_required", framework.NeedsValue(key)).with("is_secret", key.Secret))
	}
	return keys
}

// hostWarnings tells of what would go wrong in the author's own files, if SuperAGI is to run them.
func (e *Export) hostWarnings() (warnings []string, err error) {
	if !e.plan.isScanned() || e.Folder != e.root {
		return nil, nil
	}
	added := fstest.MapFS{}
	for _, file := range e.Files {
		added[relative(e.root, file.Path)] = &fstest.MapFile{Data: []byte(unstamped(file.text))}
	}
	atStart, err := e.lintWith(added, "superagi", "dependency-conflict")
	if err != nil {
		return nil, err
	}
	// The rules follow only the imports that SuperAGI makes as it starts, and a call makes more.
	main := added[e.plan.mainFile()]
	for _, m := range e.plan.Modules {
		if name := strings.ReplaceAll(strings.TrimSuffix(m.source.Path, ".py"), "/", "."); isModuleName(name) {
			main.Data = fmt.Appendf(main.Data, "import %s\n", strings.TrimSuffix(name, ".__init__"))
		}
	}
	inCall, err := e.lintWith(added, "superagi-pydantic", "superagi-python-version")
	if err != nil {
		return nil, err
	}
	for _, f := range slices.Concat(atStart, inCall) {
		if f.Severity == validate.Info || added[f.File] != nil {
			continue
		}
		// The rules' own advice is for code that is written for SuperAGI.
		advice := f.Fix
		if strings.Contains(advice, "_execute") {
			advice = "move the file into a package, where only a call imports it"
		}
		cost := f.Cost + " "
		if !slices.ContainsFunc(atStart, func(other validate.Finding) bool { return other.File == f.File }) {
			cost = "A call fails in SuperAGI. "
		}
		warning := fmt.Sprintf("%s:%d: %s\n%sTo fix it, %s.", f.File, f.Line, f.Message, cost, advice)
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	if _, err := fs.Stat(e.plan.tree.Code.Files, pydeps.RequirementsFile); err != nil && e.packages() != "" {
		warnings = append(warnings, "SuperAGI installs only requirements.txt, so list the packages of pyproject.toml there")
	}
	return warnings, nil
}

// lintWith checks the toolkit as it would be with some more files.
func (e *Export) lintWith(added fstest.MapFS, rules ...string) ([]validate.Finding, error) {
	tree, err := discover.Load(yamledit.Overlay(e.plan.tree.Code.Files, added))
	if err != nil {
		return nil, err
	}
	report, err := validate.Lint(tree, validate.Options{Select: rules, Unsilenced: true})
	if err != nil {
		return nil, err
	}
	return report.Findings, nil
}
