package framework

import (
	"slices"
	"sync/atomic"

	"toolkit/internal/base/parallel"
	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Mentions reports whether the text of any module has one of the words, even in a comment. It is for skipping work
// that cannot find anything; Imports and ContainsNode say what the code does.
func (s *Source) Mentions(words ...string) bool {
	if slices.Contains(words, "") {
		return len(s.Modules) > 0
	}
	return s.anyMentioning(words, func(*python.Module) bool { return true })
}

// anyMentioning reports whether a module whose text has one of the words passes a test. The test runs in parallel, so
// it may read only syntax.
func (s *Source) anyMentioning(words []string, test func(*python.Module) bool) bool {
	var found atomic.Bool
	parallel.Each(len(s.Modules), func(i int) {
		module := s.Modules[i]
		isMentioned := func(word string) bool { return mentions(module.File.Text, word) }
		if !found.Load() && slices.ContainsFunc(words, isMentioned) && test(module) {
			found.Store(true)
		}
	})
	return found.Load()
}

// WalkMentions visits each node of a module whose text has one of the words.
func WalkMentions(module *python.Module, words []string, visit func(*Site)) {
	walkMentions(module, words, func(node syntax.Node, within *Site) {
		visit(&Site{Module: module, Node: node, Within: within})
	})
}

func walkMentions(module *python.Module, sought []string, visit func(node syntax.Node, within *Site)) {
	var offsets []int
	for _, word := range sought {
		offsets = slices.AppendSeq(offsets, words.Offsets(module.File.Text, word))
	}
	slices.Sort(offsets)
	var scan func(node syntax.Node, within *Site)
	scan = func(root syntax.Node, within *Site) {
		syntax.Walk(root, func(node syntax.Node) bool {
			decorators, params, body := partsOf(node)
			span := node.Range()
			if len(decorators) > 0 {
				span.Start = min(span.Start, decorators[0].Range().Start)
			}
			if i, _ := slices.BinarySearch(offsets, span.Start); i == len(offsets) || offsets[i] >= span.End {
				return false
			}
			if body == nil {
				visit(node, within)
				return true
			}
			for _, decorator := range decorators {
				scan(decorator, within)
			}
			for _, param := range params {
				if param.Default != nil {
					scan(param.Default, within)
				}
			}
			inside := &Site{Module: module, Node: node, Within: within}
			for _, statement := range body {
				scan(statement, inside)
			}
			return false
		})
	}
	if len(offsets) == 0 {
		return
	}
	for _, statement := range module.File.Body {
		scan(statement, nil)
	}
}

// partsOf takes a def or a class apart. It gives nils for any other node.
func partsOf(node syntax.Node) (decorators []syntax.Expr, params []*syntax.Param, body []syntax.Stmt) {
	switch n := node.(type) {
	case *syntax.ClassDef:
		return n.Decorators, nil, n.Body
	case *syntax.FunctionDef:
		return n.Decorators, n.Params, n.Body
	}
	return nil, nil, nil
}

func mentions(text, word string) bool {
	for range words.Offsets(text, word) {
		return true
	}
	return false
}
