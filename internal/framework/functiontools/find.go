package functiontools

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Use is a place where source applies a form to a function.
type Use struct {
	Form *Form
	// Function is nil if the source does not show it.
	Function *python.Function
	// Class is set in place of Function if a decorator is applied to a class.
	Class *python.Class
	// Owner is the class whose instance has the function, or nil. Bound is set if that fills the first parameter.
	Owner *python.Class
	Bound bool
	// Wrapped and Renamed are as in framework.Origin.
	Wrapped, Renamed bool
	// Site is the decorator or the call. It is nil for a function that is only named.
	Site *framework.Site
	// Decorator is the framework's decorator above the def, or nil.
	Decorator syntax.Expr
	// Taker is the call that an undecorated function is given to, or nil.
	Taker *framework.Site
	// InLoop is set for one round of a loop that makes a tool of each of several functions.
	InLoop bool
	// Arguments has those that are given by position under their names too.
	python.Arguments
}

// Option returns an argument. It is nil if that is missing or None, and a python.Opaque if it is computed.
func (u Use) Option(keyword string) python.Value {
	value, given := u.Get(-1, keyword)
	if !given || value == (python.None{}) {
		return nil
	}
	if value == nil {
		return python.Opaque{}
	}
	return value
}

// From gives the use its function.
func (u Use) From(origin framework.Origin) Use {
	u.Function, u.Owner, u.Bound = origin.Function, origin.Owner, origin.Owner != nil
	u.Wrapped, u.Renamed = origin.Wrapped, origin.Renamed
	return u
}

// Receiver gives the instance whose method the form is, as agent is in @agent.tool, or nil.
func (u Use) Receiver() python.Value {
	if u.Site == nil {
		return nil
	}
	method, ok := framework.Uncalled(framework.Uncalled(u.Site.Node.(syntax.Expr))).(*syntax.Attribute)
	if !ok {
		return nil
	}
	return u.Site.Scope().Eval(method.Value)
}

// makesObject reports whether the tool is what a call returns, and not the function itself.
func (u Use) makesObject() bool {
	return u.Site != nil && u.Decorator == nil && u.Form.Kind != Registration && u.Form.InstanceOf == nil
}

// BindArguments evaluates the arguments of expr, if that is a call, and gives names to those that come by position.
func BindArguments(scope *python.Scope, expr syntax.Expr, positional ...string) (arguments python.Arguments) {
	if call, ok := expr.(*syntax.Call); ok {
		arguments = scope.Arguments(call)
	}
	for i := range min(len(positional), len(arguments.Positional)) {
		arguments.Set(positional[i], arguments.Positional[i])
	}
	return arguments
}

// Matches reports whether an expression resolves to the form's decorator, class or method.
func (f *Form) Matches(scope *python.Scope, expr syntax.Expr) bool {
	if f.InstanceOf == nil {
		value := scope.Eval(framework.Unsubscripted(expr))
		return framework.IsExport(value, f.Modules, f.Name) && !f.isNamesake(value)
	}
	method, ok := expr.(*syntax.Attribute)
	if !ok || method.Attr != f.Name {
		return false
	}
	if f.Registers && f.ReceiverWords == nil {
		return true
	}
	receiver := scope.Eval(method.Value)
	if !f.Registers {
		class, _, _ := python.CallOf(receiver)
		return python.Is(class, f.InstanceOf...)
	}
	isInstance := framework.IsInstance(receiver, f.InstanceOf...)
	isNamedSo := func(word string) bool { return slices.Contains(f.ReceiverWords, word) }
	return isInstance == python.Always ||
		isInstance == python.Maybe && slices.ContainsFunc(words.Split(syntax.LastName(method.Value)), isNamedSo)
}

// isNamesake reports whether a value is defined in a file of the tree that lacks the form's Landmark.
func (f *Form) isNamesake(value python.Value) bool {
	var scope *python.Scope
	switch own := value.(type) {
	case *python.Function:
		scope = own.Scope
	case *python.Class:
		scope = own.Scope
	}
	return scope != nil && f.Landmark != "" && scope.OwnFunction(f.Landmark) == nil
}

// DecoratorOn returns the form's decorator above a function, or nil.
func (f *Form) DecoratorOn(function *python.Function) syntax.Expr {
	return f.among(function.Scope, function.Def.Decorators)
}

// DecoratorOnClass returns the form's decorator above a class, or nil.
func (f *Form) DecoratorOnClass(class *python.Class) syntax.Expr {
	return f.among(class.Scope, class.Def.Decorators)
}

func (f *Form) among(scope *python.Scope, decorators []syntax.Expr) syntax.Expr {
	for _, decorator := range decorators {
		if f.Matches(scope, framework.Uncalled(decorator)) {
			return decorator
		}
	}
	return nil
}

// Find lists the uses of a form that are tools.
func (f *Form) Find(source *framework.Source) []Use {
	return slices.DeleteFunc(f.FindAll(source), func(use Use) bool { return !f.accepts(use) })
}

// FindAll lists every use of a form, even one whose function is not known.
func (f *Form) FindAll(source *framework.Source) []Use {
	uses := f.findWritten(source)
	for i := 0; f.Prepare != nil && i < len(uses); i++ {
		uses[i] = f.Prepare(uses[i])
	}
	return uses
}

func (f *Form) findWritten(source *framework.Source) []Use {
	calls := source.CallsSpelled(f.Name[strings.LastIndexByte(f.Name, '.')+1:])
	uses := f.findHandedOn(source)
	if f.Kind == Decorator {
		applied := f.findApplied(source, slices.Concat(calls, source.CallsNamed("")))
		return slices.Concat(f.findAboveDefs(source), f.findAboveClasses(source), applied, uses)
	}
	if f.Decorates {
		uses = append(f.findAboveDefs(source), uses...)
	}
	// The calls with no name include Tool[Deps](...).
	return append(f.findCalls(source, slices.Concat(calls, source.CallsNamed(""))), uses...)
}

