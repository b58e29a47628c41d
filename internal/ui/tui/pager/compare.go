package pager

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"toolkit/internal/ui/tui/paint"
)

// Comparison is a diff: the later document with the removed lines put back, and each changed line marked.
type Comparison struct {
	Document
	Added, Removed int
	// First is the line of the first difference.
	First int
}

// change is a run of removed lines, and the run that was added in its place. Each has its start in its own document.
type change struct{ oldStart, removed, newStart, added int }

// Compare finds the lines that differ. If none does, the document is the later one as it is.
func Compare(before, after Document) Comparison {
	changes := findChanges(before, after)
	if len(changes) == 0 {
		return Comparison{Document: after}
	}
	comparison := Comparison{First: changes[0].newStart}
	var parts []Document
	copied := 0
	for _, c := range changes {
		removed, added := before.slice(c.oldStart, c.oldStart+c.removed), after.slice(c.newStart, c.newStart+c.added)
		marked := interleave(mark(removed, added, "- ", paint.Red), mark(added, removed, "+ ", paint.Green))
		parts = append(parts, after.slice(copied, c.newStart).Indent(), marked)
		copied = c.newStart + c.added
		comparison.Added += c.added
		comparison.Removed += c.removed
	}
	comparison.Document = Join(append(parts, after.slice(copied, after.count).Indent())...)
	return comparison
}

// findChanges reads them from a unified diff of the documents.
func findChanges(before, after Document) (changes []change) {
	unified := diff.Diff("", before.plain(), "", after.plain())
	var c change
	// The header is skipped, and a last line of context ends a change at the end of the documents.
	for line := range bytes.Lines(append(unified[max(bytes.IndexByte(unified, '@'), 0):], ' ')) {
		switch line[0] {
		case '-':
			c.removed++
		case '+':
			c.added++
		default:
			if c.removed+c.added > 0 {
				changes = append(changes, c)
			}
			c = change{oldStart: c.oldStart + c.removed + 1, newStart: c.newStart + c.added + 1}
		}
		if line[0] == '@' {
			// A hunk counts lines from 1, but an empty range names the line before it.
			var oldLine, oldCount, newLine, newCount int
			_, _ = fmt.Sscanf(string(line), "@@ -%d,%d +%d,%d", &oldLine, &oldCount, &newLine, &newCount)
			c = change{oldStart: oldLine - min(oldCount, 1), newStart: newLine - min(newCount, 1)}
		}
	}
	return changes
}

// interleave alternates the lines of two long runs of one length, since both would not be on the screen at once.
func interleave(removed, added Document) Document {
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

// mark colours lines and puts a sign before them. If each has a counterpart, the words that differ are reversed.
func mark(lines, counterparts Document, sign string, colour paint.Style) Document {
	return Document{lines.count, func(i int) Line {
		text := lines.line(i).Text.String()
		var start, end int
		if counterparts.count == lines.count {
			start, end = differingWords(text, counterparts.line(i).Text.String())
		}
		styled := paint.Join(colour.Of(text[:start]), (colour | paint.Reverse).Of(text[start:end]), colour.Of(text[end:]))
		return Line{Gutter: (colour | paint.Bold).Of(sign), Text: styled}
	}}
}

// differingWords returns the range of a text between the words that it shares with another at its start and its end.
// The range is empty if they share none.
func differingWords(text, other string) (start, end int) {
	ours, theirs := strings.SplitAfter(text, " "), strings.SplitAfter(other, " ")
	for len(ours) > 0 && len(theirs) > 0 && ours[0] == theirs[0] {
		start += len(ours[0])
		ours, theirs = ours[1:], theirs[1:]
	}
	for len(ours) > 0 && len(theirs) > 0 && ours[len(ours)-1] == theirs[len(theirs)-1] {
		ours, theirs = ours[:len(ours)-1], theirs[:len(theirs)-1]
	}
	middle := strings.Join(ours, "")
	if strings.TrimSpace(text[:start]+text[start+len(middle):]) == "" {
		return 0, 0
	}
	return start, start + len(strings.TrimRight(middle, " "))
}
