package pager

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"toolkit/internal/ui/tui/paint"
)

// Comparison is a later document with the earlier one's lost lines put back, each line marked.
type Comparison struct {
	Document
	Added, Removed int
	// First is the line of the first difference.
	First int
}

// Compare finds the lines that differ. With none, the document is the later one as it is.
func Compare(before, after Document) (c Comparison) {
	var parts []Document
	// old and now are the next lines of each, and lost and gained count the differing ones before them.
	var old, now, lost, gained, shown int
	flush := func() {
		if lost+gained == 0 {
			return
		}
		if c.Added+c.Removed == 0 {
			c.First = now - gained
		}
		removed, added := before.Slice(old-lost, old), after.Slice(now-gained, now)
		parts = append(parts, after.Slice(shown, now-gained).Behind(paint.Spaces(2)),
			together(marked(removed, added, "- ", paint.Red), marked(added, removed, "+ ", paint.Green)))
		c.Added, c.Removed, lost, gained, shown = c.Added+gained, c.Removed+lost, 0, 0, now
	}
	isInHunk := false
	for line := range bytes.Lines(diff.Diff("", before.plain(), "", after.plain())) {
		switch {
		case line[0] == '@':
			flush()
			var oldCount, nowCount int
			_, _ = fmt.Sscanf(string(line), "@@ -%d,%d +%d,%d", &old, &oldCount, &now, &nowCount)
			old, now, isInHunk = old-min(oldCount, 1), now-min(nowCount, 1), true
		case !isInHunk:
		case line[0] == '-':
			old, lost = old+1, lost+1
		case line[0] == '+':
			now, gained = now+1, gained+1
		default:
			flush()
			old, now = old+1, now+1
		}
	}
	flush()
	if len(parts) == 0 {
		return Comparison{Document: after}
	}
	c.Document = Join(append(parts, after.Slice(shown, after.count).Behind(paint.Spaces(2)))...)
	return c
}

// together takes turns between long runs of one length, which would not be on the screen at once.
func together(removed, added Document) Document {
	const long = 5
	if removed.count != added.count || added.count < long {
		return Join(removed, added)
	}
	return Document{2 * added.count, func(i int) Line { return []Document{removed, added}[i%2].line(i / 2) }}
}

func (d Document) plain() []byte {
	var text bytes.Buffer
	for i := range d.count {
		text.WriteString(d.line(i).Text.String())
		text.WriteByte('\n')
	}
	return text.Bytes()
}

// marked also picks out the words that differ, where each line has a counterpart.
func marked(lines, others Document, sign string, colour paint.Style) Document {
	return Document{lines.count, func(i int) Line {
		text := lines.line(i).Text.String()
		start, end := 0, 0
		if others.count == lines.count {
			start, end = differingWords(text, others.line(i).Text.String())
		}
		return Line{Gutter: (colour | paint.Bold).Of(sign), Text: paint.Join(colour.Of(text[:start]),
			(colour | paint.Reverse).Of(text[start:end]), colour.Of(text[end:]))}
	}}
}

// differingWords is an empty range for texts that have no word in common at either end.
func differingWords(text, other string) (start, end int) {
	own, others := strings.SplitAfter(text, " "), strings.SplitAfter(other, " ")
	for end = len(text); len(own) > 0 && len(others) > 0 && own[0] == others[0]; own, others = own[1:], others[1:] {
		start += len(own[0])
	}
	for ; len(own) > 0 && len(others) > 0 && own[len(own)-1] == others[len(others)-1]; own, others = own[:len(own)-1],
		others[:len(others)-1] {
		end -= len(own[len(own)-1])
	}
	if strings.TrimSpace(text[:start]+text[end:]) == "" {
		return 0, 0
	}
	return start, start + len(strings.TrimRight(text[start:end], " "))
}
