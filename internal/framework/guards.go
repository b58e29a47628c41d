package framework

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Guard is a condition that must be met for a site to run.
type Guard struct {
	// Node is the test, or the pattern or handler that stands for one.
	Node syntax.Node
	// Text is a clause, as in "GRILL_FITTED is set". It is "" if the condition cannot be put in words.
	Text string
}

// OfferIf marks the tool as offered only under some conditions, if there are any.
func (t *Tool) OfferIf(guards []Guard) {
	for _, guard := range guards {
		t.Conditional = true
		switch {
		case t.Condition == "":
			t.Condition = guard.Text
		case !strings.Contains(t.Condition, guard.Text):
			t.Condition += " and " + guard.Text
		}
	}
}

// Guards lists the conditions under which a site runs, as far as its own file shows, the outermost first. They are
// the branches that it is in, and the early returns before it.
func (s *Site) Guards() []Guard {
	if s == nil {
		return nil
	}
	w := &guardWalk{site: s, at: s.Node.Range()}
	w.block(s.block())
	return append(s.Within.Guards(), w.found...)
}

// Guards is Site.Guards with the conditions on the way to the site, if there is one way: those of its function's only
// call, and those of its module's only import.
func (s *Source) Guards(site *Site) (guards []Guard) {
	for range maxCallers {
		guards = append(site.Guards(), guards...)
		var ways []*Site
		if function := site.Function(); function != nil {
			ways = s.Callers(function)
		} else {
			ways = s.importsOf(site.Module)
		}
		if len(ways) != 1 {
			break
		}
		site = ways[0]
	}
	return guards
}

// importsOf lists the statements that import a module. It stops at the second.
func (s *Source) importsOf(module *python.Module) (sites []*Site) {
	x := s.index()
	if x.imports == nil {
		x.imports = map[string][]importer{}
		for _, m := range s.Modules {
			x.addImports(m)
		}
	}
	stem := path.Base(strings.TrimSuffix(strings.TrimSuffix(module.Path, ".py"), "/__init__"))
	for _, found := range x.imports[stem] {
		if found.module.LoadsDirectly(module) {
			sites = append(sites, Enclose(found.module, found.statement))
		}
		if len(sites) > 1 {
			break
		}
	}
	return sites
}

type importer struct {
	module    *python.Module
	statement syntax.Stmt
}

// addImports files each import statement under every name in it.
func (x *index) addImports(module *python.Module) {
	for _, imported := range module.ImportStatements() {
		add := func(dotted string) {
			for name := range strings.SplitSeq(dotted, ".") {
				known := x.imports[name]
				if len(known) == 0 || known[len(known)-1].statement != imported.Statement {
					x.imports[name] = append(known, importer{module, imported.Statement})
				}
			}
		}
		add(imported.Module)
		if from, ok := imported.Node.(*syntax.ImportFrom); ok {
			for _, alias := range from.Names {
				add(alias.Name)
			}
		}
	}
}

// guardWalk goes down through one scope's statements to a site.
type guardWalk struct {
	site  *Site
	at    syntax.Span
	found []Guard
}

// endsAfter reports whether a block ends after the site. The first block of a statement that does so holds the site.
func (w *guardWalk) endsAfter(block []syntax.Stmt) bool {
	return len(block) > 0 && block[len(block)-1].Range().End >= w.at.End
}

func (w *guardWalk) block(block []syntax.Stmt) {
	for _, statement := range w.site.Module.Branches(block) {
		if statement.Range().End >= w.at.End {
			break
		}
		switch n := statement.(type) {
		case *syntax.If:
			if leaves(n.Body) != leaves(n.Else) && !startsProgram(w.site.block()) {
				w.test(n.Test, leaves(n.Else))
			}
		case *syntax.Try:
			if slices.ContainsFunc(n.Handlers, func(h *syntax.Handler) bool { return leaves(h.Body) }) {
				w.imported(n)
			}
		}
	}
	if i := syntax.FirstReaching(block, w.at.End); i < len(block) {
		w.enter(block[i])
	}
}

func (w *guardWalk) enter(statement syntax.Stmt) {
	if statement == w.site.Node {
		return
	}
	switch n := statement.(type) {
	case *syntax.If:
		if n.Test.Range().Contains(w.at) {
			return
		}
		if !python.IsMainGuard(n) {
			w.test(n.Test, w.endsAfter(n.Body))
		}
		w.first(n.Body, n.Else)
	case *syntax.For:
		w.first(n.Body, n.Else)
	case *syntax.While:
		w.first(n.Body, n.Else)
	case *syntax.With:
		w.first(n.Body)
	case *syntax.Try:
		w.enterTry(n)
	case *syntax.Match:
		i := slices.IndexFunc(n.Cases, func(c syntax.MatchCase) bool { return w.endsAfter(c.Body) })
		if i >= 0 && !n.Subject.Range().Contains(w.at) {
			pattern := n.Cases[i].Pattern
			w.found = append(w.found, Guard{pattern, w.site.quote(n.Subject) + " matches " + w.site.quote(pattern)})
			w.block(n.Cases[i].Body)
		}
	case *syntax.ExprStmt, *syntax.Assign, *syntax.AnnAssign, *syntax.AugAssign, *syntax.Return:
		syntax.Walk(n, w.expression)
	}
}

