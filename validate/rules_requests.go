package validate

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

// eachCall makes a check that looks at every call that the tools reach.
func eachCall(check func(p *pass, visit callflow.Visit, call *callflow.Call)) func(*pass) {
	return func(p *pass) {
		for _, visit := range p.visits() {
			for _, call := range visit.Calls {
				check(p, visit, call)
			}
		}
	}
}

func (p *pass) foundAtCall(visit callflow.Visit, call *callflow.Call, what string) draft {
	return p.foundIn(visit.Module(), call.Func, p.tools[visit.Entry], "%.60s %s",
		strings.Join(strings.Fields(textOf(visit.Module(), call.Func)), ""), what)
}

var codeNoTimeout = &rule{
	name: "code-no-timeout", severity: Warning,
	finds: "An HTTP request that can wait for ever",
	cost:  "A server that does not answer hangs the agent.",
	fix:   "pass timeout=10, or what suits the service",
	check: eachCall(func(p *pass, visit callflow.Visit, call *callflow.Call) {
		client := call.Client()
		if client == "" || call.Keyword("") != nil {
			return
		}
		timeout, text := call.Keyword("timeout"), visit.Module().File.Text
		if client == "urllib" {
			timeout = call.Argument(2, "timeout")
		}
		// httpx and aiohttp have timeouts of their own. A session may get one from an adapter.
		hasDefault := strings.HasPrefix(client, "httpx") || strings.HasPrefix(client, "aiohttp") ||
			client == "urllib" && strings.Contains(text, "setdefaulttimeout") ||
			client != "requests" && client != "urllib" && (strings.Contains(text, ".mount(") &&
				strings.Contains(strings.ToLower(text), "timeout") || strings.Contains(text, ".request = "))
		if timeout == nil && !hasDefault || visit.Scope.Eval(timeout) == (python.None{}) {
			p.foundAtCall(visit, call, "has no timeout")
		}
	}),
}

var codeUnhandledError = &rule{
	name: "code-unhandled-error", severity: Warning,
	finds: "A network call whose errors nothing catches",
	cost:  "When the service is down the model gets an exception's text, with no word of what to do next.",
	fix:   "catch the error, and return or raise a message that says what failed and what to try",
	check: eachCall(func(p *pass, visit callflow.Visit, call *callflow.Call) {
		if !visit.Guarded && !call.Guarded &&
			(call.Client() != "" || syntax.LastName(call.Func) == "SMTP" || syntax.LastName(call.Func) == "SMTP_SSL") {
			p.foundAtCall(visit, call, "can fail, and nothing catches that")
		}
	}),
}

var blockingCalls = strings.Fields(
	"time.sleep os.system subprocess.run subprocess.call subprocess.check_call subprocess.check_output builtins.input")

var codeBlockingCall = &rule{
	name: "code-blocking-call", severity: Warning,
	finds: "A call that blocks, in an async tool",
	cost:  "It stops the event loop, so other tools, streaming and timeouts all wait for it.",
	fix:   "use the async form, or await asyncio.to_thread(...)",
	check: eachCall(func(p *pass, visit callflow.Visit, call *callflow.Call) {
		if !visit.OnLoop || call.Deferred {
			return
		}
		client := call.Client()
		if slices.Contains(blockingCalls, call.Name()) ||
			client != "" && client != "httpx.AsyncClient" && !strings.HasPrefix(client, "aiohttp") {
			p.foundAtCall(visit, call, "blocks in an async tool")
		}
	}),
}

var codeExit = &rule{
	name: "code-exit", severity: Warning,
	finds: "`sys.exit` in a tool",
	cost:  "Frameworks do not catch it, so it ends the agent's whole process.",
	fix:   "return an error message, or raise an ordinary exception",
	check: eachCall(func(p *pass, visit callflow.Visit, call *callflow.Call) {
		if name := syntax.LastName(call.Func); (name == "exit" || name == "quit" || name == "SystemExit") &&
			slices.Contains([]string{"sys.exit", "builtins.exit", "builtins.quit", "builtins.SystemExit"}, call.Name()) &&
			!slices.ContainsFunc(call.Tries,
				func(try *syntax.Try) bool { return catches(try.Handlers[0], "SystemExit", "BaseException") }) {
			p.foundAtCall(visit, call, "is called by a tool")
		}
	}),
}

var codeMissingAwait = &rule{
	name: "code-missing-await", severity: Error, fixable: true,
	finds: "An async call that is returned, or whose result is used, without `await`",
	cost:  "The call never runs, and the tool has a coroutine in place of its result.",
	fix:   "await it",
	check: func(p *pass) {
		for _, visit := range p.visits() {
			t := p.tools[visit.Entry]
			for _, call := range visit.Calls {
				if visit.Function.Def.Async && !call.Deferred && call.Name() == "asyncio.run" {
					p.foundAtCall(visit, call, "is called in an async function").costs(
						"It raises a RuntimeError, since a loop is running.").advise("await the coroutine instead")
				}
			}
			if !visit.Function.Def.Async ||
				!slices.ContainsFunc(visit.Calls, func(call *callflow.Call) bool { return !call.Awaited && isCoroutine(call) }) {
				continue
			}
			check := func(expr syntax.Expr) {
				origins := visit.Here(expr).Sources()
				if len(origins) == 1 && origins[0].Body == visit.Body &&
					!strings.Contains(textOf(visit.Module(), visit.Function.Def), "await "+syntax.LastName(expr)) {
					expr = origins[0].Expr
				}
				if _, direct := expr.(*syntax.Call); direct && isCoroutine(visit.CallAt(expr)) {
					call := visit.CallAt(expr)
					finding := p.foundAtCall(visit, call, "is not awaited")
					if len(origins) > 0 || isReturned(visit, expr) {
						finding.mend(pyedit.Insert(call.Start, "await "))
					}
				}
			}
			syntax.WalkAll(visit.Function.Def.Body, func(node syntax.Node) bool {
				switch n := node.(type) {
				case *syntax.Return:
					if visit.Function == t.Entry {
						check(n.Value)
					}
				case *syntax.ExprStmt:
					check(n.Value)
				case *syntax.FormattedValue:
					check(n.Value)
				case *syntax.Subscript:
					check(n.Value)
				case *syntax.Attribute:
					if n.Attr != "close" {
						check(n.Value)
					}
				case *syntax.FunctionDef:
					return false
				}
				return true
			})
		}
	},
}

func isCoroutine(call *callflow.Call) bool {
	if call == nil {
		return false
	}
	target := call.Target()
	return call.Name() == "asyncio.sleep" ||
		call.Client() == "httpx.AsyncClient" && syntax.LastName(call.Func) != "stream" ||
		target != nil && target.Def.Async && len(target.Def.Decorators) == 0 && !call.TargetBody().Yields
}

func isReturned(visit callflow.Visit, expr syntax.Expr) bool {
	return slices.ContainsFunc(visit.Returns, func(r *syntax.Return) bool { return r.Value == expr })
}