// findHandedOn finds map(tool, ...) and partial(tool, ...), which apply the form where it cannot be seen.
func (f *Form) findHandedOn(source *framework.Source) (uses []Use) {
	for _, site := range slices.Concat(source.CallsNamed("map"), source.CallsSpelled("partial")) {
		if first := site.Node.(*syntax.Call).Argument(0, ""); first != nil && f.Matches(site.Scope(), first) {
			uses = append(uses, Use{Form: f, Site: site})
		}
	}
	return uses
}

func (f *Form) accepts(use Use) bool {
	if f.Kind == Decorator && use.Function == nil && !f.IsHandler {
		return use.Class != nil && f.TakesClasses
	}
	if f.Accepts != nil {
		return f.Accepts(use)
	}
	// With neither, the call is in a factory, whose tools are its callers'.
	_, isNamed := use.Option(f.Options.Name).(string)
	return use.Function != nil || isNamed
}

// IsTopLevel suits Form.Accepts. It takes only a function that stands directly in its module.
func IsTopLevel(use Use) bool {
	return use.Function != nil && use.Function.TopLevel() && use.Owner == nil
}

// findAboveDefs finds @tool and @tool(...).
func (f *Form) findAboveDefs(source *framework.Source) (uses []Use) {
	for _, def := range source.DecoratedFunctions() {
		function := def.Definition().(*python.Function)
		for _, decorator := range function.Def.Decorators {
			if !f.Matches(function.Scope, framework.Uncalled(decorator)) {
				continue
			}
			use := Use{
				Form: f, Function: function, Site: def.Beside(decorator), Decorator: decorator,
				Arguments: BindArguments(function.Scope, decorator, f.Positional...),
			}
			if params := function.Def.Params; f.TakesMethods && len(params) > 0 && params[0].Name == "self" {
				use.Owner = function.Class()
				use.Bound = use.Owner != nil
			}
			uses = append(uses, use)
		}
	}
	return uses
}

func (f *Form) findAboveClasses(source *framework.Source) (uses []Use) {
	for _, def := range source.DecoratedClasses() {
		class := def.Definition().(*python.Class)
		if decorator := f.DecoratorOnClass(class); decorator != nil {
			uses = append(uses, Use{
				Form: f, Class: class, Site: def.Beside(decorator), Decorator: decorator,
				Arguments: BindArguments(class.Scope, decorator, f.Positional...),
			})
		}
	}
	return uses
}

// findApplied finds tool(f), tool(f, ...) and tool(...)(f).
func (f *Form) findApplied(source *framework.Source, calls []*framework.Site) (uses []Use) {
	chained := ChainedCalls(source)
	for _, site := range calls {
		call := site.Node.(*syntax.Call)
		if chained[call] || !f.Matches(site.Scope(), framework.Uncalled(call.Func)) {
			continue
		}
		uses = append(uses, f.bindEachRound(source, site, f.bindApplied)...)
	}
	return uses
}

func (f *Form) bindApplied(site *framework.Site, scope *python.Scope) Use {
	call := site.Node.(*syntax.Call)
	use := Use{Form: f, Site: site, Arguments: BindArguments(scope, call.Func, f.Positional...)}
	if len(call.Keywords) > 0 {
		use.Arguments = scope.Arguments(call)
	}
	if len(call.Args) == 1 {
		use = use.From(framework.OriginOf(scope, call.Args[0]))
		use.Class, _ = scope.Eval(call.Args[0]).(*python.Class)
	}
	if use.Renamed && use.Option(f.Options.Name) == nil {
		use = use.From(framework.Origin{})
	}
	return use
}

// ChainedCalls holds each call whose result is called at once, as is tool(...) in tool(...)(f).
func ChainedCalls(source *framework.Source) map[syntax.Expr]bool {
	chained := map[syntax.Expr]bool{}
	for _, site := range source.CallsNamed("") {
		chained[site.Node.(*syntax.Call).Func] = true
	}
	return chained
}

// findCalls finds the calls that take the function as one of their arguments.
func (f *Form) findCalls(source *framework.Source, calls []*framework.Site) (uses []Use) {
	for _, site := range calls {
		call := site.Node.(*syntax.Call)
		if f.Matches(site.Scope(), call.Func) {
			uses = append(uses, f.bindEachRound(source, site, f.bindCall)...)
		}
	}
	return uses
}

// bindEachRound gives a call's use or, if the form follows loops, one for each round of those around the call.
func (f *Form) bindEachRound(
	source *framework.Source, site *framework.Site, bind func(*framework.Site, *python.Scope) Use,
) (uses []Use) {
	if use := bind(site, site.Scope()); use.Function != nil || !f.FollowsLoops {
		return []Use{use}
	}
	for _, scope := range source.Rounds(site) {
		round := bind(site, scope)
		round.InLoop = round.Function != nil
		// A loop that wraps a list's plain functions may also meet some that are tools already.
		if !round.InLoop || f.DecoratorOn(round.Function) == nil {
			uses = append(uses, round)
		}
	}
	return uses
}

func (f *Form) bindCall(site *framework.Site, scope *python.Scope) Use {
	use := Use{Form: f, Site: site, Arguments: BindArguments(scope, site.Node.(*syntax.Call), f.Positional...)}
	for _, keyword := range f.Options.Function {
		if use.Function == nil {
			use.Function, use.Owner = framework.Callable(use.Option(keyword))
		}
	}
	use.Bound = use.Owner != nil
	return use
}
