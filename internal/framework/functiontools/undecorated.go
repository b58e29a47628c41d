package functiontools

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Taker is a class, function or method of the framework that takes a list of tools.
type Taker struct {
	// Name is the end of the callee's name, such as "Agent" or "Agent.create".
	Name string
	// Keyword names the list, if that is not "tools". Position is its place among the arguments, or -1.
	Keyword  string
	Position int
	// AnyReceiver is set for a method whose name alone shows that it is the framework's.
	AnyReceiver bool
	// Form replaces the Spec's Undecorated. It may be nil.
	Form *Form
	// ReadOther is given each item that is not a function, such as a module or a class. It may be nil.
	ReadOther func(*Spec, *framework.Source, framework.Listed) []framework.Tool
}

// IsOwn reports whether a value comes from one of the framework's modules.
func (s *Spec) IsOwn(value python.Value) bool {
	dotted, _ := value.(python.External)
	return slices.ContainsFunc(slices.Concat(s.Framework.Host.Modules, s.Framework.Markers), func(module string) bool {
		rest, found := strings.CutPrefix(string(dotted), module)
		return found && rest != "" && strings.ContainsRune("._", rune(rest[0]))
	})
}

// List is a list of tools, and the call that takes it.
type List struct{ Items, Call *framework.Site }

// Lists finds what the tree gives to a taker.
func (s *Spec) Lists(source *framework.Source, taker Taker) (lists []List) {
	last := taker.Name[strings.LastIndexByte(taker.Name, '.')+1:]
	// The calls with no name include Agent[Deps](...).
	for _, site := range slices.Concat(source.CallsSpelled(last), source.CallsNamed("")) {
		call := site.Node.(*syntax.Call)
		list := call.Keyword(cmp.Or(taker.Keyword, "tools"))
		if list == nil && taker.Position >= 0 {
			list = call.Argument(taker.Position, "")
		}
		if list == nil {
			continue
		}
		callee := site.Scope().Eval(framework.Unsubscripted(call.Func))
		dotted, _ := callee.(python.External)
		if taker.AnyReceiver && syntax.LastName(call.Func) == taker.Name ||
			s.IsOwn(callee) && strings.HasSuffix(string(dotted), "."+taker.Name) {
			lists = append(lists, List{site.Beside(list), site})
		}
	}
	return lists
}

// Refused lists the functions with no decorator at all that are given to the Takers, for a framework that takes none.
func (s *Spec) Refused(source *framework.Source) (refused []framework.Listed) {
	for _, taker := range s.Takers {
		for _, list := range s.Lists(source, taker) {
			// Flatten also follows lists that are mapped to tools on the way, so only what is in plain sight counts.
			for _, item := range framework.Items(list.Items) {
				function, _ := framework.Callable(item.Value)
				if function != nil && len(function.Def.Decorators) == 0 && !source.IsHost(item.Module) {
					refused = append(refused, item)
				}
			}
		}
	}
	return refused
}

// RefusedBy gives the functions of Refused for any framework. It gives none for one that takes such functions.
func RefusedBy(f *framework.Framework, source *framework.Source) (functions []*python.Function) {
	if s := Of(f); s != nil && s.Mistakes != nil && s.Mistakes.Undecorated.Cost != "" {
		for _, item := range s.Refused(source) {
			function, _ := framework.Callable(item.Value)
			functions = append(functions, function)
		}
	}
	return functions
}

// listReader reads the undecorated functions in lists of tools.
type listReader struct {
	*Spec
	source *framework.Source
	// seen holds the functions that are tools already.
	seen  map[*python.Function]bool
	tools []framework.Tool
}

