package unsupported

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// finder holds the state of one Find.
type finder struct {
	source *framework.Source
	// imported lists the libraries whose names the tree imports, even from a package of its own.
	imported []*Library
	imports  map[*python.Module][]libraryImport
	uses     []Use
}

// libraryImport is a name that a module imports from a library.
type libraryImport struct {
	*Library
	dotted string
}

// isForAgents is false for the import of a model client or a store, which code for any framework may use.
func (i libraryImport) isForAgents() bool {
	_, inner, _ := strings.Cut(strings.ToLower(i.dotted), ".")
	return inner == "" || words.ContainsAny(inner, "agent", "assistant", "team", "tool", "context")
}

func (f *finder) add(library *Library, site *framework.Site, what string, function *python.Function) {
	f.uses = append(f.uses, Use{Library: library, Location: site.Location(), What: what, Function: function})
}

func (f *finder) findImports(module *python.Module) {
	for _, statement := range module.ImportStatements() {
		if statement.Level > 0 || !packages()[statement.Top()] {
			continue
		}
		for _, dotted := range importedNames(statement) {
			library := libraryOf(dotted)
			if library == nil {
				continue
			}
			if !slices.Contains(f.imported, library) {
				f.imported = append(f.imported, library)
			}
			if !isOwn(module, statement) || library.isAtHand(module) {
				f.imports[module] = append(f.imports[module], libraryImport{library, dotted})
				at := framework.Locate(module, statement.Node.Range())
				f.uses = append(f.uses, Use{Library: library, Location: at, What: "imports " + statement.Module, IsHint: true})
			}
		}
	}
}

// packages holds the first part of each library's Modules.
var packages = sync.OnceValue(func() map[string]bool {
	tops := map[string]bool{}
	for _, library := range libraries {
		for _, module := range library.Modules {
			top, _, _ := strings.Cut(module, ".")
			tops[top] = true
		}
	}
	return tops
})

func importedNames(statement python.ImportStatement) (names []string) {
	from, isFrom := statement.Node.(*syntax.ImportFrom)
	if !isFrom {
		return []string{statement.Module}
	}
	for _, alias := range from.Names {
		names = append(names, from.Module+"."+alias.Name)
	}
	return names
}

// isOwn reports whether an import is of the tree's own code. A folder that is only named like a library, as one of
// examples often is, does not hide it.
func isOwn(module *python.Module, statement python.ImportStatement) bool {
	file, _ := module.Imported(statement)
	if from, isFrom := statement.Node.(*syntax.ImportFrom); isFrom && file == nil {
		statement.Module += "." + from.Names[0].Name
		file, _ = module.Imported(statement)
	}
	return file != nil
}

// isAtHand reports whether a package of the tree's is the library itself, and not only named like it.
func (l *Library) isAtHand(module *python.Module) bool {
	return slices.ContainsFunc(l.Makers, func(maker python.External) bool {
		_, isInTree := module.Source(0, strings.TrimSuffix(string(maker), "."+lastName(maker)), "").(*python.Module)
		return isInTree
	})
}

// maker returns the library whose decorator, function or class a value is, or nil.
func (f *finder) maker(value python.Value) *Library {
	dotted, _ := value.(python.External)
	for _, library := range f.imported {
		hasName := func(maker python.External) bool { return lastName(maker) == lastName(dotted) }
		if python.Is(value, library.Makers...) ||
			libraryOf(string(dotted)) == library && slices.ContainsFunc(library.Makers, hasName) {
			return library
		}
	}
	return nil
}

func lastName(dotted python.External) string {
	return string(dotted[strings.LastIndexByte(string(dotted), '.')+1:])
}

// applied returns the library that makes a tool of what an expression is applied to, or nil.
func (f *finder) applied(site *framework.Site, expr syntax.Expr) *Library {
	if library := f.maker(site.Scope().Eval(expr)); library != nil {
		return library
	}
	method, isMethod := expr.(*syntax.Attribute)
	if !isMethod {
		return nil
	}
	switch method.Attr {
	case "from_callable":
		return f.maker(site.Scope().Eval(method.Value))
	case "tool":
		return libraryOf(string(rootOf(site.Scope(), method.Value)))
	}
	for _, imported := range f.imports[site.Module] {
		if slices.Contains(imported.Methods, method.Attr) {
			return imported.Library
		}
	}
	return nil
}

