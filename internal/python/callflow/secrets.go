package callflow

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/data/secrets"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Secret names a secret that an expression's value contains in full, or returns "".
func (o Origin) Secret() string { return o.secret(map[syntax.Expr]bool{}) }

func (o Origin) secret(seen map[syntax.Expr]bool) string {
	if o.Expr == nil || seen[o.Expr] {
		return ""
	}
	seen[o.Expr] = true
	var parts []syntax.Expr
	switch n := o.Expr.(type) {
	case *syntax.Name, *syntax.Attribute:
		return o.variableSecret(seen)
	case *syntax.Call:
		if key := o.secretKey(n.Func, n.Argument(0, "key")); key != "" {
			return key
		}
		parts = o.textArguments(n)
	case *syntax.Subscript:
		return o.secretKey(n.Value, n.Index)
	case *syntax.FString:
		parts = n.Parts
	case *syntax.FormattedValue:
		if n.Spec == nil {
			parts = []syntax.Expr{n.Value}
		}
	case *syntax.BinOp:
		parts = []syntax.Expr{n.Left, n.Right}
	case *syntax.BoolOp:
		if n.Op == "or" {
			parts = n.Values
		}
	case *syntax.Dict:
		parts = n.Values
	case *syntax.Tuple:
		parts = n.Items
	case *syntax.List:
		parts = n.Items
	}
	for _, part := range parts {
		if name := (Origin{part, o.Scope, o.Body}).secret(seen); name != "" {
			return name
		}
	}
	return ""
}

func (o Origin) variableSecret(seen map[syntax.Expr]bool) string {
	sources := o.Sources()
	for _, source := range sources {
		if name := source.secret(seen); name != "" {
			return name
		}
	}
	// The variable's name does not count if its value is seen to be something else, as in api_key = mask(api_key).
	name := syntax.LastName(o.Expr)
	_, isConstant := o.Scope.Eval(o.Expr).(string)
	if isConstant || !secrets.IsCredential(name) || slices.ContainsFunc(sources, isComputed) {
		return ""
	}
	return name
}

func isComputed(source Origin) bool {
	switch n := source.Expr.(type) {
	case *syntax.Call:
		name := source.Scope.DefinedName(n.Func)
		return name != "Field" && name != "get"
	case *syntax.BinOp, *syntax.FString, *syntax.Compare, *syntax.IfExp:
		return true
	}
	return false
}

// secretKey returns the key if reader looks it up in the environment or a framework's settings, and it names a secret.
func (o Origin) secretKey(reader, key syntax.Expr) string {
	text, _ := o.Scope.Eval(key).(string)
	if !secrets.IsSecretKey(text) {
		return ""
	}
	name := o.Scope.DefinedName(reader)
	if name == "getenv" || name == "environ" || strings.HasSuffix(name, "_config") ||
		o.Scope.EvalDotted(reader) == environ+".get" {
		return text
	}
	return ""
}

// textArguments lists the arguments whose text ends up in a call's result.
func (o Origin) textArguments(call *syntax.Call) []syntax.Expr {
	switch o.Scope.DefinedName(call.Func) {
	case "str", "repr", "format", "urlencode", "quote", "quote_plus", "dumps", "dict", "join", "strip", "urljoin":
	default:
		return nil
	}
	parts := slices.Clone(call.Args)
	for _, keyword := range call.Keywords {
		parts = append(parts, keyword.Value)
	}
	if method, ok := call.Func.(*syntax.Attribute); ok && (method.Attr == "format" || method.Attr == "strip") {
		parts = append(parts, method.Value)
	}
	return parts
}

// SecretInURL names a secret in the address of a request whose exceptions quote that address, or returns "".
func (c *Call) SecretInURL() string {
	if client := c.Client(); client == "" || client == "urllib" {
		return ""
	}
	position := 0
	if method := c.lastName(); method == "request" || method == "stream" {
		position = 1
	}
	params := c.Keyword("params")
	if c.Name() == "requests.get" {
		params = c.Argument(1, "params")
	}
	return cmp.Or(c.In.Here(c.Argument(position, "url")).Secret(), c.In.Here(params).Secret())
}

// Leak returns a request that has a secret in its URL and whose exceptions escape from this call, or nil.
func (c *Call) Leak() *Call {
	if c.SecretInURL() != "" {
		return c
	}
	// The exception of raise_for_status quotes the URL of the request that gave the response.
	if method, ok := c.Func.(*syntax.Attribute); ok && method.Attr == "raise_for_status" {
		for _, source := range c.In.Here(method.Value).Sources() {
			if request := c.In.CallAt(source.Expr); request != nil && request.SecretInURL() != "" {
				return request
			}
		}
	}
	if c.Target() == nil || c.In.graph.outside(c.Target().Scope.Module) {
		return nil
	}
	body := c.TargetBody()
	if !body.leakChecked {
		body.leakChecked = true // Set first, so that recursion ends.
		for _, inner := range body.Calls {
			if body.leak == nil && !inner.Guarded {
				body.leak = inner.Leak()
			}
		}
	}
	return body.leak
}

// Quotes reports whether an expression's value contains the text of the exception in a variable. It follows only the
// assignments within a range, which is the handler's.
func (o Origin) Quotes(exception string, within syntax.Span) (quoted bool) {
	seen := map[syntax.Expr]bool{}
	var visit func(node syntax.Node) bool
	visit = func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Name:
			quoted = quoted || n.ID == exception
			for _, source := range (Origin{n, o.Scope, o.Body}).Sources() {
				if source.Body == o.Body && within.Contains(source.Expr.Range()) && !seen[source.Expr] {
					seen[source.Expr] = true
					syntax.Walk(source.Expr, visit)
				}
			}
		case *syntax.Attribute:
			quoted = quoted || (n.Attr == "url" || n.Attr == "args") && syntax.LastName(syntax.Root(n)) == exception
			return false
		case *syntax.Call:
			name := o.Scope.DefinedName(n.Func)
			quoted = quoted || name == "format_exc"
			// Any other function, such as replace or a helper, may take the secret out.
			return o.textArguments(n) != nil || name == "fail_response" || o.isClass(n.Func)
		case *syntax.Compare, *syntax.IfExp:
			return false
		}
		return true
	}
	syntax.Walk(o.Expr, visit)
	return quoted
}

// isClass goes by the capital letter only for a name whose definition is not in the tree.
func (o Origin) isClass(expr syntax.Expr) bool {
	switch o.Scope.EvalDotted(expr).(type) {
	case *python.Class:
		return true
	case *python.Function:
		return false
	}
	name := o.Scope.DefinedName(expr)
	return name != "" && name[0] >= 'A' && name[0] <= 'Z'
}
