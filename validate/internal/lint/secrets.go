package lint

import (
	"strings"
	"unicode/utf8"

	"toolkit/internal/data/secrets"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// WrittenSecret is a string literal that holds a secret. What names it in a message.
type WrittenSecret struct {
	At          syntax.Span
	Value, What string
}

// starCredentials also hides those that no rule is sure enough to report. The line keeps its columns.
func starCredentials(line string) string {
	gate := secrets.NewGate(nil, nil, nil)
	gate.LearnText(line)
	for _, found := range gate.Learnt() {
		if secrets.LooksReal(found.Real) {
			line = strings.ReplaceAll(line, found.Real, strings.Repeat("*", utf8.RuneCountInString(found.Real)))
		}
	}
	return line
}

func writtenSecrets(module *python.Module) (found []WrittenSecret) {

	// named checks a value that is known for a secret only by the name that it is given.
	named := func(name string, value syntax.Expr) {
		literal, ok := value.(*syntax.Str)
		if !ok || literal.Bytes || !secrets.LooksReal(literal.Value) || secrets.IsServiceKey(literal.Value) {
			return
		}
		if secrets.IsCredential(name) ||
			(secrets.IsSecretKey(name) || name == "appid") && secrets.LooksRandom(literal.Value) {
			found = append(found, WrittenSecret{literal.Span, literal.Value, "the value of " + name})
		}
	}
	syntax.WalkAll(module.File.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Assign:
			named(syntax.LastName(n.Targets[0]), n.Value)
		case *syntax.AnnAssign:
			named(syntax.LastName(n.Target), n.Value)
		case *syntax.Keyword:
			named(n.Name, n.Value)
		case *syntax.Param:
			named(n.Name, n.Default)
		case *syntax.Dict:
			for i, key := range n.Keys {
				if text, ok := key.(*syntax.Str); ok {
					named(text.Value, n.Values[i])
				}
			}
		case *syntax.Call:
			if key, ok := n.Argument(0, "key").(*syntax.Str); ok &&
				(syntax.LastName(n.Func) == "getenv" || syntax.LastName(n.Func) == "get") {
				named(key.Value, n.Argument(1, "default"))
			}
		case *syntax.ExprStmt:
			_, isDocstring := n.Value.(*syntax.Str)
			return !isDocstring
		case *syntax.Str:
			if secret := secrets.FindIn(n.Value); secret != "" {
				found = append(found, WrittenSecret{n.Span, secret, "a secret"})
			}
		}
		return true
	})
	return found
}
