package export

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"toolkit/internal/python"
	"toolkit/spec"
)

// This file writes JSON values and simple expressions as Python, in the layout that ruff gives them.

const (
	lineWidth = 120
	oneIndent = "    "
)

// code is Python that is written as it is. Any other string becomes a literal.
type code string

// union holds the hints that | joins.
type union []string

// group is a pair of brackets with items between them: a call, a subscript, a list or a dict.
type group struct {
	opening, closing string
	items            []item
}

// item is a value after a label such as `"key": ` or `keyword=`, which may be "".
type item struct {
	label string
	value any
}

func unlabelled(values []any) (items []item) {
	for _, value := range values {
		items = append(items, item{value: value})
	}
	return items
}

func callOf(callee string, arguments ...any) group {
	return group{callee + "(", ")", unlabelled(arguments)}
}

func subscript(name string, arguments ...any) group {
	return group{name + "[", "]", unlabelled(arguments)}
}

func (g group) with(keyword string, value any) group {
	g.items = append(slices.Clip(g.items), item{keyword + "=", value})
	return g
}

func asGroup(value any) (g group, ok bool) {
	switch v := value.(type) {
	case group:
		return v, true
	case []any:
		return subscript("", v...), true
	case spec.Object:
		g = group{opening: "{", closing: "}"}
		for _, member := range v {
			g.items = append(g.items, item{python.Quote(member.Key) + ": ", member.Value})
		}
		return g, true
	}
	return g, false
}

// flat writes a value on one line.
func flat(value any) string {
	if g, ok := asGroup(value); ok {
		parts := make([]string, len(g.items))
		for i, it := range g.items {
			parts[i] = it.label + flat(it.value)
		}
		return g.opening + strings.Join(parts, ", ") + g.closing
	}
	switch v := value.(type) {
	case code:
		return string(v)
	case union:
		return strings.Join(v, " | ")
	case string:
		return python.Quote(v)
	case nil:
		return "None"
	case bool:
		return python.Str(v)
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return fmt.Sprintf("float(%q)", fmt.Sprint(v))
		}
		return strings.Replace(python.Str(v), "e+", "e", 1)
	case int, int64, uint64, json.Number:
		return fmt.Sprint(v)
	}
	return python.Quote(fmt.Sprint(value))
}

func fits(line string) bool {
	return len(line) <= lineWidth || len(line) <= 4*lineWidth && uniseg.StringWidth(line) <= lineWidth
}

// layOut writes a value between two pieces of code, on as many lines as it needs.
func layOut(depth int, before string, value any, after string) string {
	indent := strings.Repeat(oneIndent, depth)
	line := indent + before + flat(value) + after
	g, isGroup := asGroup(value)
	text, isText := value.(string)
	members, isUnion := value.(union)
	switch {
	case fits(line) || !isText && !isUnion && (!isGroup || len(g.items) == 0):
		return line
	case isUnion:
		inside := indent + oneIndent + flat(members)
		if !fits(inside) {
			inside = indent + oneIndent + strings.Join(members, "\n"+indent+oneIndent+"| ")
		}
		return indent + before + "(\n" + inside + "\n" + indent + ")" + after
	case isText && before == "":
		return pieces(indent, text, after)
	case isText:
		return indent + before + "(\n" + pieces(indent+oneIndent, text, "") + "\n" + indent + ")" + after
	}
	// A comma after a subscript's only item would make it a tuple.
	comma := ","
	if len(g.items) == 1 && len(g.opening) > 1 && g.closing[0] == ']' {
		comma = ""
	}
	lines := []string{indent + before + g.opening}
	for _, it := range g.items {
		lines = append(lines, layOut(depth+1, it.label, it.value, comma))
	}
	return strings.Join(append(lines, indent+g.closing+after), "\n")
}

// pieces writes a text as adjacent literals, which end with a word or with one of its lines.
func pieces(indent, text, after string) string {
	if fits(indent + python.Quote(text) + after) {
		return indent + python.Quote(text) + after
	}
	var lines []string
	for text = strings.ToValidUTF8(text, "\uFFFD"); text != ""; {
		end, wordEnd := 0, 0
		for i, r := range text {
			next := i + len(string(r))
			if end > 0 && (!fits(indent+python.Quote(text[:next])+",") || text[i-1] == '\n' && r != '\n') {
				break
			}
			end = next
			if r == ' ' || r == '\n' || next == len(text) {
				wordEnd = next
			}
		}
		if wordEnd > 0 {
			end = wordEnd
		}
		lines, text = append(lines, indent+python.Quote(text[:end])), text[end:]
	}
	return strings.Join(lines, "\n") + after
}
