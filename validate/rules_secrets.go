package validate

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
)

var secretHardcoded = &rule{
	name: "code-secret-hardcoded", severity: Warning,
	finds: "A key, token or password written in a tool's source, or in a `config.yaml` that Git does not ignore",
	cost:  "Everyone who gets the repository has it, for good.",
	fix:   "revoke it, and read the new one from config",
	check: func(p *pass) {
		folders := []string{"."}
		for _, module := range p.modules() {
			for _, secret := range p.survey(module).secrets() {
				p.secrets = append(p.secrets, secret.value)
				p.foundIn(module, secret.at, nil, "%s is written in the source", secret.what)
			}
			if folder := path.Dir(module.Path); p.hosting.scanned[module] && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
		for _, folder := range folders {
			findConfiguredSecrets(p, folder)
		}
	},
}

type writtenSecret struct {
	at          syntax.Span
	value, what string
}

func writtenSecrets(module *python.Module) (found []writtenSecret) {
	report := func(literal *syntax.Str, secret, what string) {
		found = append(found, writtenSecret{literal.Span, secret, what})
	}
	named := func(name string, value syntax.Expr) {
		if literal, ok := value.(*syntax.Str); ok && !literal.Bytes && secrets.LooksReal(literal.Value) &&
			!secrets.IsIssued(literal.Value) &&
			(secrets.IsCredential(name) ||
				(secrets.IsSecretKey(name) || name == "appid") && secrets.LooksRandom(literal.Value)) {
			report(literal, literal.Value, "the value of "+name)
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
			if secret := secrets.In(n.Value); secret != "" {
				report(n, secret, "a secret")
			}
		}
		return true
	})
	return found
}

func findConfiguredSecrets(p *pass, folder string) {
	file := path.Join(folder, "config.yaml")
	if slices.ContainsFunc(slices.Concat(p.lines(".gitignore"), p.lines(path.Join(folder, ".gitignore"))),
		func(pattern string) bool {
			matched, _ := path.Match(path.Base(strings.TrimSpace(pattern)), "config.yaml")
			return matched
		}) {
		return
	}
	for i, line := range p.lines(file) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		value, _, _ = strings.Cut(value, " #")
		value = strings.Trim(value, ` "'`)
		if !strings.HasPrefix(key, "#") && secrets.IsSecretKey(key) && secrets.LooksReal(value) &&
			secrets.LooksRandom(value) {
			p.secrets = append(p.secrets, value)
			p.found(p.wholeLine(file, i+1), nil, "the value of %s is written in a file that Git does not ignore", key).advise(
				"revoke it, and add config.yaml to .gitignore")
		}
	}
}

var logLevels = []string{"debug", "info", "warn", "warning", "error", "exception", "critical", "log"}

var secretLogged = &rule{
	name: "code-secret-logged", severity: Warning,
	finds: "A secret that is printed or logged",
	cost:  "Logs are kept, shared and pasted into bug reports.",
	fix:   "log only that it is set",
	check: eachCall(func(p *pass, visit callflow.Visit, call *callflow.Call) {
		method, _ := call.Func.(*syntax.Attribute)
		if syntax.LastName(call.Func) != "print" && (method == nil || !slices.Contains(logLevels, method.Attr) ||
			!strings.Contains(strings.ToLower(textOf(visit.Module(), method.Value)), "log")) {
			return
		}
		for _, argument := range call.Args {
			if secret := visit.Here(argument).Secret(); secret != "" {
				p.foundIn(visit.Module(), argument, p.tools[visit.Entry], "%s is written to the log", secret)
				return
			}
		}
	}),
}

var secretInError = &rule{
	name: "code-secret-in-error", severity: Warning,
	finds: "The text of an exception passed on from a request that has a secret in its URL",
	cost:  "That text quotes the URL, so the secret reaches the model and its provider.",
	fix:   "write the message yourself, with the status code and not the exception; or send the secret in a header",
	check: eachCall(func(p *pass, visit callflow.Visit, call *callflow.Call) {
		t := p.tools[visit.Entry]
		if !call.Guarded && !visit.Guarded && call.SecretInURL() != "" {
			p.foundAtCall(visit, call, "has "+call.SecretInURL()+" in its URL, and its exceptions go to the model")
		}
		if len(call.Tries) == 0 || call.Leak() == nil {
			return
		}
		for _, handler := range call.Tries[len(call.Tries)-1].Handlers {
			text := textOf(visit.Module(), handler)
			scrubs := words.AnyIn(text, ".replace(", "re.sub(", "redact", "mask")
			for _, outcome := range outcomesOf(visit.Body, handler) {
				if !scrubs && catches(handler, requestErrors...) && visit.Here(outcome).Quotes(handler.Name, handler.Span) {
					p.foundIn(visit.Module(), outcome, t, "this passes on the exception of a request that has %s in its URL",
						call.Leak().SecretInURL())
				}
			}
			// No request's error gets past this one.
			if catches(handler, "Exception", "RequestException", "ClientError") ||
				catches(handler, "HTTPError") && strings.HasPrefix(call.Leak().Client(), "httpx") {
				break
			}
		}
	}),
}

// requestErrors leave out errors in decoding, and a timeout in reading, which name no URL.
var requestErrors = strings.Fields("Exception BaseException OSError IOError RequestException HTTPError " +
	"ConnectionError HTTPStatusError ClientError ClientResponseError")

func catches(handler *syntax.Handler, names ...string) (named bool) {
	syntax.Walk(handler.Type, func(node syntax.Node) bool {
		if expr, ok := node.(syntax.Expr); ok {
			named = named || slices.Contains(names, syntax.LastName(expr))
		}
		return true
	})
	return named || handler.Type == nil
}

// outcomesOf lists what is returned or raised in a handler.
func outcomesOf(body *callflow.Body, handler *syntax.Handler) (outcomes []syntax.Expr) {
	for _, statement := range body.Returns {
		if statement.Value != nil && handler.Contains(statement.Span) {
			outcomes = append(outcomes, statement.Value)
		}
	}
	for _, statement := range body.Raises {
		if statement.Exception != nil && handler.Contains(statement.Span) {
			outcomes = append(outcomes, statement.Exception)
		}
	}
	return outcomes
}
