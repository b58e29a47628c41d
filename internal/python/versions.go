package python

import (
	"strings"

	"toolkit/internal/python/syntax"
)

// Newer is something that an older Python does not have.
type Newer struct {
	At            syntax.Span
	What, Version string
}

var addedIn = map[string]string{
	"tomllib": "3.11", "enum.StrEnum": "3.11", "datetime.UTC": "3.11", "asyncio.TaskGroup": "3.11", "typing.Self": "3.11",
	"typing.Never":         "3.11",
	"typing.LiteralString": "3.11", "typing.Required": "3.11", "typing.NotRequired": "3.11", "typing.Unpack": "3.11",
	"typing.assert_never": "3.11",
	"typing.override":     "3.12", "itertools.batched": "3.12", "typing.ReadOnly": "3.13", "typing.TypeIs": "3.13",
	"warnings.deprecated": "3.13",
}

// NewerThan310 lists the syntax and the imports that keep Python 3.10 from loading the module.
func (m *Module) NewerThan310() (found []Newer) {
	add := func(node syntax.Node, what, version string) {
		if version != "" {
			found = append(found, Newer{node.Range(), what, version})
		}
	}
	for _, statement := range m.ImportStatements() {
		from, ok := statement.Node.(*syntax.ImportFrom)
		if !statement.Optional && !statement.Deferred && statement.Level == 0 {
			add(statement.Node, statement.Module, addedIn[statement.Module])
			for i := 0; ok && i < len(from.Names); i++ {
				name := from.Module + "." + from.Names[i].Name
				add(from.Names[i], name, addedIn[name])
			}
		}
	}
	syntax.WalkAll(m.File.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Attribute:
			if name := syntax.LastName(n.Value) + "." + n.Attr; addedIn[name] != "" && m.Scope().Eval(n) == External(name) &&
				!strings.Contains(m.File.Text, "version_info") {
				add(n, name, addedIn[name])
			}
		case *syntax.TypeAlias:
			add(n, "a type statement", "3.12")
		case *syntax.TypeParam:
			add(n, "a type parameter in brackets", "3.12")
		case *syntax.Try:
			if n.Star {
				add(n.Handlers[0], "except*", "3.11")
			}
		case *syntax.FString:
			if n.Template {
				add(n, "a t-string", "3.14")
			} else if field := m.modernField(n); field != nil {
				add(field, "an f-string with its own quote or a backslash inside the braces", "3.12")
			}
			return false
		}
		return true
	})
	return found
}

// modernField finds what only the f-strings of PEP 701 allow.
func (m *Module) modernField(literal *syntax.FString) syntax.Node {
	for _, part := range literal.Parts {
		field, ok := part.(*syntax.FormattedValue)
		if !ok {
			continue
		}
		before := m.File.Text[literal.Start:field.Start]
		opening := max(strings.LastIndex(before, `f"`), strings.LastIndex(before, `f'`))
		if opening < 0 || opening > 0 && !strings.ContainsAny(before[opening-1:opening], " \t\r\n(rR") {
			continue
		}
		quote := before[opening+1 : opening+2]
		if strings.HasPrefix(before[opening+1:], quote+quote+quote) {
			quote += quote + quote
		}
		inside := m.File.Text[field.Value.Range().Start:field.Value.Range().End]
		if strings.Contains(inside, `\`) ||
			strings.Contains(inside, quote) && !strings.Contains(before[opening+1+len(quote):], quote) {
			return field.Value
		}
	}
	return nil
}
