package superagi

import (
	"path"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ToolkitMissing = &lint.Rule{
	Name: "superagi-toolkit-missing", Severity: lint.Error, Fixable: true,
	Finds: "No `BaseToolkit` class in a root file other than `__init__.py`",
	Cost:  "SuperAGI registers nothing, and says nothing.",
	Fix:   "define a BaseToolkit class in a file of the repository's root",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
-class TidesToolkit:
+class TidesToolkit(BaseToolkit):`},
	Check: func(p *lint.Pass) {
		layout, tools := lint.Cached(p, readLayout), p.ToolsOf(&superagi.Framework)
		lacksBase := false
		for _, module := range layout.roots {
			for _, statement := range module.File.Body {
				if def, ok := statement.(*syntax.ClassDef); ok {
					lacksBase = checkToolkitBase(p, module.Scope().Definition(def).(*python.Class)) || lacksBase
				}
			}
		}
		if len(layout.toolkits) == 0 && len(tools) > 0 && !lacksBase && len(p.Code.Problems()) == 0 {
			p.Report(tools[0].Location, nil, "there is no BaseToolkit class to register %s", tools[0].Symbol)
		}
		for _, kit := range layout.toolkits {
			home, name := layout.homes[kit], kit.Def.Name
			// A sub-folder may be installed alone if it has its own requirements.txt, or if it is one of several.
			isOwnRoot := home == "." || p.Exists(path.Join(home, "requirements.txt")) && p.Manifest == nil ||
				slices.ContainsFunc(layout.toolkits, func(other *superagi.Toolkit) bool { return layout.homes[other] != home })
			if !slices.Contains(layout.exposed[kit.Class], home) {
				p.ReportNode(kit.Scope.Module, name, nil,
					"SuperAGI does not find %s, as it scans only the top level of files other than __init__.py", name.ID)
			} else if !isOwnRoot {
				p.ReportNode(kit.Scope.Module, name, nil,
					"%s is in the folder %s, and SuperAGI scans only the root of a repository", name.ID, home).
					DowngradeIf(p.Manifest == nil && !p.Exists("requirements.txt") && !p.Exists(".git"), lint.Warning)
			}
		}
	},
}

// checkToolkitBase reports a class that has a toolkit's methods but does not inherit BaseToolkit, and says if it did.
func checkToolkitBase(p *lint.Pass, class *python.Class) bool {
	if class.Body().OwnFunction("get_tools") == nil || superagi.Scans(class) || slices.Contains(class.Ancestry(), nil) ||
		slices.ContainsFunc(lint.Cached(p, readLayout).toolkits, func(kit *superagi.Toolkit) bool {
			return slices.Contains(kit.Classes, class) || class.Body().OwnFunction("get_env_keys") == nil
		}) {
		return false
	}
	def, module := class.Def, class.Scope.Module
	finding := p.ReportNode(module, def.Name, nil, "%s does not inherit BaseToolkit", def.Name.ID).
		WithAdvice("write class %s(BaseToolkit)", def.Name.ID)
	imports, ok := importing(class.Scope, def, "BaseToolkit")
	switch {
	case !ok || !canBeModel(p, class):
	case module.File.Text[def.Name.End] == ':':
		finding.WithFix(append(imports, pyedit.Insert(def.Name.End, "(BaseToolkit)"))...)
	case len(def.Bases) == 1 && astutil.DefinedName(class.Scope, def.Bases[0]) == "ABC":
		finding.WithFix(append(imports, pyedit.Insert(def.Bases[0].Range().Start, "BaseToolkit, "))...)
	}
	return true
}

// canBeModel reports whether a plain class works as a BaseToolkit, which is a pydantic model: it has all that one
// needs, keeps no state, and no other code uses it.
func canBeModel(p *lint.Pass, class *python.Class) bool {
	_, hasName := class.Lookup("name")
	_, hasDescription := class.Lookup("description")
	keepsState := func(method *python.Function) bool {
		return method.Def.Name.ID == "__init__" || len(p.Flow.Body(method).Stores) > 0
	}
	holdsObject := func(statement syntax.Stmt) bool {
		_, value := framework.Assignment(statement)
		_, isCall := value.(*syntax.Call)
		return isCall || value == nil && astutil.IsAnnotated(statement)
	}
	return hasName && hasDescription && class.Body().OwnFunction("get_env_keys") != nil &&
		len(class.Def.Decorators)+len(class.Def.Keywords) == 0 && !slices.ContainsFunc(class.Def.Body, holdsObject) &&
		!slices.ContainsFunc(astutil.Methods([]*python.Class{class}), keepsState) && len(p.UsesOf(class)) == 0
}
