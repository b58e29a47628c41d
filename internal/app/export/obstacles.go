package export

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// obstacle says why a tool cannot have a wrapper, or is "".
func (p *plan) obstacle(tool framework.Tool) string {
	if reason := obstacleToCall(tool); reason != "" {
		return reason
	}
	for _, w := range p.Tools {
		if p.sentName(w.Name) == p.sentName(nameOf(tool)) {
			return fmt.Sprintf("%s:%d has a tool of the same name; rename one", w.source.File, w.source.Line)
		}
	}
	for _, param := range tool.Params {
		if slices.Contains(p.refused, param.Name) {
			return fmt.Sprintf("%s cannot pass a parameter called %s; rename it", p.Title, param.Name)
		}
	}
	switch name := nameOf(tool); {
	case p.sentName(name) == "", p.isScanned() && p.sentName(name) == "finish",
		p.Framework.Name == "smolagents" && (name == "final_answer" || strings.Contains(name, ".") || !isModuleName(name)):
		return fmt.Sprintf("%s cannot have a tool of this name; rename it", p.Title)
	}
	return p.obstacleToImport(homeOf(tool))
}

// sentName is the same for two names that the framework cannot tell apart.
func (p *plan) sentName(name string) string {
	for _, change := range []func(string) string{p.CleanName, p.MatchName} {
		if change != nil {
			name = change(name)
		}
	}
	return name
}

// obstacleToCall says why a tool's function cannot be called as a plain one, or is "".
func obstacleToCall(tool framework.Tool) string {
	own := catalog.Of(tool.Tool)
	const advice = "; move its work to a plain function, and list that under tools: in toolkit.yaml"
	isRenamed := func(field hints.Field) bool { return field.Aliased != "" }
	switch {
	case tool.Entry == nil || tool.Dispatched || tool.Object != nil || tool.Input == nil || !tool.Input.OfFunction,
		slices.ContainsFunc(tool.Input.Fields, isRenamed):
		return "it is written for " + own.Title + " in a form that has no plain function" + advice
	case len(tool.Injected) > 0:
		return own.Title + " fills in its " + strings.Join(tool.Injected, " and ") + advice
	case tool.Owner == nil && !tool.Entry.TopLevel(), tool.Owner != nil && tool.Owner.Scope.Owner() != nil:
		return "it is defined inside a function or a class, from which it cannot be imported" + advice
	case tool.Owner != nil && tool.Recipe.Get("instantiation") != nil, hasObjects(tool):
		return "its class is constructed with more than plain values under init:" + advice
	case slices.Contains(tool.Unresolved, "name"):
		return "its name is computed; write it out"
	case tool.Condition != "":
		return "it is offered only if " + tool.Condition + ", and an export would always offer it" + advice
	}
	return ""
}

// hasObjects reports whether a run would make an object of one of the constructor's arguments.
func hasObjects(tool framework.Tool) bool {
	if tool.Owner == nil {
		return false
	}
	var fields []hints.Field
	found, _ := tool.Owner.Lookup("__init__")
	if constructor, ok := found.(*python.Function); ok {
		fields = framework.Signature(&hints.Reader{}, constructor, true, "").Fields
	}
	return slices.ContainsFunc(tool.Init, func(argument spec.Member) bool {
		mapping, isMapping := argument.Value.(spec.Object)
		return isMapping && (mapping.Get("use") != nil || !slices.ContainsFunc(fields, func(field hints.Field) bool {
			members, _ := field.Type.Members()
			return field.Name == argument.Key && (members[0].Kind == hints.Mapping || members[0].Kind == hints.Any)
		}))
	})
}

func (p *plan) obstacleToImport(home *python.Module) string {
	name, root := moduleName(home), home.ImportRoots()[0]
	top := topOf(name)
	isLibrary := func(module string) bool { return topOf(module) == top }
	isRelative := func(statement python.ImportStatement) bool {
		return statement.Level > strings.Count(strings.TrimPrefix(home.Path, root+"/"), "/")
	}
	switch {
	case !isModuleName(name) || top == "__main__" || top == "__init__":
		return fmt.Sprintf("an import statement cannot name %s; rename it", home.Path)
	case python.IsStandardModule(top) || top == "pydantic" || slices.ContainsFunc(p.Host.Modules, isLibrary):
		return fmt.Sprintf("%s would hide the library %s; rename it", home.Path, top)
	case slices.ContainsFunc(home.ImportStatements(), isRelative):
		return fmt.Sprintf("%s has a relative import, and is in no package within the toolkit; move it into one", home.Path)
	}
	for _, other := range p.Modules {
		if topOf(other.Name) == top && other.source.ImportRoots()[0] != root {
			return fmt.Sprintf("%s and %s are both imported as %s; rename one, or put an __init__.py beside it",
				home.Path, other.source.Path, top)
		}
	}
	return ""
}