// readUndecorated leaves out the functions behind the tools that are already made.
func (s *Spec) readUndecorated(source *framework.Source, made []framework.Tool) []framework.Tool {
	if s.Undecorated == nil && s.Takers == nil {
		return nil
	}
	l := &listReader{Spec: s, source: source, seen: map[*python.Function]bool{}}
	for _, tool := range made {
		l.seen[tool.Entry] = true
	}
	for _, taker := range s.Takers {
		for _, list := range s.Lists(source, taker) {
			l.readList(list, taker)
		}
	}
	// The agent that takes one of these lists may be a subclass, or in another project.
	for _, item := range source.Listed() {
		function, _ := framework.Callable(item.Value)
		switch {
		case function == nil:
		case s.Takers == nil:
			l.tools = append(l.tools, s.ReadListed(source, item)...)
		case s.Undecorated != nil && (s.Claims(source, item.Module) || s.hasInjectedHint(function)):
			l.readItem(item, Use{Form: s.Undecorated})
		}
	}
	return l.tools
}

func (l *listReader) readList(list List, taker Taker) {
	items, unknown := l.source.Flatten(list.Items)
	for _, item := range items {
		if closure := closureOf(item.Value); closure != nil {
			item.Value = closure
		}
		if framework.OriginOfValue(item.Value).Function != nil {
			l.readItem(item, Use{Form: cmp.Or(taker.Form, l.Undecorated), Taker: list.Call})
			continue
		}
		l.checkUnknown(item)
		if taker.ReadOther != nil {
			l.tools = append(l.tools, taker.ReadOther(l.Spec, l.source, item)...)
		}
	}
	// Most lists that cannot be seen into hold tools that are read where they are made, or another package's.
	for _, part := range unknown {
		if isReflection(part) {
			l.source.AddGap(l.Framework.Name, part, "these tools are looked up by name as the code runs", nil)
		} else if len(items) == 0 && l.Undecorated != nil && isMadeInTree(part) {
			l.source.AddGap(l.Framework.Name, part, "these tools are chosen as the code runs", nil)
		}
	}
}

// isMadeInTree is false for a list that another package gives, or a caller that is not at hand.
func isMadeInTree(list *framework.Site) bool {
	value := list.Scope().Eval(list.Node.(syntax.Expr))
	_, isParameter := value.(python.Parameter)
	return !isParameter && framework.ImportedRoot(value) == ""
}

// closureOf gives the function that a call of a factory is sure to return under its own name, or nil.
func closureOf(value python.Value) *python.Function {
	maker, _, _ := python.CallOf(value)
	factory, _ := framework.Callable(maker)
	if factory == nil || framework.OriginOfValue(value).Function != nil {
		return nil
	}
	returned := framework.ReturnedValues(factory)
	if len(returned) != 1 || framework.ContainsNode(factory.Def.Body, func(attribute *syntax.Attribute) bool {
		return strings.HasPrefix(attribute.Attr, "__") // as in f.__name__ = name
	}) {
		return nil
	}
	closure, _ := returned[0].(*python.Function)
	return closure
}

func (l *listReader) readItem(item framework.Listed, use Use) {
	origin := framework.OriginOfValue(item.Value)
	if use.Form == nil || l.seen[origin.Function] || l.MayBeTool(origin.Function) {
		return
	}
	if origin.Renamed {
		l.checkPartial(item)
		return
	}
	// The manifest's framework has the functions that can do without this one.
	if preferred := l.source.Preferred; preferred != "" && preferred != l.Framework.Name &&
		!l.hasInjectedHint(origin.Function) {
		return
	}
	l.seen[origin.Function] = true
	l.tools = append(l.tools, l.ReadFunction(l.source, use.From(origin), item.Site))
}

// ReadFunction reads an undecorated function that a site gives to the framework.
func (s *Spec) ReadFunction(source *framework.Source, use Use, site *framework.Site) framework.Tool {
	r := s.Read(source, use)
	r.OfferIf(site.Guards())
	if r.Owner != nil {
		source.Construction(r.Owner, true).Apply(&r.Tool)
	}
	return r.Tool
}

