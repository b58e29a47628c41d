// Package syntax parses Python 3.8 to 3.14 into typed nodes with exact ranges.
package syntax

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Limits on what is read. Each is far beyond what people write.
const (
	MaxFileSize = 4 << 20
	MaxNesting  = 200
	// MaxChain bounds a + b + c and elif chains, which look flat but nest in the tree.
	MaxChain = 10_000
)

// File is one source file. Offsets in its nodes count bytes of Text.
type File struct {
	// Text is the source as UTF-8, without a byte-order mark and with its own line endings.
	Text     string
	Body     []Stmt
	Comments []Span
	// Calls are in the order in which they end.
	Calls []CallEntry

	globals    []int // the offsets of global and nonlocal
	grams      gramFilter
	indexOnce  sync.Once
	lineStarts []int
	countOnce  sync.Once
	runeCounts []int
}

// Error says why a file could not be read.
type Error struct {
	Span
	Message string
	// Limit marks a file that may be valid Python but is beyond our limits.
	Limit bool
}

func (e *Error) Error() string { return e.Message }

func errorAt(at Span, format string, args ...any) *Error {
	return &Error{Span: at, Message: fmt.Sprintf(format, args...)}
}

// Parse reads a file's bytes. With an error, the File still has the text, to locate and quote it.
func Parse(source []byte) (*File, *Error) { return ParseIf(source, nil) }

// ParseIf is Parse, but lets admit refuse the file before its nodes are built. Its weight is the number of its tokens,
// with more for each statement and definition.
func ParseIf(source []byte, admit func(weight int) *Error) (*File, *Error) {
	if len(source) > MaxFileSize {
		message := fmt.Sprintf("the file is larger than the limit of %d MB", MaxFileSize>>20)
		return &File{}, &Error{Message: message, Limit: true}
	}
	text, err := decodeSource(source)
	file := &File{Text: text, grams: newGramFilter(text)}
	if err != nil {
		return file, err
	}
	return file, run(file, func(p *parser) {
		if admit != nil {
			p.err = admit(weigh(p.tokens))
		}
		if p.err != nil {
			panic(bailout{})
		}
		file.Body = p.module()
		file.Calls = slices.Clone(p.callEntries)
	})
}

func weigh(tokens []token) int {
	// A statement may bind a name, and a definition may become a tool with a schema and findings.
	const statementWeight, definitionWeight = 8, 100
	weight := len(tokens)
	for _, t := range tokens {
		switch t.kind {
		case tokNewline, tokSemicolon:
			weight += statementWeight
		case kwDef, kwClass:
			weight += definitionWeight
		}
	}
	return weight
}

// ParseExpr reads one expression, such as a quoted annotation. It returns nil for anything else.
func ParseExpr(text string) Expr {
	var expr Expr
	err := run(&File{Text: "(" + text + "\n)"}, func(p *parser) {
		expr = p.atom()
		p.expect(tokNewline)
		p.expect(tokEOF)
	})
	if err != nil {
		return nil
	}
	return expr
}

// HasGlobal reports whether a global or nonlocal statement starts within a range.
func (f *File) HasGlobal(within Span) bool {
	i := sort.SearchInts(f.globals, within.Start)
	return i < len(f.globals) && f.globals[i] < within.End
}

// Position gives the line and column of an offset. Both start at 1, and columns count code points.
func (f *File) Position(offset int) (line, column int) {
	starts := f.index()
	offset = min(offset, len(f.Text))
	line = sort.SearchInts(starts, offset+1)
	if start := starts[line-1]; offset-start > blockSize {
		return line, f.runesBefore(offset) - f.runesBefore(start) + 1
	}
	return line, utf8.RuneCountInString(f.Text[starts[line-1]:offset]) + 1
}

const blockSize = 1024

// runesBefore caches a count for each block of the text, so that columns on a very long line stay cheap.
func (f *File) runesBefore(offset int) int {
	count := func(text string) (runes int) {
		for i := range len(text) {
			if utf8.RuneStart(text[i]) {
				runes++
			}
		}
		return runes
	}
	f.countOnce.Do(func() {
		f.runeCounts = []int{0}
		for end := blockSize; end <= len(f.Text); end += blockSize {
			f.runeCounts = append(f.runeCounts, f.runeCounts[len(f.runeCounts)-1]+count(f.Text[end-blockSize:end]))
		}
	})
	return f.runeCounts[offset/blockSize] + count(f.Text[offset-offset%blockSize:offset])
}

// Line gives the text of a line without its ending.
func (f *File) Line(line int) string {
	starts := f.index()
	if line < 1 || line > len(starts) {
		return ""
	}
	if line == len(starts) {
		return f.Text[starts[line-1]:]
	}
	return strings.TrimRight(f.Text[starts[line-1]:starts[line]], "\r\n")
}

// index gives the offset at which each line starts.
func (f *File) index() []int {
	f.indexOnce.Do(func() {
		f.lineStarts = make([]int, 1, strings.Count(f.Text, "\n")+1)
		if !strings.Contains(f.Text, "\r") {
			for start := 0; ; {
				length := strings.IndexByte(f.Text[start:], '\n')
				if length < 0 {
					return
				}
				start += length + 1
				f.lineStarts = append(f.lineStarts, start)
			}
		}
		for i := 0; i < len(f.Text); i++ {
			if endsLine[f.Text[i]] {
				i += newlineLength(f.Text, i) - 1
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	})
	return f.lineStarts
}

// newlineLength is the length of the line ending at i, or 0.
func newlineLength(text string, i int) int {
	switch {
	case i >= len(text):
		return 0
	case text[i] == '\n':
		return 1
	case text[i] != '\r':
		return 0
	case i+1 < len(text) && text[i+1] == '\n':
		return 2
	}
	return 1
}
