package framework

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// CheckInstances records a gap wherever a class makes tools besides those that were read from it: in a factory that
// defines it anew each time, or where it is constructed with a name that none of them has.
func (s *Source) CheckInstances(framework string, lineage *Lineage, read ...Tool) {
	if len(read) == 0 || s.IsHost(lineage.Scope.Module) {
		return
	}
	if class := SiteOf(lineage.Class); class.Function() != nil {
		name := lineage.Declarations("name")[0]
		if name.IsSet() && Varies(name.Value) && s.Repeats(class, nil) != python.Never {
			s.AddGap(framework, class, ComputedName, nil)
		}
	}
	sites := s.Instantiations(lineage.Class)
	for _, site := range sites {
		name, given := lineage.nameGivenAt(site)
		text, known := name.(string)
		isOther := !slices.ContainsFunc(read, func(tool Tool) bool { return tool.Name == text })
		switch {
		case !given:
		case known && isOther && len(sites) > 1:
			s.AddGap(framework, site, "this makes one more tool of "+lineage.Def.Name.ID+", under another name", nil)
		case !known && (len(sites) > 1 || s.Repeats(site, nil) != python.Never):
			s.AddGap(framework, site, ComputedName, nil)
		}
	}
}

// nameGivenAt gives the name of an instance, if its constructor's arguments decide that.
func (l *Lineage) nameGivenAt(site *Site) (name python.Value, given bool) {
	call := site.Node.(*syntax.Call)
	if len(call.Args)+len(call.Keywords) == 0 {
		return nil, false
	}
	attribute := l.Construct(site.Scope().Arguments(call)).Attribute("name")
	if attribute.Missing {
		return nil, true
	}
	text, known := attribute.Value.(string)
	if known {
		return text, text != l.Declarations("name")[0].Value
	}
	return nil, Varies(attribute.Value)
}

// CheckMadeClasses records a gap at each type(name, bases, fields) that makes a class of a family.
func (s *Source) CheckMadeClasses(framework string, family Family) {
	isBase := func(base python.Value) bool {
		class, inTree := base.(*python.Class)
		return python.Is(base, family.Bases...) || inTree && family.Has(class)
	}
	for _, site := range s.CallsNamed("type") {
		call := site.Node.(*syntax.Call)
		if len(call.Args) != 3 {
			continue
		}
		if bases, ok := site.Scope().Eval(call.Args[1]).(*python.List); ok && slices.ContainsFunc(bases.Items, isBase) {
			s.AddGap(framework, site, "the class of a tool is made here as the code runs", nil)
		}
	}
}
