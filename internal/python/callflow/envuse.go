package callflow

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Use is what code does with a variable that may be unset. Of several uses, the greatest counts.
type Use int

const (
	// Unexamined is also the use of a value that nothing refers to.
	Unexamined Use = iota
	// Passed on or returned, with no test.
	Passed
	// Optional is tested, and the code goes on without it.
	Optional
	// Demanded is one without which the code fails.
	Demanded
	// Replaced by another value when it is unset.
	Replaced
)

// UseOf tells whether code can do without a URL or a secret that it reads. A placeholder for one that is optional
// would switch on what the author left off.
func (f *Finder) UseOf(read Read) Use {
	if read.whole == nil {
		return read.Use
	}
	use, isKnown := f.uses[read.whole]
	if !isKnown {
		use = f.newUsage().of(placeOf(read.Module, read.whole))
		f.uses[read.whole] = use
	}
	return use
}

// usage follows a value through variables, attributes, arguments and results, to the places that test it.
type usage struct {
	finder *Finder
	// seen holds the expressions that have been followed, and is limited to maxFollowed.
	seen map[syntax.Node]bool
}

const maxFollowed = 300

func (f *Finder) newUsage() *usage { return &usage{f, map[syntax.Node]bool{}} }

// place is a node with those that enclose it, outermost first.
type place struct {
	module *python.Module
	nodes  []syntax.Node
}

func placeOf(module *python.Module, node syntax.Node) place {
	p := place{module: module}
	isFound := false
	syntax.WalkAround(module.File.Body, node.Range(), func(n syntax.Node) bool {
		if isFound {
			return false
		}
		p.nodes, isFound = append(p.nodes, n), n == node
		return true
	})
	if !isFound {
		p.nodes = []syntax.Node{node}
	}
	return p
}

// node is nil above a module's own statements.
func (p place) node() syntax.Node {
	if len(p.nodes) == 0 {
		return nil
	}
	return p.nodes[len(p.nodes)-1]
}

func (p place) parent() place { return place{p.module, p.nodes[:max(len(p.nodes)-1, 0)]} }

func (p place) scope() *python.Scope {
	scope := p.module.Scope()
	for _, node := range p.parent().nodes {
		switch n := node.(type) {
		case *syntax.FunctionDef:
			scope = scope.Definition(n).(*python.Function).Body()
		case *syntax.ClassDef:
			scope = scope.Definition(n).(*python.Class).Body()
		}
	}
	return scope
}

// of gives the use of an expression that is false while the variable is unset.
func (u *usage) of(at place) Use {
	if u.seen[at.node()] || len(u.seen) > maxFollowed {
		return Unexamined
	}
	u.seen[at.node()] = true
	if use, isTest := u.ofTest(at); isTest {
		return use
	}
	parent := at.parent()
	switch n := parent.node().(type) {
	case *syntax.Await, *syntax.Lambda, *syntax.IfExp:
		return u.of(parent)
	case *syntax.BoolOp:
		return u.ofOperand(at, n)
	case *syntax.Attribute:
		if _, isCalled := parent.parent().node().(*syntax.Call); isCalled && slices.Contains(tidyingMethods, n.Attr) {
			return u.of(parent.parent())
		}
		if n.Attr == "get_secret_value" {
			return u.ofUnwrapped(parent)
		}
	case *syntax.NamedExpr:
		return max(u.of(parent), u.ofTarget(parent, n.Target))
	case *syntax.Assign:
		return u.ofTarget(parent, n.Targets[0])
	case *syntax.AnnAssign:
		return u.ofTarget(parent, n.Target)
	case *syntax.Param:
		if function, ok := parent.scope().Owner().(*python.Function); ok {
			return u.ofLocal(function, n.Name)
		}
	case *syntax.Dict:
		if i := slices.IndexFunc(n.Values, func(e syntax.Expr) bool { return e == at.node() }); i >= 0 {
			return max(Passed, u.ofItem(at.module, n.Keys[i]))
		}
	case *syntax.Return:
		return handedOn(u.ofResult(parent))
	case *syntax.Keyword:
		if call, ok := parent.parent().node().(*syntax.Call); ok {
			return u.ofArgument(parent.parent(), call, -1, n.Name)
		}
	case *syntax.Call:
		return u.ofArgument(parent, n, slices.IndexFunc(n.Args, func(e syntax.Expr) bool { return e == at.node() }), "")
	case *syntax.ExprStmt:
		return Optional
	}
	return Passed
}

// handedOn is the use of a value in other code. A fallback there is no help to code that has failed without the value.
func handedOn(use Use) Use {
	if use == Replaced {
		return Optional
	}
	return max(Passed, use)
}

var tidyingMethods = []string{"strip", "rstrip", "lstrip", "removesuffix", "lower"}

