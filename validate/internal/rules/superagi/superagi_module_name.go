package superagi

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var ModuleName = &lint.Rule{
	Name: "superagi-module-name", Severity: lint.Error,
	Finds: "A root file with a dot in its name, or named like one of Python's or the host's modules; a warning for a " +
		"name that other toolkits use too, such as `utils`",
	Cost: abortsRegistration,
	Fix:  "put the toolkit's name in front of the file's",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
-from calendar import spring_tides
+from tides_calendar import spring_tides`},
	Check: func(p *lint.Pass) {
		layout, warned := lint.Cached(p, readLayout), map[string]bool{}
		for _, module := range layout.roots {
			isInIt := func(t *lint.Tool) bool { return t.File == module.Path }
			if strings.Count(path.Base(module.Path), ".") > 1 && slices.ContainsFunc(p.Tools, isInIt) {
				p.Report(p.WholeLine(module.Path, 1), nil, "%s has a dot in its name", path.Base(module.Path)).
					WithCost(toolNotLoaded).WithAdvice("use an underscore")
			}
			for _, statement := range p.ImportsOf(module) {
				top := statement.Top()
				stem := path.Join(layout.rootFiles[module], strings.ReplaceAll(statement.Module, ".", "/"))
				sibling := cmp.Or(p.Module(stem+".py"), p.Module(stem+"/__init__.py"))
				if statement.Level > 1 || sibling == nil || sibling == module || statement.Optional {
					continue
				}
				from, _ := statement.Node.(*syntax.ImportFrom)
				shared := path.Join(layout.rootFiles[module], top)
				if p.IsPreinstalled(top) && from != nil && !p.Facts(sibling).Names().Lacks(from.Names[0].Name) {
					p.ReportNode(module, statement.Node, nil, "on the host, %s is a module of Python or of a package, not yours", top)
				} else if slices.Contains(commonModules, top) && !warned[shared] {
					warned[shared] = true
					p.ReportNode(module, statement.Node, nil,
						"all toolkits share one import path, and others have a module called %s too", top).
						Downgrade(lint.Warning).WithCost("The first of that name is imported for all of them.")
				}
			}
		}
		if len(layout.roots) > 0 && layout.rootFiles[layout.roots[0]] == "." && isBadRepositoryName(p.Code.Folder) {
			p.Report(p.WholeLine(layout.roots[0].Path, 1), nil,
				"SuperAGI cannot load tools from a repository named %s", path.Base(p.Code.Folder)).
				Downgrade(lint.Warning).DowngradeIf(p.Manifest != nil, lint.Info).WithCost(toolNotLoaded).
				WithAdvice("give the repository a name with no dot that no built-in toolkit has")
		}
	},
}

var commonModules = strings.Fields("utils util helpers helper config tool tools common constants models client api " +
	"settings")

// isBadRepositoryName recognises a folder that is named like a built-in toolkit, or has a dot in its name. With
// capitals or digits after the dot, it is more likely a temporary folder or an unpacked archive than a repository.
func isBadRepositoryName(folder string) bool {
	name := path.Base(folder)
	suffix := strings.TrimPrefix(path.Ext(name), ".")
	hasDot := suffix != "" && strings.Trim(suffix, "abcdefghijklmnopqrstuvwxyz_-") == "" && !strings.HasPrefix(name, "tmp")
	return hasDot || slices.Contains(superagi.BuiltinFolders, name) && path.Base(path.Dir(folder)) != "tools"
}
