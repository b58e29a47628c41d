package callflow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

// Finder finds the environment variables that code may read. A missed key breaks a run, so it follows every
// reference to other code, where Graph.Reach follows only the calls that it can resolve.
type Finder struct {
	// Graph supplies the functions' bodies. Set it to share them with other analyses.
	Graph *Graph
	// Outside, if set, picks the modules whose code is not followed, as if they were installed packages.
	Outside func(*python.Module) bool
	// Modules are those in which the uses of a variable's value are looked for, besides the one that reads it.
	Modules []*python.Module
	// IsInert, if set, picks the packages that read no config of the toolkit's for themselves.
	IsInert func(name string) bool

	configCalls []string
	nodes       map[python.Value]*node
	names       map[string]*methodName
	// toolCalls are used by a call of a tool's function, and keywords by an argument of that name.
	toolCalls, keywords map[string]*methodName
	// These remember answers.
	settings   map[*python.Class][]Read
	uses       map[syntax.Expr]Use
	hasEnviron map[*python.Module]bool
	importers  map[*python.Module][]*python.Module
	// search numbers the searches. Nodes and names are marked with it, so that no search needs sets of its own.
	search int
	queue  []*node
}

// node is a piece of code: a function, a class, the expression behind a variable, or a module's top level.
type node struct {
	value     python.Value
	isScanned bool
	reachedIn int // the last search that reached it
	// method is set for a method that counts only once reached code uses its name, and for a tool that counts only once
	// it is called.
	method *methodName
	// usesLibrary is set if it refers to a package or a program that may read any variable.
	usesLibrary bool

	reads      []Read
	paramReads []paramRead
	uses       []*node
	// names are those that it uses after a dot. Any method with such a name may be called.
	names []*methodName

	// metBy holds the calls of the current batch that refer to it, and visitedIn is the last round that came to it.
	metBy     callSet
	visitedIn int
}

// methodName is a name that is used after a dot.
type methodName struct {
	usedIn int // the last search that reached a use of it
	// waiting holds the methods of this name that search number waitingIn met before any use.
	waiting   []*node
	waitingIn int

	// usedBy holds the calls of the current batch that use it, and methods those of this name that the batch has met.
	usedBy    callSet
	methods   []*node
	visitedIn int
}

// NewFinder makes a Finder. Each of configCalls, a method's name or a function's dotted name, works like os.getenv.
func NewFinder(configCalls ...string) *Finder {
	return &Finder{
		Graph: New(nil), configCalls: configCalls, nodes: map[python.Value]*node{}, names: map[string]*methodName{},
		toolCalls: map[string]*methodName{}, keywords: map[string]*methodName{}, settings: map[*python.Class][]Read{},
		uses: map[syntax.Expr]Use{}, hasEnviron: map[*python.Module]bool{},
	}
}

// MarkTool has searches pass over a tool's function where code only defines or registers it. Call it before any search.
func (f *Finder) MarkTool(function *python.Function) {
	if function.Class() == nil || !strings.HasPrefix(function.Def.Name.ID, "_") {
		f.nodeOf(function).method = nameIn(f.toolCalls, function.Def.Name.ID)
	}
}

// OnStart lists what the code that a module's top level calls may read, and then what the other code may.
func (f *Finder) OnStart(module *python.Module, others ...python.Value) []Read {
	for _, called := range f.scan(f.nodeOf(module)).uses {
		others = append(others, called.value)
	}
	if len(others) == 0 {
		return nil
	}
	return f.InCall(nil, nil, others...)
}

// OnImport lists what a module's own top-level statements read.
func (f *Finder) OnImport(module *python.Module) []Read { return f.scan(f.nodeOf(module)).reads }

// MainGuard stands for the code under a module's if __name__ == "__main__", as a value to start a search from.
type MainGuard struct{ Module *python.Module }

func (f *Finder) nodeOf(value python.Value) *node {
	n := f.nodes[value]
	if n == nil {
		n = &node{value: value}
		if method, ok := value.(*python.Function); ok && method.Class() != nil && !isCalledImplicitly(method) {
			n.method = f.name(method.Def.Name.ID)
		}
		f.nodes[value] = n
	}
	return n
}

// isCalledImplicitly recognises special methods, and those that pydantic and LangChain call on construction.
func isCalledImplicitly(method *python.Function) bool {
	return strings.HasPrefix(method.Def.Name.ID, "__") ||
		slices.ContainsFunc(method.Def.Decorators, func(decorator syntax.Expr) bool {
			if call, ok := decorator.(*syntax.Call); ok {
				decorator = call.Func
			}
			name := method.Scope.DefinedName(decorator)
			return strings.HasSuffix(name, "validator") || name == "pre_init"
		})
}

func (f *Finder) name(text string) *methodName { return nameIn(f.names, text) }

func nameIn(names map[string]*methodName, text string) *methodName {
	name := names[text]
	if name == nil {
		name = &methodName{}
		names[text] = name
	}
	return name
}

