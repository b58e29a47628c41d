package names

import (
	"cmp"

	"toolkit/validate/internal/lint"
)

var Duplicate = &lint.Rule{
	Name: "name-duplicate", Severity: lint.Error, OnLists: true,
	Finds: "Two tools of one name that are offered together; a warning if they may not both be",
	Cost:  "A model that is given both can call only one of them by that name.",
	Fix:   "rename one of them",
	Example: lint.Example{Sample: "crewai", File: "src/tides/moon.py", Diff: `
-@tool("moon_phase")
+@tool("moonrise")
 def moonrise() -> str:
     """Give tonight's moonrise. Use it when the user plans a night walk."""
     return "21:40"

 tools = [moon_phase, moonrise]`},
	Check: func(p *lint.Pass) {
		reported := map[*lint.Tool]bool{}
		for _, g := range p.Groups() {
			first := map[string]*lint.Tool{}
			for _, t := range g.Tools {
				key := t.ModelName
				if t.Framework.MatchName != nil {
					key = t.Framework.MatchName(key)
				}
				switch other := first[key]; {
				case key == "" || !hasName(t):
				case other == nil:
					first[key] = t
				case !reported[t] && g.Competes(t, other) && (g.Explicit || !mayBeOnTwoServers(t, other)):
					reported[t] = true
					p.Report(t.NameLocation(), t,
						"%s is also the name of %s in %s", t.ModelName, cmp.Or(other.Symbol, "a tool"), other.File).
						DowngradeIf(g.SameFolder || mayBeAlternatives(t, other), lint.Warning).
						// Classes that only share a file are there to be chosen from.
						DowngradeIf(!g.Explicit && !g.SameFolder && t.Object != nil && other.Object != nil, lint.Info).
						DowngradeIf(mayBeAlternatives(t, other) && len(p.Code.CallsNamed("remove_tool")) > 0, lint.Info)
				}
			}
		}
	},
}

// mayBeOnTwoServers is true of handlers that are made in different places, and that other code then puts on a server.
// A model gets each name after that of its server.
func mayBeOnTwoServers(a, b *lint.Tool) bool {
	isHandler := func(t *lint.Tool) bool { return t.Dispatched && !t.Framework.ListsTools && t.Entry != nil }
	return isHandler(a) && isHandler(b) && a.Entry.Scope != b.Entry.Scope
}

// mayBeAlternatives is true where code may register only one of two tools.
func mayBeAlternatives(a, b *lint.Tool) bool {
	isInFunction := func(t *lint.Tool) bool { return t.Entry != nil && !t.Dispatched && !t.Entry.TopLevel() }
	return a.Condition != b.Condition ||
		a.Server.File != "" && (isInFunction(a) || isInFunction(b)) && a.Entry != nil && b.Entry != nil &&
			a.Entry.Scope != b.Entry.Scope
}