// checkPartial records a gap for a function that goes into the list through partial(), another package's wrapper or
// one of the tree's own. The framework's own calls make a tool object, which is read where it is made.
func (l *listReader) checkPartial(item framework.Listed) {
	maker, _, _ := python.CallOf(item.Value)
	own, _ := maker.(*python.Function)
	root := framework.ImportedRoot(maker)
	if own == nil && root != "" && !l.IsOwn(root) ||
		own != nil && slices.ContainsFunc(framework.ReturnedValues(own), l.isUnreadFunction) {
		l.source.AddGap(l.Framework.Name, item.Site, "this function is made as the code runs", nil)
	}
}

// checkUnknown records a gap for an item that is a lambda or a function which a factory returns, or that is looked up
// by name. Any other is a tool that is read where it is made, or another package's.
func (l *listReader) checkUnknown(item framework.Listed) {
	maker, _, _ := python.CallOf(item.Value)
	_, isLambda := item.Node.(*syntax.Lambda)
	isUnread := isLambda || maker == python.External("builtins.getattr")
	if factory, _ := framework.Callable(maker); factory != nil {
		isUnread = slices.ContainsFunc(framework.ReturnedValues(factory), l.isUnreadFunction)
	} else if registry, isFixed := framework.LookupOf(item.Value); isFixed {
		entries, _ := l.source.Flatten(registry)
		isUnread = slices.ContainsFunc(entries, func(entry framework.Listed) bool { return l.isUnreadFunction(entry.Value) })
	}
	if isUnread {
		l.source.AddGap(l.Framework.Name, item.Site, "this function is chosen as the code runs", nil)
	}
}

func (l *listReader) isUnreadFunction(value python.Value) bool {
	function, ok := value.(*python.Function)
	return ok && !l.seen[function] && !l.MayBeTool(function)
}

// MayBeTool reports whether a function has any library's @tool, or a decorator of the tree's own that may apply ours.
func (s *Spec) MayBeTool(function *python.Function) bool {
	return slices.ContainsFunc(function.Def.Decorators, func(decorator syntax.Expr) bool {
		switch applied := function.Scope.Eval(framework.Uncalled(decorator)).(type) {
		case python.External:
			return strings.HasSuffix(string(applied), "tool")
		case *python.Function:
			return framework.ContainsNode(applied.Def.Body, func(name *syntax.Name) bool {
				value := applied.Body().Eval(name)
				return s.IsOwn(value) && !framework.NamedLike(s.Injected.Hints...)(value)
			})
		}
		return false
	})
}

// hasInjectedHint reports whether a function asks for something that only this framework can give it.
func (s *Spec) hasInjectedHint(function *python.Function) bool {
	return slices.ContainsFunc(function.Def.Params, func(param *syntax.Param) bool {
		return s.Injected.IsHinted(function.Scope, param.Annotation)
	})
}

func isReflection(site *framework.Site) bool {
	return framework.ContainsNode([]syntax.Node{site.Node}, func(call *syntax.Call) bool {
		callee := site.Scope().Eval(call.Func)
		_, isLiteral := call.Argument(1, "").(*syntax.Str)
		return python.Is(callee, "builtins.globals", "builtins.vars", "inspect.getmembers") ||
			python.Is(callee, "builtins.getattr") && !isLiteral
	})
}

// ReadListed reads an item of a list of tools, if that is an undecorated function of this framework's.
func (s *Spec) ReadListed(source *framework.Source, item framework.Listed) []framework.Tool {
	function, owner := framework.Callable(item.Value)
	use := Use{Form: s.Undecorated, Function: function, Owner: owner, Bound: owner != nil}
	if function == nil || !s.Undecorated.accepts(use) || !s.Claims(source, item.Module) {
		return nil
	}
	r := s.Read(source, use)
	r.OfferIf(item.Guards())
	return []framework.Tool{r.Tool}
}

// Claims reports whether the undecorated functions that a module lists as tools are this framework's. The manifest's
// framework decides, and else the module's imports. Plain functions take what no other framework has claimed.
func (s *Spec) Claims(source *framework.Source, module *python.Module) bool {
	f := &s.Framework
	return !f.Hosted || source.Preferred == f.Name ||
		source.Preferred == "" && framework.Imports(module, f.Host.Modules...)
}
