package framework

import (
	"encoding/json"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Construction is how a tool's class, or the factory that it is in, gets its arguments.
type Construction struct {
	Arguments python.Arguments
	// site is the instantiation that they come from, or nil.
	site *Site
}

// Construction takes the arguments of a class or a function from the manifest or else, if search is set, from a call
// in the source.
func (s *Source) Construction(callee python.Value, search bool) Construction {
	var best Construction
	module, name := SiteOf(callee).Module, ""
	switch definition := callee.(type) {
	case *python.Class:
		name = definition.Def.Name.ID
	case *python.Function:
		name = definition.Def.Name.ID
	}
	if init, stated := s.Inits[module.Path+":"+name]; stated {
		for _, member := range init {
			best.Arguments.Set(member.Key, constant(member.Value))
		}
		return best
	}
	if !search {
		return best
	}
	bestRank := 0
	for _, site := range s.Calls(name, func(called python.Value) bool { return called == callee }) {
		candidate := Construction{site.Scope().Arguments(site.Node.(*syntax.Call)), site}
		if rank := candidate.rank(module); rank > bestRank && !s.IsHost(site.Module) {
			best, bestRank = candidate, rank
		}
	}
	return best
}

// Instantiations lists the places that construct a class.
func (s *Source) Instantiations(class *python.Class) []*Site {
	return s.Calls(class.Def.Name.ID, func(callee python.Value) bool { return callee == class })
}

// rank scores an instantiation: constant arguments count most, and then being in the class's own file. It is 0 if the
// worker could not repeat it.
func (c Construction) rank(home *python.Module) int {
	if c.Arguments.Open {
		return 0
	}
	rank := 3
	for _, value := range slices.Concat(c.Arguments.Positional, c.Arguments.Named.Values) {
		if _, passedIn := value.(python.Parameter); passedIn || value == nil {
			return 0
		}
		if staticArgument(value) == nil {
			rank = 1
		}
	}
	if c.site.Module == home {
		rank++
	}
	return rank
}

// constant turns a manifest's value into Python's. Text with a ${KEY} in it is not known.
func constant(data any) python.Value {
	switch v := data.(type) {
	case nil:
		return python.None{}
	case bool:
		return v
	case string:
		if !strings.Contains(v, "${") {
			return v
		}
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return whole
		}
	}
	return nil
}

// staticArgument describes a constant or an environment variable for the worker. It returns nil for anything else.
func staticArgument(value python.Value) spec.Object {
	_, isMember := value.(python.Member)
	if data, known := new(hints.Reader).Data(value); known && !isMember {
		return spec.Object{{Key: "value", Value: data}}
	}
	var key python.Value
	var fallback python.Value = python.None{}
	opaque, _ := value.(python.Opaque)
	if item, ok := opaque.Expr.(*syntax.Subscript); ok && python.Is(opaque.Scope.Eval(item.Value), "os.environ") {
		key = opaque.Scope.Eval(item.Index)
	} else if callee, call, scope := python.CallOf(value); python.Is(callee, "os.getenv", "os.environ.get") {
		key = scope.Eval(call.Argument(0, "key"))
		if call.Argument(1, "default") != nil {
			fallback = scope.Eval(call.Argument(1, "default"))
		}
	}
	name, named := key.(string)
	if data, known := new(hints.Reader).Data(fallback); named && known {
		return spec.Object{{Key: "variable", Value: name}, {Key: "value", Value: data}}
	}
	return nil
}

// Apply tells the worker how to repeat the instantiation, and the author where it is.
func (c Construction) Apply(tool *Tool) {
	if c.site == nil {
		return
	}
	call := c.site.Node.(*syntax.Call)
	var arguments []any
	written := func(name string, value python.Value, expr syntax.Expr) {
		argument := staticArgument(value)
		if argument == nil && expr != nil {
			argument = spec.Object{{Key: "expression", Value: c.site.Text(expr)}}
		}
		if argument != nil {
			arguments = append(arguments, argument.With("name", name))
			tool.Uses = append(tool.Uses, value)
		}
	}
	for i, value := range c.Arguments.Positional {
		written("", value, call.Args[min(i, len(call.Args)-1)])
	}
	for i, key := range c.Arguments.Named.Keys {
		written(python.Str(key), c.Arguments.Named.Values[i], call.Keyword(python.Str(key)))
	}
	if len(arguments) == 0 {
		return
	}
	var roots []any
	for _, root := range c.site.Module.ImportRoots() {
		roots = append(roots, root)
	}
	at := Locate(c.site.Module, call.Span)
	tool.Recipe = tool.Recipe.With("instantiation", spec.Object{
		{Key: "file", Value: at.File}, {Key: "import_roots", Value: roots}, {Key: "arguments", Value: arguments},
		{Key: "line", Value: at.Line}, {Key: "locals", Value: c.site.locals()},
	})
}

// locals gives the expression behind each variable that is set on the way to a site, but not by importing its file.
func (s *Site) locals() (variables spec.Object) {
	var search func(body []syntax.Stmt, local bool)
	search = func(body []syntax.Stmt, local bool) {
		syntax.WalkAll(body, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.FunctionDef:
				if n.Contains(s.Node.Range()) {
					search(n.Body, true)
				}
				return false
			case *syntax.If:
				if python.IsMainGuard(n) && !local {
					search(n.Body, true)
					return false
				}
			}
			name, value := Assignment(node)
			if name != nil && local && value != nil && value.Range().End <= s.Node.Range().Start {
				variables = variables.With(name.ID, s.Text(value))
			}
			return true
		})
	}
	search(s.Module.File.Body, false)
	return variables
}
