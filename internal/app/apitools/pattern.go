package apitools

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode"
)

var (
	unicodeEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\u([0-9a-fA-F]{4})`) })
	lookaround    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\(\?<?[=!](?:[^()\\]|\\.|\((?:[^()\\]|\\.)*\))*\)`)
	})
)

// goPattern rewrites a JavaScript pattern for Go. Lookarounds, which Go lacks, are dropped, so it may match more.
func goPattern(pattern string) string {
	if !strings.Contains(pattern, `\u`) && !strings.Contains(pattern, "(?") {
		return pattern
	}
	return lookaround().ReplaceAllString(unicodeEscape().ReplaceAllString(pattern, `\x{$1}`), "")
}

// textMatching makes a text that a pattern matches, with each open repetition taken about so many times.
func textMatching(pattern string, repeats int) string {
	parsed, err := syntax.Parse(goPattern(pattern), syntax.Perl)
	if err != nil {
		return ""
	}
	var text strings.Builder
	var write func(node *syntax.Regexp)
	repeat := func(node *syntax.Regexp, count int) {
		for i := 0; i < count && text.Len() < maxSampleText; i++ {
			before := text.Len()
			write(node.Sub[0])
			if text.Len() == before {
				break
			}
		}
	}
	write = func(node *syntax.Regexp) {
		switch node.Op {
		case syntax.OpLiteral:
			text.WriteString(string(node.Rune))
		case syntax.OpCharClass:
			text.WriteString(plainCharacter(node.Rune))
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			text.WriteByte('a')
		case syntax.OpStar, syntax.OpPlus:
			repeat(node, repeats)
		case syntax.OpRepeat:
			count := max(node.Min, repeats)
			if node.Max >= 0 {
				count = min(count, node.Max)
			}
			repeat(node, count)
		case syntax.OpAlternate:
			before := text.Len()
			for i := 0; i < len(node.Sub) && text.Len() == before; i++ {
				write(node.Sub[i])
			}
		case syntax.OpCapture, syntax.OpConcat:
			for _, sub := range node.Sub {
				write(sub)
			}
		}
	}
	write(parsed)
	return text.String()
}

// plainCharacter picks from a class, which is given as pairs of a first and a last character.
func plainCharacter(ranges []rune) string {
	for _, wanted := range "a1A" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= wanted && wanted <= ranges[i+1] {
				return string(wanted)
			}
		}
	}
	for i := 0; i < len(ranges); i += 2 {
		if first := max(ranges[i], ' '); first <= ranges[i+1] && unicode.IsPrint(first) {
			return string(first)
		}
	}
	return ""
}
