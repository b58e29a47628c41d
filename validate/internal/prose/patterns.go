package prose

import (
	"slices"
	"strings"
	"sync"
)

// phrases is a set of patterns that all say one thing. A pattern is a list of steps: "a|b" is either word, "~" is up
// to maxGap words of any kind, and a leading "^" is the start of the clause. In Chinese, any text may stand between
// steps. They are much cheaper to build than regular expressions.
type phrases struct {
	english map[string][]pattern
	chinese [][][]string
}

type pattern struct {
	atStart bool
	// rest are the steps after the first. A gap is nil.
	rest [][]string
}

const maxGap = 4

func phrasesOf(patterns ...string) func() *phrases {
	return sync.OnceValue(func() *phrases {
		p := &phrases{english: map[string][]pattern{}}
		for _, written := range patterns {
			written, atStart := strings.CutPrefix(written, "^")
			var steps [][]string
			for step := range strings.FieldsSeq(written) {
				if step == "~" {
					steps = append(steps, nil)
				} else {
					steps = append(steps, strings.Split(step, "|"))
				}
			}
			if hasHan(written) {
				p.chinese = append(p.chinese, steps)
				continue
			}
			for _, first := range steps[0] {
				p.english[first] = append(p.english[first], pattern{atStart, steps[1:]})
			}
		}
		return p
	})
}

func (p *phrases) match(c clause) bool {
	for i, word := range c.words {
		for _, candidate := range p.english[word] {
			if (i == 0 || !candidate.atStart) && follows(c.words[i+1:], candidate.rest) {
				return true
			}
		}
	}
	return c.han != "" && slices.ContainsFunc(p.chinese, func(steps [][]string) bool { return holdsInOrder(c.han, steps) })
}

func follows(words []string, steps [][]string) bool {
	if len(steps) == 0 {
		return true
	}
	if steps[0] != nil {
		return len(words) > 0 && slices.Contains(steps[0], words[0]) && follows(words[1:], steps[1:])
	}
	for skipped := range min(maxGap, len(words)) + 1 {
		if follows(words[skipped:], steps[1:]) {
			return true
		}
	}
	return false
}

func holdsInOrder(text string, steps [][]string) bool {
	for _, choices := range steps {
		end := -1
		for _, choice := range choices {
			if i := strings.Index(text, choice); i >= 0 && (end < 0 || i+len(choice) < end) {
				end = i + len(choice)
			}
		}
		if end < 0 {
			return false
		}
		text = text[end:]
	}
	return true
}
