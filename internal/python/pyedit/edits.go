package pyedit

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python/syntax"
)

// Edit replaces a range of a file. Its line endings are "\n".
type Edit struct {
	syntax.Span
	Text string
}

// Replace is the edit that puts text in a node's place.
func Replace(node syntax.Node, text string) Edit { return Edit{node.Range(), text} }

// Insert is the edit that adds text at an offset.
func Insert(at int, text string) Edit { return Edit{syntax.Span{Start: at, End: at}, text} }

// Overlaps reports whether two edits cannot both be made.
func (e Edit) Overlaps(other Edit) bool {
	return e != other && e.Start < other.End && other.Start < e.End
}

// ImportName adds "from module import name", to an existing one-line import at the top of the file if there is one.
func ImportName(file *syntax.File, module, name string) Edit {
	for _, statement := range file.Body {
		switch n := statement.(type) {
		case *syntax.ImportFrom:
			if n.Level == 0 && n.Module == module && !strings.ContainsAny(file.Text[n.Start:n.End], "\r\n*") {
				if next := slices.IndexFunc(n.Names, func(a *syntax.Alias) bool { return a.Name > name }); next >= 0 {
					return Insert(n.Names[next].Start, name+", ")
				}
				return Insert(n.Names[len(n.Names)-1].End, ", "+name)
			}
		case *syntax.Import, *syntax.ExprStmt:
		default:
			return Import(file, "from "+module+" import "+name)
		}
	}
	return Import(file, "from "+module+" import "+name)
}

// Rewrite applies edits, which must not overlap. Inserted lines take the line ending of the text around them.
func Rewrite(text string, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortFunc(edits,
		func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End, strings.Compare(a.Text, b.Text)) })
	var out strings.Builder
	done := 0
	for _, edit := range slices.Compact(edits) {
		out.WriteString(text[done:edit.Start])
		out.WriteString(strings.ReplaceAll(edit.Text, "\n", lineEnding(text, edit.Start)))
		done = edit.End
	}
	return out.String() + text[done:]
}

func lineEnding(text string, near int) string {
	at := strings.LastIndexAny(text[:near], "\r\n")
	if at < 0 {
		at = strings.IndexAny(text, "\r\n")
	}
	switch {
	case at < 0:
		return "\n"
	case strings.HasPrefix(text[at:], "\r\n"), strings.HasSuffix(text[:at+1], "\r\n"):
		return "\r\n"
	}
	return text[at : at+1]
}