// scan fills in what a node reads and refers to, the first time that it is called.
func (f *Finder) scan(n *node) *node {
	if n.isScanned {
		return n
	}
	n.isScanned = true
	isOutside := func(scope *python.Scope) bool { return f.Outside != nil && f.Outside(scope.Module) }
	switch v := n.value.(type) {
	case *python.Module:
		f.addReads(n, bodyOf(v.Scope(), v.File.Body...))
	case *python.Function:
		// The keys of a framework's own lookup are named by its callers.
		if isOutside(v.Scope) || f.isConfigCall(v) {
			break
		}
		header := slices.Clip(v.Def.Decorators)
		for _, param := range v.Def.Params {
			if param.Default != nil {
				header = append(header, param.Default)
			}
		}
		if len(header) > 0 {
			f.add(n, bodyOf(v.Scope, header...))
		}
		f.add(n, f.Graph.Body(v))
		f.useCallees(n, v)
	case *python.Class:
		if !isOutside(v.Scope) {
			f.use(n, v.Ancestry()[1:]...)
			f.add(n, bodyOf(v.Body(), v.Def.Body...))
		}
	case MainGuard:
		for _, statement := range v.Module.File.Body {
			if python.IsMainGuard(statement) {
				f.add(n, bodyOf(v.Module.Scope(), statement.(*syntax.If).Body...))
			}
		}
	case python.Opaque:
		f.add(n, bodyOf(v.Scope, v.Expr))
	case *python.List:
		f.use(n, v.Items...)
	case *python.Dict:
		f.use(n, v.Values...)
	}
	return n
}

// useCallees follows the calls of a narrowed function, which may not name what they call.
func (f *Finder) useCallees(n *node, function *python.Function) {
	if function.Narrowing == nil {
		return
	}
	callees := function.Narrowing.Callees
	inOrder := func(a, b syntax.Expr) int {
		return cmp.Or(a.Range().Start-b.Range().Start, a.Range().End-b.Range().End)
	}
	for _, expr := range slices.SortedFunc(maps.Keys(callees), inOrder) {
		n.names = append(n.names, f.name(callees[expr].Def.Name.ID))
		f.use(n, callees[expr])
	}
}

func (f *Finder) isConfigCall(callee python.Value) bool {
	function, _ := callee.(*python.Function)
	return slices.ContainsFunc(f.configCalls, func(name string) bool {
		return python.Is(callee, python.External(name)) || function != nil && function.Def.Name.ID == name
	})
}

// add gives a node the reads and the references of a body.
func (f *Finder) add(n *node, body *Body) {
	f.addReads(n, body)
	for _, reference := range body.references {
		switch r := reference.(type) {
		case syntax.Expr:
			f.useDotted(n, body, r)
		case syntax.Stmt:
			f.use(n, body.Scope.Definition(r))
		}
	}
}

// useSettings covers a settings class that other code constructs, as in default_factory=Settings or Settings.load().
func (f *Finder) useSettings(n *node, body *Body, reference syntax.Expr, value python.Value) {
	class, ok := value.(*python.Class)
	if !ok || !hints.IsSettings(class) {
		return
	}
	isConstructedHere := slices.ContainsFunc(body.lookups, func(lookup syntax.Node) bool {
		call, isCall := lookup.(*syntax.Call)
		return isCall && body.Scope.EvalDotted(call.Func) == python.Value(class)
	})
	if !isConstructedHere && !slices.ContainsFunc(body.annotations, spans(reference)) {
		n.reads = append(n.reads, f.settingsReads(class, python.Arguments{})...)
	}
}

// spans makes a test for a span that holds a node.
func spans(node syntax.Node) func(syntax.Span) bool {
	return func(span syntax.Span) bool { return span.Contains(node.Range()) }
}

// mayReadAnything reports whether an outside name is a library's, or a way to hand on the whole environment.
func (f *Finder) mayReadAnything(dotted python.External) bool {
	top, _, _ := strings.Cut(string(dotted), ".")
	if top == "subprocess" || top == "importlib" {
		return true
	}
	if python.IsStandardModule(top) {
		return strings.Contains(string(dotted), "subprocess") ||
			python.Is(dotted, "os.system", "os.popen", "os.path.expandvars", "os.environ.items", "os.environ.copy", environ)
	}
	return f.IsInert == nil || !f.IsInert(top)
}

// useDotted follows a.b.c, a.b and a.
func (f *Finder) useDotted(n *node, body *Body, expr syntax.Expr) {
	scope := body.Scope
	root := scope.EvalDotted(syntax.Root(expr))
	f.useSettings(n, body, expr, root)
	if _, isOutside := root.(python.External); isOutside && !n.usesLibrary {
		dotted, _ := scope.EvalDotted(expr).(python.External)
		n.usesLibrary = f.mayReadAnything(dotted)
	}
	mayLeadToCode := true
	switch root.(type) {
	case nil, python.Parameter, python.Opaque, python.External:
		mayLeadToCode = false
	}
	for attribute, ok := expr.(*syntax.Attribute); ok; attribute, ok = attribute.Value.(*syntax.Attribute) {
		n.names = append(n.names, f.name(attribute.Attr))
		if mayLeadToCode {
			value := scope.EvalDotted(attribute)
			f.use(n, value)
			f.useSettings(n, body, expr, value)
		}
	}
	// A local variable's value is part of the same body.
	opaque, _ := root.(python.Opaque)
	if opaque.Scope != scope || scope.Owner() == nil {
		f.use(n, root)
	}
}

// use records that a node refers to values. Those that cannot hold code are left out.
func (f *Finder) use(n *node, values ...python.Value) {
	for _, value := range values {
		switch value.(type) {
		case *python.Function, *python.Class, python.Opaque, *python.List, *python.Dict, MainGuard:
			n.uses = append(n.uses, f.nodeOf(value))
		}
	}
}
