package callflow

import (
	"slices"
	"strings"

	"toolkit/internal/data/secrets"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Secret names a secret whose whole value is in what an expression gives, or returns "".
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
		if key := o.configKey(n.Func, n.Argument(0, "key")); key != "" {
			return key
		}
		parts = carried(n)
	case *syntax.Subscript:
		return o.configKey(n.Value, n.Index)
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
	// Where the value is seen to be something else, as in api_key = mask(api_key), the name does not count.
	_, isConstant := o.Scope.Eval(o.Expr).(string)
	if name := syntax.LastName(o.Expr); secrets.IsCredential(name) && !isConstant && !slices.ContainsFunc(sources,
		isComputed) {
		return name
	}
	return ""
}

func isComputed(source Origin) bool {
	switch n := source.Expr.(type) {
	case *syntax.Call:
		return syntax.LastName(n.Func) != "Field" && syntax.LastName(n.Func) != "get"
	case *syntax.BinOp, *syntax.FString, *syntax.Compare, *syntax.IfExp:
		return true
	}
	return false
}

// configKey recognises the reading of a secret key from the environment or a framework's settings.
func (o Origin) configKey(reader, key syntax.Expr) string {
	if name := syntax.LastName(reader); name == "getenv" || name == "environ" || strings.HasSuffix(name, "_config") ||
		name == "get" && o.Scope.Eval(reader) == python.External("os.environ.get") {
		if text, _ := o.Scope.Eval(key).(string); secrets.IsSecretKey(text) {
			return text
		}
	}
	return ""
}

// carried lists the arguments whose text is in a call's result.
func carried(call *syntax.Call) []syntax.Expr {
	switch syntax.LastName(call.Func) {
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
	if name := syntax.LastName(c.Func); name == "request" || name == "stream" {
		position = 1
	}
	parts := []syntax.Expr{c.Argument(position, "url"), c.Keyword("params")}
	if c.name == "requests.get" {
		parts[1] = c.Argument(1, "params")
	}
	for _, part := range parts {
		if name := c.In.Here(part).Secret(); name != "" {
			return name
		}
	}
	return ""
}

// Leak returns the request with a secret in its URL whose exceptions come out of the call, or nil.
func (c *Call) Leak() *Call {
	if c.SecretInURL() != "" {
		return c
	}
	// The status is often raised further down than the request is made.
	if method, ok := c.Func.(*syntax.Attribute); ok && method.Attr == "raise_for_status" {
		for _, source := range c.In.Here(method.Value).Sources() {
			if request := c.In.CallAt(source.Expr); request != nil && request.SecretInURL() != "" {
				return request
			}
		}
	}
	if c.Target() == nil || c.In.graph.outside(c.target.Scope.Module) {
		return nil
	}
	graph := c.In.graph
	body := graph.Body(c.target)
	if _, started := graph.leaks[body]; !started {
		graph.leaks[body] = nil
		i := slices.IndexFunc(body.Calls, func(inner *Call) bool { return !inner.Guarded && inner.Leak() != nil })
		if i >= 0 {
			graph.leaks[body] = body.Calls[i].Leak()
		}
	}
	return graph.leaks[body]
}

// Quotes reports whether what an expression gives holds the text of the exception in a variable.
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
			quoted = quoted || (n.Attr == "url" || n.Attr == "args") && isRootedIn(n, exception)
			return false
		case *syntax.Call:
			name := syntax.LastName(n.Func)
			quoted = quoted || name == "format_exc"
			// Any other function, such as replace or a helper, may take the secret out.
			return carried(n) != nil || name == "fail_response" || name != "" && name[0] >= 'A' && name[0] <= 'Z'
		case *syntax.Compare, *syntax.IfExp:
			return false
		}
		return true
	}
	syntax.Walk(o.Expr, visit)
	return quoted
}

func isRootedIn(expr syntax.Expr, variable string) bool {
	for attribute, ok := expr.(*syntax.Attribute); ok; attribute, ok = expr.(*syntax.Attribute) {
		expr = attribute.Value
	}
	return syntax.LastName(expr) == variable
}
