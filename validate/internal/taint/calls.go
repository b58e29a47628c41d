package taint

import (
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// arguments are the values of one call.
type arguments struct {
	*syntax.Call
	positional, named []value
	// unpacked is the first argument that is written with a star.
	unpacked value
}

func (a arguments) all() value { return either(slices.Concat(a.positional, a.named)...) }

// get gives the argument at a position, which may be negative, or under a name.
func (a arguments) get(position int, name string) value {
	found := unknown
	if star := slices.IndexFunc(a.Args, isStarred); star >= 0 && position >= star {
		found = either(a.unpacked.item(strconv.Itoa(position-star)), either(a.positional[star+1:]...))
	} else if position >= 0 && position < len(a.positional) {
		return a.positional[position]
	}
	for i, keyword := range a.Keywords {
		if keyword.Name == name && name != "" {
			return a.named[i]
		} else if keyword.Name == "" {
			found = either(found, a.named[i].item(name))
		}
	}
	return found
}

// from gives the tuple of the arguments from a position on, as *args receives it.
func (a arguments) from(position int) value {
	star := slices.IndexFunc(a.Args, isStarred)
	switch {
	case star < 0:
		return tupleOf(a.positional[min(position, len(a.positional)):])
	case star == position && star == len(a.Args)-1:
		return a.unpacked
	default:
		return either(a.positional[min(position, star):]...).heldUnder(AnyKey)
	}
}

func isStarred(expr syntax.Expr) bool {
	_, ok := expr.(*syntax.Starred)
	return ok
}

// asObject gives a dict or an object with a key for each keyword.
func (a arguments) asObject() value {
	object := unknown
	for i, keyword := range a.Keywords {
		field := a.named[i]
		if keyword.Name != "" {
			field = field.heldUnder(keyword.Name)
		}
		object = either(object, field)
	}
	return object
}

func (f *frame) call(call *syntax.Call) value {
	given := arguments{Call: call.HandedOver()}
	star := slices.IndexFunc(call.Args, isStarred)
	for i, argument := range call.Args {
		if i == star {
			given.unpacked = f.eval(argument.(*syntax.Starred).Value)
			given.positional = append(given.positional, given.unpacked.item(AnyKey))
		} else {
			given.positional = append(given.positional, f.eval(argument))
		}
	}
	for _, keyword := range call.Keywords {
		given.named = append(given.named, f.eval(keyword.Value))
	}
	given.positional = given.positional[len(call.Args)-len(given.Args):]
	object := unknown
	method, isMethod := given.Func.(*syntax.Attribute)
	if isMethod {
		object = f.eval(method.Value)
	}
	if f.body.OfSelf(given.Func) != "" {
		object = either(object, f.attributes())
	}
	name := syntax.LastName(given.Func)
	isTainted := func(v value) bool { return len(v.flows) > 0 }
	if !isTainted(object) && !slices.ContainsFunc(given.positional, isTainted) &&
		!slices.ContainsFunc(given.named, isTainted) {
		if name == "cwd" || name == "getcwd" {
			return value{text: WorkingFolder}
		}
		return unknown
	}
	switch callee := f.body.Callee(given.Func).(type) {
	case *python.Function:
		if f.analysis.graph.Follows(callee) {
			f.findSQL(given, name)
			return f.apply(callee, object, given)
		}
	case *python.Class:
		return f.construct(callee, given)
	case python.External:
		name = string(callee[strings.LastIndexByte(string(callee), '.')+1:])
		f.findSinks(given, string(callee), name, object)
		return f.libraryCall(given, string(callee), name, object)
	}
	f.findSinks(given, "", name, object)
	return f.libraryCall(given, "", name, object)
}

// apply does to a call's arguments what the function does to its parameters.
func (f *frame) apply(function *python.Function, object value, given arguments) value {
	bound := bind(function, given)
	withSelf := len(object.flows) > 0 && len(bound) < len(function.Def.Params)
	if withSelf {
		bound[function.Def.Params[0].Name] = object
	}
	inner := f.analysis.summaryOf(subject{function, withSelf})
	entering := Step{function.Def.Name.ID + "()", f.place(given.Call)}
	valueOf := func(source Source) value {
		v := bound[source.Param]
		for _, key := range source.Keys() {
			v = v.item(key)
		}
		return v
	}
	follow := func(within *flow) value {
		var leads []Source
		for _, lead := range within.leads {
			leads = append(leads, valueOf(lead).leads()...)
		}
		return f.asChecked(valueOf(within.Source)).changed(func(outer *flow) bool {
			outer.continueWith(within, leads, entering)
			return true
		})
	}
	for _, s := range inner.sinks {
		for _, arriving := range follow(s.flow).flows {
			if arriving.under == "" {
				f.summary.add(sink{arriving, s.kind, s.call, s.sendsSecret})
			}
		}
	}
	result := value{text: inner.result.text}
	for _, returned := range inner.result.flows {
		for _, part := range follow(returned).flows {
			result.flows = withFlow(result.flows, part)
		}
	}
	for source, kinds := range inner.checks {
		f.check(valueOf(source), kinds)
	}
	return result
}

// continueWith adds to a flow what a function that it is passed to does with it.
func (f *flow) continueWith(within *flow, leads []Source, entering Step) {
	f.safe |= f.proved(within.safe)
	f.surround(within.before, within.after, leads)
	f.under = within.under + f.under
	f.resolved = f.resolved || within.resolved
	for i, site := range within.sites {
		if f.sites[i].Module == nil {
			f.sites[i] = site
		}
	}
	f.addSteps(append([]Step{entering}, within.steps...)...)
}

func bind(function *python.Function, given arguments) map[string]value {
	bound := map[string]value{}
	params := passedParams(function)
	for i, param := range params {
		switch param.Kind {
		case syntax.VarPositional:
			bound[param.Name] = given.from(i)
		case syntax.VarKeyword:
			bound[param.Name] = given.asObject().changed(func(part *flow) bool {
				return !slices.ContainsFunc(params, func(named *syntax.Param) bool { return part.under == pathOf(named.Name) })
			})
		case syntax.KeywordOnly:
			bound[param.Name] = given.get(-1, param.Name)
		default:
			bound[param.Name] = given.get(i, param.Name)
		}
	}
	return bound
}