// first enters the block that holds the site.
func (w *guardWalk) first(blocks ...[]syntax.Stmt) {
	if i := slices.IndexFunc(blocks, w.endsAfter); i >= 0 {
		w.block(blocks[i])
	}
}

func (w *guardWalk) enterTry(try *syntax.Try) {
	for _, handler := range try.Handlers {
		if handler.Contains(w.at) {
			w.found = append(w.found, Guard{Node: handler})
			w.block(handler.Body)
			return
		}
	}
	if w.endsAfter(try.Body) || w.endsAfter(try.Else) {
		w.imported(try)
		w.setUp(try)
	}
	w.first(try.Body, try.Else, try.Finally)
}

// setUp adds a guard for each thing that a try fetches before the site, and goes on without.
func (w *guardWalk) setUp(try *syntax.Try) {
	for _, step := range python.OptionalSetUp(try) {
		if step.Range().End <= w.at.Start && !startsProgram(try.Body) {
			w.found = append(w.found, Guard{step, w.site.Succeeds(step)})
		}
	}
}

// Succeeds puts in words the condition that an assignment raises nothing. A call is given by its name alone, since
// its arguments may hold a key.
func (s *Site) Succeeds(step *syntax.Assign) string {
	what := s.quote(step.Value)
	syntax.Walk(step.Value, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.Call)
		if isCall {
			what = "`" + syntax.LastName(call.Func) + "()`"
		}
		return !isCall
	})
	return what + " does not raise"
}

// imported adds a guard for a try that opens with an import, and goes on if that fails.
func (w *guardWalk) imported(try *syntax.Try) {
	goesOn := slices.ContainsFunc(try.Handlers, func(handler *syntax.Handler) bool {
		name := ""
		if handler.Type != nil {
			name = w.site.Text(handler.Type)
		}
		return (strings.Contains(name, "ImportError") || strings.Contains(name, "ModuleNotFoundError")) &&
			!ContainsNode(handler.Body, func(*syntax.Raise) bool { return true })
	})
	module := ""
	switch n := try.Body[0].(type) {
	case *syntax.Import:
		module = n.Names[0].Name
	case *syntax.ImportFrom:
		module = strings.Repeat(".", n.Level) + n.Module
	}
	// When the site is itself the import, the try only looks for the module in more than one place.
	_, isImport := w.site.Node.(*syntax.Import)
	_, isImportFrom := w.site.Node.(*syntax.ImportFrom)
	if goesOn && module != "" && !isImport && !isImportFrom {
		w.found = append(w.found, Guard{try, module + " can be imported"})
	}
}

// expression visits the parts of a simple statement, for "x if test else y" and "test and x".
func (w *guardWalk) expression(node syntax.Node) bool {
	if !node.Range().Contains(w.at) || node == w.site.Node {
		return false
	}
	switch n := node.(type) {
	case *syntax.List:
		// A list of tools is asked about for each of its items.
		if i := syntax.FirstReaching(n.Items, w.at.End); i < len(n.Items) {
			syntax.Walk(n.Items[i], w.expression)
		}
		return false
	case *syntax.IfExp:
		if !n.Test.Range().Contains(w.at) {
			w.test(n.Test, n.Body.Range().Contains(w.at))
		}
	case *syntax.BoolOp:
		for _, operand := range n.Values {
			if operand.Range().End <= w.at.Start {
				w.test(operand, n.Op == "and")
			}
		}
	case *syntax.Comprehension:
		for _, clause := range n.Clauses {
			for _, test := range clause.Ifs {
				if n.Item.Range().Contains(w.at) {
					w.test(test, true)
				}
			}
		}
	}
	return true
}

// test adds a guard for a test that must come out as wanted, unless it always does.
func (w *guardWalk) test(test syntax.Expr, wanted bool) {
	if truth := w.site.Scope().Truth(test); truth == python.Maybe || (truth == python.Always) != wanted {
		w.found = append(w.found, Guard{test, w.site.Phrase(test, wanted)})
	}
}

// leaves reports whether a block ends by skipping the statements after it. One that raises stops the whole program.
func leaves(block []syntax.Stmt) bool {
	if len(block) == 0 {
		return false
	}
	switch n := block[len(block)-1].(type) {
	case *syntax.Return:
		return true
	case *syntax.Simple:
		return n.Keyword != "pass"
	}
	return false
}

// startsProgram reports whether a function runs a server or an agent. After an early return there, as for --version,
// nothing is offered at all.
func startsProgram(body []syntax.Stmt) (starts bool) {
	syntax.WalkAll(body, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.Call); ok {
			verb, _, _ := strings.Cut(syntax.LastName(call.Func), "_")
			starts = starts || slices.Contains([]string{"run", "serve", "kickoff", "invoke", "ainvoke"}, verb)
		}
		_, isNested := node.(*syntax.FunctionDef)
		return !isNested && !starts
	})
	return starts
}
