package taint

import (
	"os"
	"strconv"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

func (f *frame) formatted(n *syntax.FString) value {
	var pieces []value
	for _, part := range n.Parts {
		field, isField := part.(*syntax.FormattedValue)
		if !isField {
			pieces = append(pieces, f.eval(part))
			continue
		}
		piece := f.evalText(field.Value)
		if field.Conversion == 'r' {
			piece = piece.safeFor(Eval)
		}
		pieces = append(pieces, piece)
	}
	// A template string keeps its values apart from its text.
	if n.Template {
		return unknown
	}
	return concat(f.place(n), pieces...)
}

// percentFormat is for template % values.
func (f *frame) percentFormat(at Place, template value, values syntax.Expr) value {
	given := f.eval(values)
	if !strings.Contains(template.text, "%") {
		return either(template, concat(at, unknown, given, unknown))
	}
	_, isTuple := values.(*syntax.Tuple)
	var pieces []value
	rest := strings.ReplaceAll(template.text, "%%", "")
	for i := 0; ; i++ {
		literal, field, found := strings.Cut(rest, "%")
		pieces = append(pieces, value{text: literal})
		if !found {
			break
		}
		piece := given
		if key, after, isNamed := strings.Cut(field, ")"); isNamed && field[0] == '(' {
			piece, field = given.item(key[1:]), after
		} else if isTuple {
			piece = given.item(strconv.Itoa(i))
		}
		field = strings.TrimLeft(field, "0123456789.-+# ")
		switch {
		case strings.HasPrefix(field, "r"):
			piece = piece.safeFor(Eval)
		case !strings.HasPrefix(field, "s"):
			piece = unknown
		}
		pieces, rest = append(pieces, piece), field[min(1, len(field)):]
	}
	return either(concat(at, pieces...), value{template.text, template.flows})
}

// templateOf gives the text of a string.Template, with its fields in braces.
func (f *frame) templateOf(template syntax.Expr) value {
	_, call, scope := python.CallOf(f.body.Scope.Eval(template))
	if call == nil {
		return unknown
	}
	text := python.Str(scope.Eval(call.Argument(0, "template")))
	return value{text: os.Expand(text, func(name string) string { return "{" + name + "}" })}
}

// braceFormat is for template.format(...). A template that is not known may be one that escapes, such as psycopg's SQL.
func braceFormat(at Place, template value, given arguments) value {
	var pieces []value
	rest := strings.NewReplacer("{{", "(", "}}", ")").Replace(template.text)
	for next := 0; ; {
		literal, field, found := strings.Cut(rest, "{")
		pieces = append(pieces, value{text: literal})
		if !found {
			break
		}
		field, rest, _ = strings.Cut(field, "}")
		field, _, _ = strings.Cut(field, ":")
		name, conversion, _ := strings.Cut(field, "!")
		position, err := strconv.Atoi(name)
		if name == "" {
			position = next
			next++
		} else if err != nil {
			position = -1
		}
		piece := given.get(position, name)
		if conversion == "r" {
			piece = piece.safeFor(Eval)
		}
		pieces = append(pieces, piece)
	}
	filled := concat(at, pieces...)
	return either(filled, value{filled.text, template.flows})
}
