package superagi

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// lookUpFirst gives the edits that try get_tool_config before a read of the environment. The read stays, since it works
// on a host that has the variable, and get_tool_config never looks there.
func lookUpFirst(p *lint.Pass, scope *python.Scope, read, key syntax.Expr) []pyedit.Edit {
	module, name := scope.Module, python.Str(scope.Eval(key))
	method, inFunction := scope.Owner().(*python.Function)
	switch {
	case scope.Owner() == nil:
		return lookUpAtEachUse(p, lint.UseAt(module, read), name)
	case !inFunction || !canLookUp(p, method) || !readsValue(method, name):
		return nil
	}
	body := p.Flow.Body(method)
	test, isTest := read.(*syntax.Compare)
	if !isTest {
		return replaceWithLookup(body, read, key, read)
	}
	joined := map[string]string{"in": " is not None or ", "not in": " is None and "}[test.Ops[0]]
	written := lookupText(body, key, nil) + joined + strings.ReplaceAll(astutil.Text(module, read), "\r\n", "\n")
	return []pyedit.Edit{pyedit.Replace(read, inPlaceOf(module, read, written))}
}

// readsValue reports whether a method uses a variable's value. One that only tests it guards code that reads the
// environment for itself, such as a library's.
func readsValue(method *python.Function, name string) bool {
	return astutil.Contains(method.Def, func(read syntax.Expr) bool {
		key := environmentKey(method.Body(), read)
		if _, isTest := read.(*syntax.Compare); isTest || key == nil || method.Body().Eval(key) != name {
			return false
		}
		return !isOnlyTested(lint.UseAt(method.Scope.Module, read))
	})
}

func isOnlyTested(use lint.Use) bool {
	switch use.Parent().(type) {
	case *syntax.If, *syntax.Assert, *syntax.UnaryOp:
		return true
	case *syntax.Compare:
		return astutil.Contains(use.Parent(), astutil.IsNone)
	}
	if variable := use.AssignedTo(); variable != nil {
		uses, isLocal := lint.UseAt(use.Scope.Module, variable).LocalUses()
		isValue := func(use lint.Use) bool { return use.AssignedTo() != nil || !isOnlyTested(use) }
		return isLocal && len(uses) > 0 && !slices.ContainsFunc(uses, isValue)
	}
	return false
}

// lookUpAtEachUse is for a read into a module's variable. Every use must be in a method that can make a lookup.
func lookUpAtEachUse(p *lint.Pass, read lint.Use, key string) (edits []pyedit.Edit) {
	module := read.Scope.Module
	variable, ok := read.AssignedTo().(*syntax.Name)
	if _, isTest := read.Node.(*syntax.Compare); !ok || isTest || len(read.Parents) > 1 || !lint.IsASCIIName(key, "_") {
		return nil
	}
	// os.environ[...] would still stop the import where only the form has the key.
	if item, ok := read.Node.(*syntax.Subscript); ok {
		edits = append(edits, pyedit.Replace(item, fmt.Sprintf("%s.get(%q)", astutil.Text(module, item.Value), key)))
	}
	isValueUsed := false
	for _, use := range p.UsesOfName(variable.ID) {
		if use.Node == variable {
			continue
		}
		if use.Scope.Module != module || use.Function == nil || !canLookUp(p, use.Function) || isRebound(use, variable.ID) {
			return nil
		}
		quote, ok := quoteAt(use)
		if !ok {
			return nil
		}
		lookup := fmt.Sprintf("%s.get_tool_config(%s) or %s", use.Function.Def.Params[0].Name, quote+key+quote, variable.ID)
		edits = append(edits, pyedit.Replace(use.Node, inPlaceOf(module, use.Node, lookup)))
		isValueUsed = isValueUsed || !isOnlyTested(use)
	}
	if !isValueUsed {
		return nil
	}
	return edits
}

// isRebound reports whether a use of a module's variable may be of something else with its name, or may change it.
func isRebound(use lint.Use, name string) bool {
	_, isLocal := use.Scope.Lookup(name)
	return isLocal || !astutil.IsName(use.Node, name) || use.Scope.Module.File.HasGlobal(use.Function.Def.Span) ||
		slices.ContainsFunc(use.Parents, func(parent syntax.Node) bool {
			switch n := parent.(type) {
			case *syntax.Lambda, *syntax.ClassDef:
				return use.Function.Def.Contains(n.Range())
			case *syntax.Comprehension:
				return slices.ContainsFunc(n.Clauses, func(c syntax.ForClause) bool { return astutil.UsesName(c.Target, name) })
			}
			return false
		})
}

// quoteAt picks the quote for a new string. Python 3.10 cannot have an f-string's own quote inside its braces.
func quoteAt(use lint.Use) (quote string, ok bool) {
	isTaken := map[byte]bool{}
	for _, parent := range use.Parents {
		if field, ok := parent.(*syntax.FormattedValue); ok {
			isTaken[field.Quote[0]] = true
		}
	}
	if !isTaken['"'] {
		return `"`, true
	}
	return "'", !isTaken['\'']
}
