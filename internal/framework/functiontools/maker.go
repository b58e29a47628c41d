package functiontools

import (
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// addMaker tells the worker which code makes the tool, if importing the tool's file and looking its name up would not
// give it: the tool is inside a factory, or is registered with an agent.
func (r *Reading) addMaker() {
	site := r.makerSite()
	if site == nil {
		return
	}
	maker := spec.Object{
		{Key: "file", Value: site.Module.Path}, {Key: "import_roots", Value: site.Module.ImportRoots()},
		{Key: "within", Value: site.Enclosing()}, {Key: "line", Value: site.Location().Line},
		{Key: "function", Value: r.entryPlace()},
	}
	r.Recipe = r.Recipe.With("maker", maker)
	if site.Module.Path != r.File {
		r.Loads = append(r.Loads, site.Module)
	}
	outermost := site
	for outermost.Within != nil {
		outermost = outermost.Within
	}
	if outermost != site {
		r.Source.Construction(outermost.Definition(), true).Apply(&r.Tool)
	}
}

// entryPlace gives the file and symbol of the tool's function, or nil if the framework may get another in its place.
func (r *Reading) entryPlace() []string {
	if r.Entry == nil || r.Wrappers.Replaced || r.Use.Wrapped {
		return nil
	}
	return []string{r.Entry.Scope.Module.Path, framework.Symbol(r.Entry.Scope, r.Entry.Def.Name.ID)}
}

func (r *Reading) makerSite() *framework.Site {
	site := r.Use.Site
	switch {
	case r.Use.Form.Registers, r.Use.InLoop:
		return site
	case r.Use.makesObject():
		if site.Function() != nil && usesLocals(site) {
			return site
		}
	case r.Entry != nil && r.Owner == nil:
		if def := framework.SiteOf(r.Entry); def.Function() != nil && r.Entry.Class() == nil {
			return def
		}
	}
	return nil
}

// usesLocals reports whether an expression names a variable of a function that it is in.
func usesLocals(site *framework.Site) bool {
	return framework.ContainsNode([]syntax.Node{site.Node}, func(name *syntax.Name) bool {
		for outer := site.Within; outer != nil; outer = outer.Within {
			if function, ok := outer.Definition().(*python.Function); ok {
				if _, isLocal := function.Body().Lookup(name.ID); isLocal {
					return true
				}
			}
		}
		return false
	})
}
