package code

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var SharedState = &lint.Rule{
	Name: "code-shared-state", Severity: lint.Warning,
	Finds: "An argument that a call leaves in the tool's attributes, a global or a mutable default, where keeping it is " +
		"not the tool's purpose",
	Cost: "The next call, perhaps another user's, is changed by an argument that it did not give.",
	Fix:  "work on a local variable or a copy; a nested value needs copy.deepcopy",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 FILTERS = {"tidal": True}


 def list_ports(coast: str = "") -> str:
     """List the ports that have tide tables. Use it when the user asks which places are covered."""
-    filters = FILTERS
+    filters = dict(FILTERS)
     if coast:
         filters["coast"] = coast
     return requests.get("https://tides.test/ports", filters, timeout=10).text`},
	Check: checkSharedState,
}

// storedWrite is a write whose target outlives the call.
type storedWrite struct {
	write
	*stored
}

// placeKey stands for a stored place in a map.
type placeKey struct {
	owner any
	path  string
}

func (s *stored) key(depth int) placeKey {
	return placeKey{s.owner, strings.Join(s.path[:depth], "\x00")}
}

func checkSharedState(p *lint.Pass) {
	f := newStateFinder(p)
	var found []storedWrite
	// resets counts, for each place, the writes that undo what an earlier call left there.
	resets := map[placeKey]int{}
	assignedIn := map[placeKey]*callflow.Body{}
	for _, body := range f.bodies {
		for _, w := range f.writesOf(body).all {
			place := f.storedAt(w.body, w.target)
			if place == nil {
				continue
			}
			written := asGrowth(storedWrite{w, place})
			// Two assignments of one place in one function are taken for the branches of a choice.
			key := written.key(len(written.path))
			if f.isReset(written) {
				resets[key]++
			} else if written.change == assigns && assignedIn[key] == body && !f.reads(written, w.value) {
				resets[key] += 2
			}
			if written.change == assigns {
				assignedIn[key] = body
			}
			if !written.isCopy && written.change != shrinks && !f.isIntoCopy(w) {
				found = append(found, written)
			}
		}
	}
	reported := map[placeKey]bool{}
	for _, w := range found {
		key := placeKey{w.body, w.path[0]}
		if reported[key] || f.isUndone(w, resets) || isStoreByName(w.stored) {
			continue
		}
		if t, param := f.leftByAccident(w); t != nil {
			reported[key] = true
			p.ReportNode(w.body.Module(), f.placeToShow(w), t, "%s leaves %s in %s for the next call", t.Name, param, w.title())
		}
	}
}

// asGrowth reads d[key] = value, with a key that is computed, as an addition to d.
func asGrowth(w storedWrite) storedWrite {
	item, isItem := w.target.(*syntax.Subscript)
	if isItem && keyOf(item.Index) == anyKey {
		w.path = w.path[:len(w.path)-1]
		if w.change == assigns {
			w.change, w.value = grows, &syntax.Tuple{Items: []syntax.Expr{w.value, item.Index}}
		}
	}
	return w
}

// isIntoCopy reports whether a write sets an item or attribute of a shallow copy, which leaves the original alone.
func (f *stateFinder) isIntoCopy(w write) bool {
	container := containerOf(w.target)
	if container == nil || w.change == grows && !isAugmented(w) {
		return false
	}
	place := f.storedAt(w.body, container)
	return place != nil && place.isCopy
}

func isAugmented(w write) bool {
	_, ok := w.statement.(*syntax.AugAssign)
	return ok
}

func containerOf(target syntax.Expr) syntax.Expr {
	switch n := target.(type) {
	case *syntax.Subscript:
		return n.Value
	case *syntax.Attribute:
		return n.Value
	}
	return nil
}

// reads reports whether an expression has a write's target in it, or tests for it with "in".
func (f *stateFinder) reads(w storedWrite, expr syntax.Expr) bool {
	return astutil.Contains(expr, func(part syntax.Expr) bool {
		if test, ok := part.(*syntax.Compare); ok && strings.HasSuffix(test.Ops[0], "in") {
			part = &syntax.Subscript{Value: test.Operands[1], Index: test.Operands[0]}
		}
		place := f.storedAt(w.body, part)
		return place != nil && place.owner == w.owner && slices.Equal(place.path, w.path)
	})
}

func (f *stateFinder) isReset(w storedWrite) bool {
	if w.change != assigns {
		return w.change == shrinks
	}
	_, fromVariable := w.value.(*syntax.Name)
	restores := fromVariable && f.reads(w, w.value)
	return restores || (len(w.conditions) == 0 || w.inElse) && !f.reads(w, w.value)
}

// isUndone reports whether another write, in any tool, resets the place or what holds it.
func (f *stateFinder) isUndone(w storedWrite, resets map[placeKey]int) bool {
	count := 0
	for depth := range w.path {
		count += resets[w.key(depth+1)]
	}
	return count > 1 || count == 1 && !f.isReset(w)
}

// leftByAccident gives the tool and the parameter whose value a write leaves behind, unless that seems to be meant.
func (f *stateFinder) leftByAccident(w storedWrite) (*lint.Tool, string) {
	t, param := f.argumentIn(w.body, w.value)
	isDefaults := w.isOfParams || hasWord(defaultsWords, w.path...)
	isOptional := false
	for _, condition := range w.conditions {
		if w.change == assigns && f.reads(w, condition) {
			return nil, "" // It is made on first use, or renewed when it differs.
		}
		if by, name := f.argumentIn(w.body, condition); by != nil {
			isOptional = true
			if t == nil && (w.isAlias || isDefaults) {
				t, param = by, name
			}
		}
	}
	if t == nil {
		return nil, ""
	}
	purpose := purposeOf(t)
	isRecord := slices.Contains(w.path, anyKey)
	isRequest := hasWord(requestWords, w.path...)
	var isAccident bool
	switch {
	case purpose == configuring || w.change == grows && !f.keepsGrowing(w):
	case purpose == storing:
		isAccident = isDefaults && (w.isAlias || w.isOfParams) || isRequest && w.isAlias && !isRecord
	case w.change == grows:
		isAccident = isDefaults || isRequest && !isRecord || purpose == reading ||
			(w.isAlias || w.ofSelf) && isFilled(w.initial)
	default:
		isAccident = isDefaults || purpose == reading || !isRecord && (w.isAlias || isRequest || w.ofSelf)
	}
	if w.change == assigns && !isOptional && !f.reads(w, w.value) {
		// Each call of this function overwrites it, so only other code can see the last one's.
		isAccident = isAccident && w.isAlias && (isDefaults || isRequest) && isUsedElsewhere(w)
	}
	if !isAccident || !f.isUsedAfter(w) {
		return nil, ""
	}
	return t, param
}

// keepsGrowing is false for a counter, and for += on a variable that only gets a new string or number.
func (f *stateFinder) keepsGrowing(w storedWrite) bool {
	statement, augments := w.statement.(*syntax.AugAssign)
	if !augments || statement.Op == "|" || len(w.path) == 1 && isContainer(w.initial) {
		return true
	}
	if name, ok := w.target.(*syntax.Name); ok && !slices.Contains(f.writesOf(w.body).outer, name.ID) {
		return astutil.JSONType(w.body.Scope, statement.Value) == "array"
	}
	_, isText := unwrapField(w.initial).(string)
	kind := astutil.JSONType(w.body.Scope, statement.Value)
	return isText || kind == "array" || kind == "string"
}

// isUsedAfter reports whether the function goes on to use what it changed, or leaves that to its caller. Looking up
// one item of what grew, or counting them, is how a store is used.
func (f *stateFinder) isUsedAfter(w storedWrite) (used bool) {
	if t := f.tools[w.body.Function]; t.Entry != w.body.Function && (w.isAlias || w.change == assigns) {
		return true
	}
	end := w.statement.Range().End
	syntax.WalkAll(w.body.Function.Def.Body, func(node syntax.Node) bool {
		if used || node.Range().End <= end {
			return false
		}
		switch n := node.(type) {
		case *syntax.Subscript:
			if _, isSlice := n.Index.(*syntax.Slice); !isSlice && keyOf(n.Index) == anyKey && w.change == grows {
				return false
			}
		case *syntax.Call:
			if name := syntax.LastName(n.Func); w.change == grows && (name == "len" || name == "get" && len(n.Keywords) == 0) {
				return name == "get" && len(n.Args) > 1
			}
			call := w.body.CallAt(n)
			used = call != nil && call.Target() != nil && astutil.HasIdentifier(call.Target().Def, w.path[0])
		case *syntax.Name, *syntax.Attribute:
			place := f.storedAt(w.body, n.(syntax.Expr))
			used = place != nil && place.owner == w.owner && place.path[0] == w.path[0]
		}
		return true
	})
	return used
}

// isUsedElsewhere reports whether the file names the state outside this function and its own declaration.
func isUsedElsewhere(w storedWrite) bool {
	outside := 0
	for offset := range words.Offsets(w.body.Module().File.Text, strings.TrimSuffix(w.path[0], "()")) {
		if !w.body.Function.Def.Contains(syntax.Span{Start: offset, End: offset}) {
			outside++
		}
		if outside > 1 {
			return true
		}
	}
	return false
}

// placeToShow is the assignment that should have made a copy or, if there is none, the write itself.
func (f *stateFinder) placeToShow(w storedWrite) syntax.Node {
	root := w.target
	for containerOf(root) != nil {
		root = containerOf(root)
	}
	if name, ok := root.(*syntax.Name); ok && f.writesOf(w.body).latest(name) != nil {
		return f.writesOf(w.body).latest(name).statement
	}
	return w.statement
}

func isFilled(initial python.Value) bool {
	switch value := unwrapField(initial).(type) {
	case *python.List:
		return len(value.Items) > 0
	case *python.Dict:
		return len(value.Keys) > 0
	}
	return false
}
