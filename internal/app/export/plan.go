package export

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
	"toolkit/spec"
)

// plan is an export before it is text. The templates read its exported fields.
type plan struct {
	target
	tree *discover.Tree
	// Package is the toolkit's name as an identifier, and Stem starts the names of files.
	Package, Stem string
	Tools         []*wrapper
	Modules       []*module
	// toRoot leads from the folder of the wrappers to the toolkit's.
	toRoot  string
	skipped []Skip
	losses  losses
	names   namespace
	models  models
}

// module is one of the author's, as the wrappers import it.
type module struct {
	Name, Alias string
	source      *python.Module
}

// wrapper is one tool in the framework's form.
type wrapper struct {
	source framework.Tool
	Module *module
	// Name and Description are what a model is sent.
	Name, Description, Effect string
	// Class, Variable and Handler are names for its Python definitions.
	Class, Variable, Handler string
	// Function is the expression for the author's function.
	Function any
	Schema   spec.Object
	// Models holds the definitions of Input and the classes in it, for a framework that takes no JSON Schema.
	Models, Input string
	// Parameters and Arguments are a signature, and the dict that passes it on.
	Parameters string
	Arguments  any
	// asText names the parameters that a model must send as JSON text.
	asText []any
}

func (w *wrapper) IsReadOnly() string    { return flat(w.Effect == spec.EffectRead) }
func (w *wrapper) IsDestructive() string { return flat(w.Effect == spec.EffectDestructive) }

// Required names the parameters that have no default.
func (w *wrapper) Required() (names []any) {
	for _, param := range w.source.Params {
		if param.Required {
			names = append(names, param.Name)
		}
	}
	return names
}

// Skip is a tool that has no wrapper.
type Skip struct {
	Tool   *spec.Tool
	Reason string
}

func newPlan(tree *discover.Tree, t target, toRoot string, tools []framework.Tool) *plan {
	p := &plan{
		target: t, tree: tree, Package: packageOf(tree.Name), Stem: stemOf(tree), toRoot: toRoot,
		names: namespaceOf(ownNames),
	}
	p.models = models{plan: p, known: map[string]string{}}
	for _, tool := range tools {
		if reason := p.obstacle(tool); reason != "" {
			p.skipped = append(p.skipped, Skip{tool.Tool, reason})
		} else {
			p.Tools = append(p.Tools, p.wrap(tool))
		}
	}
	slices.SortFunc(p.Modules, func(a, b *module) int { return strings.Compare(a.Name, b.Name) })
	return p
}

func (p *plan) wrap(tool framework.Tool) *wrapper {
	w := &wrapper{
		source: tool, Module: p.importOf(homeOf(tool)), Name: nameOf(tool), Description: tool.Description,
		Effect: tool.Effect, Schema: tool.InputSchema,
	}
	variable := snakeCase(w.Name, "tool")
	if p.names[variable] {
		variable += "_tool"
	}
	w.Variable = p.names.claim(variable)
	w.Class = p.names.claim(camelCase(w.Name, "tool") + "Tool")
	w.Handler = p.names.claim("_call_" + w.Variable)
	p.names[w.Handler+"_async"] = true
	w.Function = functionOf(tool, w.Module.Alias)
	p.noteGeneralLosses(w)
	if p.describe != nil {
		p.describe(p, w)
	}
	return w
}

func nameOf(tool framework.Tool) string { return cmp.Or(tool.ModelName, tool.Name) }

// homeOf gives the module that has a tool's function, or its class.
func homeOf(tool framework.Tool) *python.Module {
	if tool.Owner != nil {
		return tool.Owner.Scope.Module
	}
	return tool.Entry.Scope.Module
}

func functionOf(tool framework.Tool, alias string) any {
	name := tool.Entry.Def.Name.ID
	var function any = code(alias + "." + name)
	if tool.Owner != nil {
		method := callOf("_bridge.instance", code(alias+"."+tool.Owner.Def.Name.ID), tool.Init)
		method.closing += "." + name
		function = method
	}
	if tool.Decorator != nil && catalog.Of(tool.Tool).Hosted {
		return callOf("_bridge.function_of", function)
	}
	return function
}

func moduleName(m *python.Module) string {
	inside := strings.TrimPrefix(m.Path, m.ImportRoots()[0]+"/")
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(inside, ".py"), "/__init__"), "/", ".")
}

func topOf(dotted string) string {
	top, _, _ := strings.Cut(dotted, ".")
	return top
}

func (p *plan) importOf(source *python.Module) *module {
	if i := slices.IndexFunc(p.Modules, func(m *module) bool { return m.source == source }); i >= 0 {
		return p.Modules[i]
	}
	name := moduleName(source)
	alias := p.names.claim("_" + snakeCase(name[strings.LastIndexByte(name, '.')+1:], "module"))
	p.Modules = append(p.Modules, &module{name, alias, source})
	return p.Modules[len(p.Modules)-1]
}

// ownModules are the toolkit's files that the tools import, at once or in a function.
func (p *plan) ownModules() []*python.Module {
	var starts []*python.Module
	for _, m := range p.Modules {
		starts = append(starts, m.source)
	}
	return python.Closure(starts,
		func(m *python.Module) []*python.Module { return slices.Concat(m.Imports(), m.LateImports()) })
}

// folder is one that goes on sys.path.
type folder struct {
	Path    string
	IsFirst bool
}

// Folders lists where the author's imports are found. As in a run, only a tool's own root comes before the libraries.
func (p *plan) Folders() (folders []folder) {
	add := func(root string, isFirst bool) {
		f := folder{path.Join(p.toRoot, root), isFirst}
		if !slices.ContainsFunc(folders, func(other folder) bool { return other.Path == f.Path }) {
			folders = append(folders, f)
		}
	}
	for _, m := range p.Modules {
		add(m.source.ImportRoots()[0], true)
	}
	for _, m := range p.ownModules() {
		for _, root := range m.ImportRoots() {
			if p.importsFrom(m, root) {
				add(root, false)
			}
		}
	}
	return folders
}

// importsFrom reports whether a module imports something that is in a folder.
func (p *plan) importsFrom(m *python.Module, root string) bool {
	return slices.ContainsFunc(m.ImportStatements(), func(statement python.ImportStatement) bool {
		stem := path.Join(root, statement.Top())
		return statement.Level == 0 && slices.ContainsFunc(slices.Concat(m.Imports(), m.LateImports()),
			func(other *python.Module) bool {
				return other.Path == stem+".py" || strings.HasPrefix(other.Path, stem+"/")
			})
	})
}

// ExpectedErrors also has the ways to report a failure of the frameworks that the tools were written for.
func (p *plan) ExpectedErrors() (names []any) {
	var all []string
	if p.tree.Manifest != nil {
		all = slices.Clone(p.tree.Manifest.ExpectedErrors)
	}
	intended := map[string]string{
		"mcp": "ToolError", "langchain": "ToolException", "pydantic-ai": "ModelRetry ToolFailed",
		"agentica": "ToolCallException",
	}
	for _, w := range p.Tools {
		all = append(all, strings.Fields(intended[w.source.Framework])...)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(all))) {
		names = append(names, name)
	}
	return names
}

// Defaults has the manifest's default for each key that has one.
func (p *plan) Defaults() (defaults spec.Object) {
	for _, key := range p.tree.Config {
		if key.Default != nil {
			defaults = append(defaults, spec.Member{Key: key.Name, Value: *key.Default})
		}
	}
	return defaults
}

func (p *plan) HasEffects() bool {
	return slices.ContainsFunc(p.Tools, func(w *wrapper) bool { return w.Effect != "" })
}