// rootOf is framework.ImportedRoot, and also follows a variable that each branch of an if assigns.
func rootOf(scope *python.Scope, expr syntax.Expr) python.External {
	root := framework.ImportedRoot(scope.Eval(expr))
	if attribute, ok := expr.(*syntax.Attribute); ok && root == "" {
		return rootOf(scope, attribute.Value)
	}
	if name, ok := expr.(*syntax.Name); ok && root == "" {
		for _, candidate := range scope.Candidates(name) {
			root = cmp.Or(root, framework.ImportedRoot(candidate))
		}
	}
	return root
}

func (f *finder) findDecorated() {
	for _, def := range slices.Concat(f.source.DecoratedFunctions(), f.source.DecoratedClasses()) {
		function, _ := def.Definition().(*python.Function)
		for _, decorator := range decoratorsOf(def) {
			expr := framework.Uncalled(decorator)
			if library := f.applied(def, expr); library != nil {
				f.add(library, def.Beside(decorator), "@"+def.Text(expr), function)
			}
		}
	}
}

// findClasses finds the classes that derive from a library's base class, or from one of its own tools.
func (f *finder) findClasses() {
	for _, site := range f.source.DerivedClasses() {
		class := site.Definition().(*python.Class)
		for _, ancestor := range class.Ancestry()[1:] {
			library := f.maker(ancestor)
			if dotted, _ := ancestor.(python.External); strings.Contains(string(dotted), ".tools.") {
				library = libraryOf(string(dotted))
			}
			if library != nil {
				f.add(library, site.Beside(class.Def.Name), "class "+class.Def.Name.ID, nil)
				break
			}
		}
	}
}

