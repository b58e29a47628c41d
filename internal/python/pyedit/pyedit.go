// Package pyedit edits a user's Python file and leaves every other byte alone.
package pyedit

import (
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Apply returns the file's new text, and whether that is safe to write: it still parses, and no line ends in a lone CR.
func Apply(file *syntax.File, edits ...Edit) (string, bool) {
	text := Rewrite(file.Text, edits)
	_, err := syntax.Parse([]byte(text))
	return text, err == nil && strings.Count(file.Text, "\r") == strings.Count(file.Text, "\r\n")
}

// Import adds a line after the imports that open the file or, if there are none, after its docstring.
func Import(file *syntax.File, line string) Edit {
	end := 0
	for i, statement := range file.Body {
		isDocstring := i == 0 && python.Docstring(file.Body) != nil
		if importedNames(statement) == nil && !isDocstring {
			// Code that shares a line with the last import, after a semicolon, may need the new one.
			if start := startOfLine(file.Text, firstOffset(statement)); start < end {
				return Insert(end, "; "+line)
			}
			break
		}
		end = statement.Range().End
	}
	if end == 0 && len(file.Body) > 0 {
		return Insert(startOfLine(file.Text, firstOffset(file.Body[0])), line+"\n\n")
	}
	return After(file, end, line)
}

// importedNames is nil for a statement that is not an import.
func importedNames(statement syntax.Stmt) []*syntax.Alias {
	switch n := statement.(type) {
	case *syntax.Import:
		return n.Names
	case *syntax.ImportFrom:
		return n.Names
	}
	return nil
}

// After adds a line below the one that holds an offset.
func After(file *syntax.File, offset int, line string) Edit {
	if python.Docstring(file.Body) != nil && offset == file.Body[0].Range().End {
		line = "\n" + line
	}
	if newline := strings.IndexByte(file.Text[offset:], '\n'); newline >= 0 {
		return Insert(offset+newline+1, line+"\n")
	}
	return Insert(len(file.Text), "\n"+line+"\n")
}

// firstOffset counts a definition's decorators as part of it.
func firstOffset(statement syntax.Stmt) int {
	first := statement.Range().Start
	syntax.Walk(statement, func(node syntax.Node) bool {
		first = min(first, node.Range().Start)
		return node == statement
	})
	return first
}

func startOfLine(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// Append adds an item to a list or tuple literal, in the layout that it has. It returns nil for any other expression.
func Append(file *syntax.File, literal syntax.Expr, item string) []Edit {
	var items []syntax.Expr
	switch n := literal.(type) {
	case *syntax.List:
		items = n.Items
	case *syntax.Tuple:
		items = n.Items
		if len(items) == 0 {
			item += ","
		}
	default:
		return nil
	}
	if len(items) == 0 {
		return []Edit{Insert(literal.Range().Start+1, item)}
	}
	last := items[len(items)-1].Range()
	indent := file.Text[startOfLine(file.Text, last.Start):last.Start]
	rest, _, breaks := strings.Cut(file.Text[last.End:literal.Range().End], "\n")
	rest = strings.TrimSuffix(rest, "\r")
	switch {
	case strings.HasPrefix(strings.TrimSpace(rest), ")") && last.End+strings.Index(rest, ")")+1 < literal.Range().End:
		return nil // The item is in parentheses, whose end we do not know.
	case strings.TrimSpace(indent) != "" || !breaks:
		return []Edit{Insert(last.End, ", "+item)}
	case strings.HasPrefix(strings.TrimSpace(rest), ","):
		return []Edit{Insert(last.End+len(rest), "\n"+indent+item+",")}
	}
	return []Edit{Replace(syntax.Span{Start: last.End, End: last.End + len(rest)}, ","+rest+"\n"+indent+item+",")}
}
