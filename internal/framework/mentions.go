package framework

import (
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"toolkit/internal/base/parallel"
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

// WalkMentions visits each node of a module whose text has one of the words, except in decorators and signatures.
func WalkMentions(module *python.Module, words []string, visit func(*Site)) {
	walkMentions(module, words, func(node syntax.Node, within *Site) {
		visit(&Site{Module: module, Node: node, Within: within})
	})
}

func walkMentions(module *python.Module, words []string, visit func(node syntax.Node, within *Site)) {
	var offsets []int
	for _, word := range words {
		offsets = slices.AppendSeq(offsets, occurrences(module.File.Text, word))
	}
	slices.Sort(offsets)
	var scan func(body []syntax.Stmt, within *Site)
	scan = func(body []syntax.Stmt, within *Site) {
		syntax.WalkAll(body, func(node syntax.Node) bool {
			span := node.Range()
			if i, _ := slices.BinarySearch(offsets, span.Start); i == len(offsets) || offsets[i] >= span.End {
				return false
			}
			switch n := node.(type) {
			case *syntax.ClassDef:
				scan(n.Body, &Site{Module: module, Node: n, Within: within})
				return false
			case *syntax.FunctionDef:
				scan(n.Body, &Site{Module: module, Node: n, Within: within})
				return false
			}
			visit(node, within)
			return true
		})
	}
	if len(offsets) > 0 {
		scan(module.File.Body, nil)
	}
}

func mentions(text, word string) bool {
	for range occurrences(text, word) {
		return true
	}
	return false
}

// commonBytes are those of Python source, the commonest first.
const commonBytes = " etsrnaoil_cdpum.fgh"

// occurrences gives the offsets of a word, which is not empty. It looks for the word's rarest byte;
// strings.Index looks for the first, and stops far more often.
func occurrences(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		rarest := rarestByte(word)
		for start := 0; start+len(word) <= len(text); start++ {
			skipped := strings.IndexByte(text[start+rarest:], word[rarest])
			if skipped < 0 {
				return
			}
			start += skipped
			if text[start] == word[0] && strings.HasPrefix(text[start:], word) && !yield(start) {
				return
			}
		}
	}
}

func rarestByte(word string) (position int) {
	highest := 0
	for i := range len(word) {
		rank := strings.IndexByte(commonBytes, word[i])
		if rank < 0 {
			return i
		}
		if rank > highest {
			position, highest = i, rank
		}
	}
	return position
}