// findCalls finds the calls that make a tool, as in FunctionTool(f).
func (f *finder) findCalls() {
	names := []string{"from_callable"}
	for _, library := range f.imported {
		names = append(names, library.Methods...)
		for _, maker := range library.Makers {
			names = append(names, lastName(maker))
		}
	}
	// The result of a call such as tool(name="x") is given the function, by another call or as a decorator.
	outer := map[syntax.Expr]*syntax.Call{}
	for _, site := range f.source.CallsNamed("") {
		call := site.Node.(*syntax.Call)
		outer[call.Func] = call
	}
	for _, def := range slices.Concat(f.source.DecoratedFunctions(), f.source.DecoratedClasses()) {
		for _, decorator := range decoratorsOf(def) {
			outer[decorator] = nil
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		for _, site := range f.source.CallsSpelled(name) {
			call := site.Node.(*syntax.Call)
			given, isChained := outer[call]
			if library := f.applied(site, call.Func); library != nil && (given != nil || !isChained) {
				f.add(library, site, site.Text(call.Func)+"(...)", functionIn(site.Scope(), cmp.Or(given, call)))
			}
		}
	}
}

func decoratorsOf(def *framework.Site) []syntax.Expr {
	if class, isClass := def.Node.(*syntax.ClassDef); isClass {
		return class.Decorators
	}
	return def.Node.(*syntax.FunctionDef).Decorators
}

// functionIn returns the first function among a call's arguments, or nil.
func functionIn(scope *python.Scope, call *syntax.Call) *python.Function {
	arguments := slices.Clone(call.Args)
	for _, keyword := range call.Keywords {
		arguments = append(arguments, keyword.Value)
	}
	for _, argument := range arguments {
		if function, _ := framework.Callable(scope.Eval(argument)); function != nil {
			return function
		}
	}
	return nil
}

// findLists finds the tools that are given to a library's agents.
func (f *finder) findLists() {
	keywords := []string{"tools"}
	for _, library := range f.imported {
		keywords = append(keywords, library.Lists...)
	}
	// taken holds the functions that some call is seen to take, whichever library's it is.
	taken := map[*python.Function]bool{}
	for _, module := range f.source.Modules {
		framework.WalkWords(module, keywords, func(node syntax.Node, within *framework.Site) {
			call, isCall := node.(*syntax.Call)
			for i := 0; isCall && i < len(call.Keywords); i++ {
				if slices.Contains(keywords, call.Keywords[i].Name) {
					f.readList(&framework.Site{Module: module, Node: call, Within: within}, call.Keywords[i], taken)
				}
			}
		})
	}
	for _, item := range f.source.Listed() {
		function, _ := framework.Callable(item.Value)
		if function == nil || taken[function] {
			continue
		}
		// Its agent is out of sight.
		if library := cmp.Or(f.agentLibrary(item.Module), f.agentLibrary(function.Scope.Module)); library != nil {
			f.add(library, item.Site, function.Def.Name.ID+" in a list of tools", function)
		}
	}
}

// agentLibrary returns the library whose agents or tools a module imports, or nil.
func (f *finder) agentLibrary(module *python.Module) *Library {
	if i := slices.IndexFunc(f.imports[module], libraryImport.isForAgents); i >= 0 {
		return f.imports[module][i].Library
	}
	return nil
}

// readList reads one keyword argument of a call, if the call is a library's.
func (f *finder) readList(site *framework.Site, list *syntax.Keyword, taken map[*python.Function]bool) {
	callee := site.Node.(*syntax.Call).Func
	root := rootOf(site.Scope(), callee)
	if root == "" || framework.IsTransparent(root) {
		return // As with super().__init__ or dict, nothing shows who takes the list.
	}
	library := libraryOf(string(root))
	items, unknown := f.source.Flatten(site.Beside(list.Value))
	what := syntax.LastName(callee) + "(" + list.Name + "=...)"
	isTools := library != nil && (list.Name == "tools" || slices.Contains(library.Lists, list.Name))
	for _, item := range items {
		function := framework.OriginOfValue(item.Value).Function
		if maker, call, scope := python.CallOf(item.Value); f.maker(maker) != nil {
			function = functionIn(scope, call)
		}
		taken[function] = true
		if isTools {
			f.add(library, site.Beside(list), what, function)
		}
	}
	if isTools && len(items) == 0 && len(unknown) > 0 {
		f.add(library, site.Beside(list), what, nil)
	}
}

// findHostClass finds the class whose methods a host makes tools of. With only its name to go by, it is a hint.
func (f *finder) findHostClass(module *python.Module) {
	for _, statement := range module.File.Body {
		class, isClass := statement.(*syntax.ClassDef)
		if !isClass || len(class.Bases) > 0 {
			continue
		}
		i := slices.IndexFunc(libraries, func(library *Library) bool { return library.Class == class.Name.ID })
		if i < 0 {
			continue
		}
		use := Use{
			Library: libraries[i], Location: framework.Locate(module, class.Name.Span), What: "class " + class.Name.ID,
			IsHint: !libraries[i].showsHost(module, class),
		}
		for _, member := range class.Body {
			if def, isMethod := member.(*syntax.FunctionDef); isMethod && def.Name.ID[0] != '_' {
				use.Function = module.Scope().Definition(class).(*python.Class).Body().Definition(def).(*python.Function)
				f.uses = append(f.uses, use)
			}
		}
	}
}

var frontMatter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*title:`) })

// showsHost looks for a title in the file's docstring, a class of settings, or a parameter such as __user__.
func (l *Library) showsHost(module *python.Module, class *syntax.ClassDef) bool {
	if doc := python.Docstring(module.File.Body); doc != nil && frontMatter().MatchString(doc.Value) {
		return true
	}
	return slices.ContainsFunc(class.Body, func(member syntax.Stmt) bool {
		if inner, isClass := member.(*syntax.ClassDef); isClass {
			return slices.Contains(l.Settings, inner.Name.ID)
		}
		def, isMethod := member.(*syntax.FunctionDef)
		return isMethod && slices.ContainsFunc(def.Params, func(param *syntax.Param) bool { return isDunder(param.Name) })
	})
}
