package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"toolkit/internal/python/syntax"
)

// namespace is a folder imported without an __init__.py.
type namespace struct {
	folder string
	// outside is the name under which it was imported, if an installed package could have that name too.
	outside External
}

// importPath is a module's name as written in an import in some folder. Level counts its leading dots.
type importPath struct {
	folder string
	level  int
	dotted string
}

// importModule resolves an import written in m to a *Module, a namespace or an External.
func (m *Module) importModule(level int, dotted string) Value {
	// The files of a folder share the answer, except that none imports itself.
	found := cached(&m.project.sources, importPath{m.folder, level, dotted}, func() Value {
		return m.findModule(level, dotted, nil)
	})
	if found == Value(m) {
		return m.findModule(level, dotted, m)
	}
	return found
}

func (m *Module) findModule(level int, dotted string, except *Module) Value {
	relative := strings.ReplaceAll(dotted, ".", "/")
	if level > 0 {
		return m.project.importable(path.Join(m.folder, strings.Repeat("../", level-1), relative))
	}
	if top, _, _ := strings.Cut(dotted, "."); IsStandardModule(top) {
		// A file at the root, such as email.py, hides the standard module.
		shadow := m.project.Module(relative + ".py")
		if shadow != nil && shadow != except && top == dotted && !alwaysLoaded(top) {
			return shadow
		}
		return external(dotted)
	}
	// As in Python, a plain folder counts only when no real module has the name.
	var folder Value
	for _, root := range m.roots() {
		switch found := m.project.importable(path.Join(root, relative)).(type) {
		case *Module:
			if found != except {
				return found
			}
		case namespace:
			folder = cmp.Or[Value](folder, namespace{found.folder, external(dotted)})
		}
	}
	return cmp.Or[Value](folder, external(dotted))
}

// Source resolves the module in "from ... import name", or with no name in a plain import. The result is a *Module, an
// External, or a folder whose attributes are modules.
func (m *Module) Source(level int, dotted, name string) Value {
	source := m.importModule(level, dotted)
	if own := m.selfImported(source); own != nil && name != "" {
		if _, bound := own.Scope().Lookup(name); bound || own.attribute(name) != nil {
			return own
		}
	}
	return source
}

// importName resolves "from source import name".
func (m *Module) importName(source Value, name string) Value {
	// A package's __init__.py may import its own files by their full names.
	if dotted, ok := source.(External); ok && m.IsPackage() {
		file, _ := m.importModule(0, string(dotted)+"."+name).(*Module)
		if file != nil && file == m.project.importable(path.Join(m.folder, name)) {
			return file
		}
	}
	// A folder may be named like a library by chance, so the name must really be there.
	if own := m.selfImported(source); own != nil {
		if value := own.attribute(name); value != nil {
			return value
		}
	}
	return m.Scope().attribute(source, name)
}

// selfImported finds the file behind an External, for a tree that imports itself by its folder's name.
func (m *Module) selfImported(source Value) *Module {
	dotted, _ := source.(External)
	modules := cached(&m.project.mounted, dotted, func() []*Module { return m.project.modulesMountedAs(dotted) })
	for _, own := range modules {
		if own != m {
			return own
		}
	}
	return nil
}

// modulesMountedAs lists the files that have a dotted name if the tree is imported as one of its mounts.
func (p *Project) modulesMountedAs(dotted External) (modules []*Module) {
	if top, _, _ := strings.Cut(string(dotted), "."); dotted == "" || IsStandardModule(top) {
		return nil
	}
	parts := strings.Split(string(dotted), ".")
	for _, mount := range p.mounts {
		depth := strings.Count(mount, ".") + 1
		if depth > len(parts) {
			continue
		}
		if matched, _ := path.Match(mount, strings.Join(parts[:depth], ".")); matched {
			if own, ok := p.importable(path.Join(".", path.Join(parts[depth:]...))).(*Module); ok {
				modules = append(modules, own)
			}
		}
	}
	return modules
}

// alwaysLoaded names modules that Python has before it looks in the toolkit's folder.
func alwaysLoaded(name string) bool {
	return slices.Contains([]string{"os", "sys", "time", "io", "abc", "builtins", "typing", "enum"}, name)
}

// external treats typing_extensions as typing, and LlamaIndex's re-export of pydantic as pydantic.
func external(dotted string) External {
	if _, rest, ok := strings.Cut(dotted, ".bridge.pydantic"); ok && strings.HasPrefix(dotted, "llama_index.") {
		return External("pydantic" + rest)
	}
	if rest, ok := strings.CutPrefix(dotted, "typing_extensions"); ok {
		return External("typing" + rest)
	}
	return External(dotted)
}

// ImportRoots lists the folders in which the module's absolute imports are looked for, in order.
// The first is the one that holds its outermost package.
func (m *Module) ImportRoots() []string { return slices.Clone(m.roots()) }

func (m *Module) roots() []string {
	return cached(&m.project.importRoots, m.folder, func() []string { return m.project.rootsOf(m.folder) })
}