// ofUnwrapped is for key.get_secret_value(), which raises for None unless a condition is around it.
func (u *usage) ofUnwrapped(at place) Use {
	for _, node := range at.nodes {
		switch node.(type) {
		case *syntax.If, *syntax.IfExp, *syntax.BoolOp:
			return Passed
		}
	}
	if function, ok := at.scope().Owner().(*python.Function); ok && slices.ContainsFunc(function.Def.Body, isIf) {
		return Passed
	}
	return Demanded
}

func isIf(statement syntax.Stmt) bool {
	_, ok := statement.(*syntax.If)
	return ok
}

// ofOperand is for "value or other" and "value and other", outside a test.
func (u *usage) ofOperand(at place, choice *syntax.BoolOp) Use {
	last := choice.Values[len(choice.Values)-1]
	switch {
	case last == at.node(), choice.Op == "or" && at.scope().Truth(last) == python.Never:
		return u.of(at.parent())
	case choice.Op == "or" && !strings.Contains(textOf(at.module, last), "env"):
		return Replaced
	}
	return Optional // Another variable may serve, or this one only leads to another value.
}

func textOf(module *python.Module, node syntax.Node) string {
	return module.File.Text[node.Range().Start:node.Range().End]
}

// ofArgument takes the argument at a position or, if that is negative, under a name.
func (u *usage) ofArgument(at place, call *syntax.Call, position int, name string) Use {
	callee := at.scope().EvalDotted(call.Func)
	if function, skipped := calledFunction(callee); function != nil {
		if params := function.Def.Params[skipped:]; position >= 0 && position < len(params) {
			name = params[position].Name
		}
		return handedOn(u.ofLocal(function, name))
	}
	class, isClass := callee.(*python.Class)
	if method, ok := at.scope().Owner().(*python.Function); ok && syntax.LastName(call.Func) == "cls" {
		class, isClass = method.Class(), method.Class() != nil
	}
	library, _ := callee.(python.External)
	switch {
	case isClass && name != "":
		return handedOn(u.ofField(class, name))
	case slices.Contains([]string{"str", "bool", "cast", "Field", "field", "SecretStr"}, syntax.LastName(call.Func)):
		return u.of(at)
	case slices.Contains(overridingArguments, name) && !strings.HasPrefix(string(library), "httpx."):
		return Optional
	}
	return Passed
}

// overridingArguments are those that a service's client takes as None, to use its own address or to do without.
var overridingArguments = []string{
	"base_url", "api_base", "api_base_url", "openai_api_base", "endpoint_url", "api_url", "proxy", "proxies",
}

// ofTarget follows the variable or attribute that a statement assigns to.
func (u *usage) ofTarget(at place, target syntax.Expr) Use {
	owner := at.scope().Owner()
	function, inFunction := owner.(*python.Function)
	class, inClass := owner.(*python.Class)
	name := syntax.LastName(target)
	item, isItem := target.(*syntax.Subscript)
	switch {
	case isItem:
		return max(Passed, u.ofItem(at.module, item.Index))
	case name == "":
		return Passed
	case inClass:
		return u.ofField(class, name)
	case inFunction && isName(target) && !at.module.File.HasGlobal(function.Def.Span):
		return u.ofLocal(function, name)
	case inFunction && !isName(target) && function.Class() != nil:
		return u.ofField(function.Class(), name)
	}
	return u.ofMatches(u.finder.usersOf(at.module), name, func(found place) bool {
		attribute, isAttribute := found.node().(*syntax.Attribute)
		if isAttribute {
			return !isName(target) || found.scope().EvalDotted(attribute.Value) == python.Value(at.module)
		}
		_, isShadowed := found.scope().Lookup(name)
		return isName(target) && (!isShadowed || found.scope().Owner() == nil || found.scope().Owner() == owner)
	})
}

func (u *usage) ofLocal(function *python.Function, name string) (use Use) {
	syntax.WalkAll(function.Def.Body, func(node syntax.Node) bool {
		if variable, ok := node.(*syntax.Name); ok && variable.ID == name {
			use = max(use, u.ofReference(placeOf(function.Scope.Module, node)))
		}
		return true
	})
	return use
}

// ofField follows an attribute of a class's objects. Outside the class, those are told by their variables' names.
func (u *usage) ofField(class *python.Class, name string) Use {
	return u.ofMatches(u.finder.usersOf(class.Scope.Module), name, func(found place) bool {
		attribute, ok := found.node().(*syntax.Attribute)
		if !ok {
			return false
		}
		object := strings.ToLower(textOf(found.module, attribute.Value))
		if method, ok := found.scope().Owner().(*python.Function); ok && (object == "self" || object == "cls") {
			return method.Class() == nil || slices.Contains(method.Class().Ancestry(), python.Value(class))
		}
		callee, _, _ := python.CallOf(found.scope().Eval(attribute.Value))
		return callee == python.Value(class) || slices.ContainsFunc(
			[]string{"setting", "conf", "cfg", "env", strings.ToLower(class.Def.Name.ID)},
			func(word string) bool { return strings.Contains(object, word) })
	})
}

