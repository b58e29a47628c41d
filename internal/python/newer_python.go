package python

import (
	"strings"
	"sync"

	"toolkit/internal/python/syntax"
)

// Newer is a use of something that Python 3.10 does not have, with the version that added it.
type Newer struct {
	At            syntax.Span
	What, Version string
}

// addedIn gives the version that added a module or a name, or "" if that is not after 3.10.
func addedIn(dotted string) string {
	switch dotted {
	case "tomllib", "enum.StrEnum", "datetime.UTC", "asyncio.TaskGroup", "typing.Self", "typing.Never",
		"typing.LiteralString", "typing.Required", "typing.NotRequired", "typing.Unpack", "typing.assert_never":
		return "3.11"
	case "typing.override", "itertools.batched":
		return "3.12"
	case "typing.ReadOnly", "typing.TypeIs", "warnings.deprecated":
		return "3.13"
	}
	return ""
}

// NewerThan310 lists the syntax and the imports that keep Python 3.10 from loading the module.
func (m *Module) NewerThan310() (found []Newer) {
	add := func(node syntax.Node, what, version string) {
		if version != "" {
			found = append(found, Newer{node.Range(), what, version})
		}
	}
	for _, statement := range m.ImportStatements() {
		if statement.Optional || statement.Deferred || statement.Level > 0 {
			continue
		}
		add(statement.Node, statement.Module, addedIn(statement.Module))
		if from, ok := statement.Node.(*syntax.ImportFrom); ok {
			for _, alias := range from.Names {
				name := from.Module + "." + alias.Name
				add(alias, name, addedIn(name))
			}
		}
	}
	imports := m.importedNames()
	checksVersion := sync.OnceValue(func() bool { return m.readsVersionInfo(imports) })
	syntax.WalkAll(m.File.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Attribute:
			name := imports.dotted(n)
			if addedIn(name) != "" && m.Scope().Eval(n) == External(name) && !checksVersion() {
				add(n, name, addedIn(name))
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
			} else if field := m.fieldNeedingPEP701(n); field != nil {
				add(field, "an f-string with its own quote or a backslash inside the braces", "3.12")
			}
			return false
		}
		return true
	})
	return found
}

func (m *Module) readsVersionInfo(imports importedNames) (found bool) {
	syntax.WalkAll(m.File.Body, func(node syntax.Node) bool {
		found = found || imports.dotted(node) == "sys.version_info"
		return !found
	})
	return found
}

// fieldNeedingPEP701 finds an expression in an f-string that has a backslash, or the string's own quote.
func (m *Module) fieldNeedingPEP701(literal *syntax.FString) syntax.Node {
	for _, part := range literal.Parts {
		if field, ok := part.(*syntax.FormattedValue); ok {
			written := m.File.Text[field.Value.Range().Start:field.Value.Range().End]
			if strings.Contains(written, `\`) || strings.Contains(written, field.Quote) {
				return field.Value
			}
		}
	}
	return nil
}