func (p *Project) rootsOf(folder string) []string {
	outermost := folder
	for outermost != "." && p.stat(path.Join(outermost, "__init__.py")) != nil {
		outermost = path.Dir(outermost)
	}
	// LlamaIndex's integrations are packages in a namespace, as llama_index/tools/requests is, and hide no library.
	if above := path.Dir(outermost); outermost != folder && path.Base(above) == "llama_index" {
		outermost = path.Dir(above)
	}
	roots := []string{outermost}
	for _, root := range []string{".", "src", folder} {
		if !slices.Contains(roots, root) && p.stat(root) != nil {
			roots = append(roots, root)
		}
	}
	// A repository may hold several programs, each of which runs from its own folder.
	for above := path.Dir(outermost); above != "."; above = path.Dir(above) {
		if !slices.Contains(roots, above) && p.stat(path.Join(above, "__init__.py")) == nil {
			roots = append(roots, above)
		}
	}
	return roots
}

// importable gives the *Module or namespace at a path without its ".py", or nil.
func (p *Project) importable(stem string) Value {
	return cached(&p.importables, stem, func() Value {
		for _, file := range []string{path.Join(stem, "__init__.py"), stem + ".py"} {
			if module := p.Module(file); module != nil {
				return module
			}
		}
		if info := p.stat(stem); info != nil && info.IsDir() {
			return namespace{folder: stem}
		}
		return nil
	})
}

// attribute looks in the folder, and takes any other name to be in an installed package of the same name.
func (n namespace) attribute(project *Project, name string) Value {
	found := project.importable(path.Join(n.folder, name))
	if n.outside == "" {
		return found
	}
	outside := n.outside + "." + External(name)
	switch inner := found.(type) {
	case namespace:
		return namespace{inner.folder, outside}
	case nil:
		return outside
	}
	return found
}

func (m *Module) attribute(name string) Value {
	value, _ := m.Scope().Lookup(name)
	if value == nil && m.IsPackage() {
		return m.project.importable(path.Join(m.folder, name))
	}
	return value
}

// All returns the names in __all__. Declared is false when there is none, and known is false
// when its items cannot be worked out.
func (m *Module) All() (names []string, declared, known bool) {
	if len(m.Scope().bindings["__all__"]) == 0 {
		return nil, false, false
	}
	value, _ := m.Scope().Lookup("__all__")
	names, known = Strings(value)
	return names, true, known
}

// starExport returns what "from m import *" binds to a name.
func (m *Module) starExport(name string) (Value, bool) {
	if m.inStarSearch || name == "__all__" {
		return nil, false
	}
	m.inStarSearch = true
	defer func() { m.inStarSearch = false }()
	names, _, known := m.All()
	if known && !slices.Contains(names, name) || !known && strings.HasPrefix(name, "_") {
		return nil, false
	}
	return m.Scope().Lookup(name)
}

// fromExternalStar traces an otherwise unbound name to the only outside module imported with *.
func (s *Scope) fromExternalStar(name string) (value Value) {
	for _, star := range s.stars {
		if module, ok := s.valueOf(star).(External); ok {
			if value != nil {
				return nil
			}
			value = module + "." + External(name)
		}
	}
	return value
}

// Imports lists the tree's modules that importing m loads directly, its own packages included.
func (m *Module) Imports() []*Module {
	if m.imports == nil {
		m.findImports()
	}
	return m.imports
}

// LoadsDirectly reports whether a module is among Imports.
func (m *Module) LoadsDirectly(other *Module) bool { return len(m.Imports()) > 0 && m.importSet[other] }

func (m *Module) findImports() {
	m.imports, m.importSet = []*Module{}, map[*Module]bool{}
	add := func(value Value) {
		if module, ok := value.(*Module); ok && module != m && !m.importSet[module] {
			m.importSet[module] = true
			m.imports = append(m.imports, module)
		}
	}
	for _, folder := range []string{m.folder, path.Dir(m.folder)} {
		if folder != "." {
			add(m.project.importable(folder))
		}
	}
	for _, statement := range m.ImportStatements() {
		if statement.Deferred || statement.inMainGuard {
			continue
		}
		source := m.importModule(statement.Level, statement.Module)
		add(source)
		if from, ok := statement.Node.(*syntax.ImportFrom); ok {
			own := m.selfImported(source)
			for _, alias := range from.Names {
				if own != nil && own.attribute(alias.Name) != nil {
					add(own)
				}
				add(m.importName(source, alias.Name))
			}
		}
	}
}

// LateImports lists the tree's modules that m may load after it is imported: in its functions, or as a script.
func (m *Module) LateImports() (modules []*Module) {
	add := func(level int, dotted string) {
		if module, ok := m.importModule(level, dotted).(*Module); ok && module != m {
			modules = append(modules, module)
		}
	}
	for _, statement := range m.ImportStatements() {
		if !statement.Deferred && !statement.inMainGuard {
			continue
		}
		add(statement.Level, statement.Module)
		if from, ok := statement.Node.(*syntax.ImportFrom); ok {
			for _, alias := range from.Names {
				add(from.Level, strings.TrimPrefix(from.Module+"."+alias.Name, "."))
			}
		}
	}
	return modules
}

// LoadedBy lists the modules and every module that importing them loads, nearest first.
func LoadedBy(modules ...*Module) []*Module { return Closure(modules, (*Module).Imports) }

// Closure lists the modules and all that next leads to from them, breadth first.
func Closure(modules []*Module, next func(*Module) []*Module) (reached []*Module) {
	seen := map[*Module]bool{}
	for queue := slices.Clone(modules); len(queue) > 0; queue = queue[1:] {
		if module := queue[0]; !seen[module] {
			seen[module] = true
			reached = append(reached, module)
			queue = append(queue, next(module)...)
		}
	}
	return reached
}