// ofItem follows settings["key"] and settings.get("key").
func (u *usage) ofItem(module *python.Module, key syntax.Expr) (use Use) {
	literal, ok := key.(*syntax.Str)
	if !ok {
		return Passed
	}
	u.walk(u.finder.usersOf(module), literal.Value, func(module *python.Module, node syntax.Node) {
		var index syntax.Expr
		if item, ok := node.(*syntax.Subscript); ok {
			index = item.Index
		} else if call, ok := node.(*syntax.Call); ok && syntax.LastName(call.Func) == "get" {
			index = call.Argument(0, "key")
		}
		if text, ok := index.(*syntax.Str); ok && text.Value == literal.Value {
			use = max(use, u.ofReference(placeOf(module, node)))
		}
	})
	return use
}

// ofResult follows what the function around a place returns, to its callers.
func (u *usage) ofResult(at place) (use Use) {
	function, ok := at.scope().Owner().(*python.Function)
	if !ok {
		return Unexamined
	}
	name := function.Def.Name.ID
	if function.Class() != nil && function.Decorated("builtins.property") {
		return u.ofField(function.Class(), name)
	}
	u.walk(u.finder.usersOf(at.module), name, func(module *python.Module, node syntax.Node) {
		if call, ok := node.(*syntax.Call); ok && syntax.LastName(call.Func) == name {
			use = max(use, u.of(placeOf(module, node)))
		}
	})
	return use
}

// ofMatches follows the names and attributes that are spelled so and that match.
func (u *usage) ofMatches(modules []*python.Module, name string, matches func(place) bool) (use Use) {
	u.walk(modules, name, func(module *python.Module, node syntax.Node) {
		if expr, ok := node.(syntax.Expr); ok && syntax.LastName(expr) == name {
			if found := placeOf(module, node); matches(found) {
				use = max(use, u.ofReference(found))
			}
		}
	})
	return use
}

// walk visits the nodes of the modules whose text has a word, other than inside a longer one.
func (u *usage) walk(modules []*python.Module, word string, visit func(*python.Module, syntax.Node)) {
	for _, module := range modules {
		offsets := module.File.WordOffsets(word)
		if len(offsets) == 0 || len(u.seen) > maxFollowed {
			continue
		}
		syntax.WalkAll(module.File.Body, func(node syntax.Node) bool {
			next, _ := slices.BinarySearch(offsets, node.Range().Start)
			hasWord := next < len(offsets) && offsets[next] < node.Range().End
			if hasWord {
				visit(module, node)
			}
			return hasWord
		})
	}
}

// ofReference is of, except that being assigned to is no use, and nor is being handed on once it has been tested.
func (u *usage) ofReference(at place) Use {
	if target := targetOf(at.parent().node()); target != nil && target == at.node() {
		return Unexamined
	}
	if _, isOperand := at.parent().node().(*syntax.BoolOp); !isOperand && isTestedBefore(at) && !isCondition(at) {
		return Unexamined
	}
	return u.of(at)
}

// isTestedBefore reports whether an if statement around an expression, or an earlier one in its function, tests it.
func isTestedBefore(at place) (isTested bool) {
	text, start := textOf(at.module, at.node()), at.node().Range().Start
	check := func(statement syntax.Stmt) bool {
		if test, ok := statement.(*syntax.If); ok && test.Test.Range().End <= start {
			syntax.Walk(test.Test, func(node syntax.Node) bool {
				isTested = isTested || textOf(at.module, node) == text
				return !isTested
			})
		}
		return !isTested && statement.Range().Start < start
	}
	for _, node := range at.nodes {
		switch n := node.(type) {
		case *syntax.FunctionDef:
			syntax.WalkStatements(n.Body, check)
		case *syntax.If:
			check(n)
		}
	}
	return isTested
}

// isCondition reports whether an expression is part of the condition of the nearest statement around it.
func isCondition(at place) bool {
	for _, node := range slices.Backward(at.nodes) {
		if _, isStatement := node.(syntax.Stmt); isStatement {
			_, isAssertion := node.(*syntax.Assert)
			return isAssertion || isIf(node.(syntax.Stmt))
		}
	}
	return false
}

// targetOf gives what an assignment sets, or nil.
func targetOf(node syntax.Node) syntax.Node {
	switch n := node.(type) {
	case *syntax.Assign:
		return n.Targets[0]
	case *syntax.AnnAssign:
		return n.Target
	case *syntax.NamedExpr:
		return n.Target
	}
	return nil
}

// usersOf lists a module and those that import it, directly or through its package.
func (f *Finder) usersOf(module *python.Module) []*python.Module {
	if f.importers == nil {
		f.importers = map[*python.Module][]*python.Module{}
		for _, importer := range f.Modules {
			for _, imported := range importer.Imports() {
				f.importers[imported] = append(f.importers[imported], importer)
			}
		}
	}
	return python.Closure([]*python.Module{module}, func(m *python.Module) []*python.Module {
		if m == module || path.Base(m.Path) == "__init__.py" {
			return f.importers[m]
		}
		return nil
	})
}
