package framework

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Mentions reports whether the text of any module has one of the words, even in a comment. It is for skipping work
// that cannot find anything; Imports and ContainsNode say what the code does.
func (s *Source) Mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		key := mentionKey{word, len(s.Modules)}
		found, isKnown := s.mentioned.Load(key)
		if !isKnown {
			found = slices.ContainsFunc(s.Modules, func(module *python.Module) bool { return module.File.Mentions(word) })
			s.mentioned.Store(key, found)
		}
		return found.(bool)
	})
}

// mentionKey has the number of modules, since one that is added later may have the word.
type mentionKey struct {
	word    string
	modules int
}

// WalkMentions visits each node of a module whose text has one of the words.
func WalkMentions(module *python.Module, words []string, visit func(*Site)) {
	var offsets []int
	for _, word := range words {
		offsets = slices.AppendSeq(offsets, module.File.Offsets(word))
	}
	walkOffsets(module, offsets, func(node syntax.Node, within *Site) {
		visit(&Site{Module: module, Node: node, Within: within})
	})
}

// WalkWords is WalkMentions without the places where a word is part of a longer one.
func WalkWords(module *python.Module, words []string, visit func(node syntax.Node, within *Site)) {
	var offsets []int
	for _, word := range words {
		offsets = append(offsets, module.File.WordOffsets(word)...)
	}
	walkOffsets(module, offsets, visit)
}

func walkOffsets(module *python.Module, offsets []int, visit func(node syntax.Node, within *Site)) {
	if len(offsets) == 0 {
		return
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
