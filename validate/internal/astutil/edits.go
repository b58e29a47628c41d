package astutil

import (
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

// MoveImport gives the edits that take some names of an import from another module. There are none if comments would be
// lost.
func MoveImport(
	module *python.Module, from *syntax.ImportFrom, home string, moves func(*syntax.Alias) bool,
) []pyedit.Edit {
	text := Text(module, from)
	var moved, kept []string
	for _, alias := range from.Names {
		if moves(alias) {
			moved = append(moved, Text(module, alias))
		} else {
			kept = append(kept, Text(module, alias))
		}
	}
	if at := strings.Index(text[len("from"):], from.Module); len(kept) == 0 && at >= 0 {
		at += from.Start + len("from")
		return []pyedit.Edit{pyedit.Replace(syntax.Span{Start: at, End: at + len(from.Module)}, home)}
	}
	indent := module.File.Text[strings.LastIndexAny(module.File.Text[:from.Start], "\r\n")+1 : from.Start]
	if strings.Contains(text, "#") || strings.TrimSpace(indent) != "" {
		return nil
	}
	statement := func(source string, names []string) string {
		return "from " + source + " import " + strings.Join(names, ", ")
	}
	return []pyedit.Edit{pyedit.Replace(from, statement(home, moved)+"\n"+indent+statement(from.Module, kept))}
}

// AddKeyword puts an argument last in a call.
func AddKeyword(module *python.Module, call *syntax.Call, argument string) pyedit.Edit {
	end := 0
	for _, given := range call.Args {
		end = max(end, given.Range().End)
	}
	for _, given := range call.Keywords {
		end = max(end, given.End)
	}
	if end == 0 {
		return pyedit.Insert(call.End-1, argument)
	}
	// The last argument may be in brackets of its own.
	for end < call.End-1 && module.File.Text[end] == ')' {
		end++
	}
	return pyedit.Insert(end, ", "+argument)
}
