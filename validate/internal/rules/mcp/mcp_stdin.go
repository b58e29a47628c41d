package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Stdin = &lint.Rule{
	Name: "mcp-stdin", Severity: lint.Warning,
	Finds: "A child process that inherits standard input, or a read of it, in a server that uses stdio; advice for a " +
		"child if the project is bound to version 2 of the SDK, which gives it an empty input",
	Cost: "Standard input carries the protocol, so the call hangs or the client's messages are lost.",
	Fix:  "pass stdin=subprocess.DEVNULL",
	// This sample pins no version of the SDK.
	Example: lint.Example{Sample: "agentica", File: "server.py", Diff: `
 import subprocess

 from fastmcp import FastMCP

 server = FastMCP("tides")


 @server.tool
 def list_ports() -> str:
     """List the ports that have tide tables. Use it when the user asks which places are covered."""
-    return subprocess.check_output(["tide", "--list"], encoding="utf-8")
+    return subprocess.check_output(["tide", "--list"], encoding="utf-8", stdin=subprocess.DEVNULL)`},
	Check: func(p *lint.Pass) {
		if s := lint.Cached(p, readServing); len(s.modules) == 0 || s.overHTTP {
			return
		}
		for _, visit := range p.Visits() {
			if t := p.Tools[visit.Entry]; t.Framework == &mcp.Framework {
				checkStdin(p, t, visit.Body)
			}
		}
	},
}

var (
	// spawners take stdin=, and shells have no such argument.
	spawners = strings.Fields("subprocess.run subprocess.call subprocess.check_call subprocess.check_output " +
		"subprocess.Popen asyncio.create_subprocess_exec asyncio.create_subprocess_shell anyio.run_process " +
		"asyncio.subprocess.create_subprocess_exec asyncio.subprocess.create_subprocess_shell")
	shells = strings.Fields("os.system os.popen subprocess.getoutput subprocess.getstatusoutput")
)

func checkStdin(p *lint.Pass, t *lint.Tool, body *callflow.Body) {
	module := body.Module()
	reportRead := func(node syntax.Node) {
		p.ReportNode(module, node, t, "%.60s reads standard input", astutil.Text(module, node)).
			WithAdvice("take it as a parameter, or ask the user with ctx.elicit")
	}
	for _, call := range body.Calls {
		switch callee, name := calledBy(call); {
		case name == "builtins.input":
			reportRead(callee)
		case slices.Contains(spawners, name) && inheritsStdin(call):
			reportChild(p, t, module, callee).DowngradeIf(ignoresInput(call), lint.Info)
		case slices.Contains(shells, name) && !redirects(call):
			reportChild(p, t, module, callee).WithAdvice("use subprocess.run, with stdin=subprocess.DEVNULL")
		}
	}
	if !strings.Contains(astutil.Text(module, body.Function.Def), "stdin") {
		return
	}
	syntax.WalkAll(body.Function.Def.Body, func(node syntax.Node) bool {
		var read syntax.Expr
		switch n := node.(type) {
		case *syntax.FunctionDef:
			return false
		case *syntax.For:
			read = n.Iter
		case *syntax.Attribute:
			if strings.HasPrefix(n.Attr, "read") && n.Attr != "readable" && isStdin(body.Scope, n.Value) {
				reportRead(n)
			}
		case *syntax.Call:
			if slices.Contains([]string{"load", "safe_load", "reader", "next", "list"}, syntax.LastName(n.Func)) {
				read = n.Argument(0, "fp")
			}
		}
		if isStdin(body.Scope, read) {
			reportRead(read)
		}
		return true
	})
}

func isStdin(scope *python.Scope, expr syntax.Expr) bool {
	return python.Is(scope.EvalDotted(expr), "sys.stdin", "sys.stdin.buffer", "sys.__stdin__")
}

// calledBy gives the library function that a call runs, itself or by handing it to a thread.
func calledBy(call *callflow.Call) (callee syntax.Expr, name string) {
	if later := call.HandedOver(); later != call.Call {
		if function, ok := call.In.Scope.EvalDotted(later.Func).(python.External); ok {
			return later.Func, string(function)
		}
	}
	return call.Func, call.Name()
}

func inheritsStdin(call *callflow.Call) bool {
	const stdinPosition = 3
	if call.Name() == "subprocess.Popen" && len(call.Args) > stdinPosition {
		return false
	}
	for _, keyword := range call.Keywords {
		switch keyword.Name {
		case "":
			options, known := call.In.Scope.Eval(keyword.Value).(*python.Dict)
			if !known || slices.Contains(options.Keys, "stdin") || slices.Contains(options.Keys, "input") {
				return false
			}
		case "stdin", "input":
			if !astutil.IsNone(keyword.Value) && !isStdin(call.In.Scope, keyword.Value) {
				return false
			}
		}
	}
	return call.Keyword("shell") == nil || !redirects(call)
}

// ignoresInput recognises the commands that are known never to read it.
func ignoresInput(call *callflow.Call) bool {
	command := call.In.Here(call.Argument(0, "args"))
	if sources := command.Sources(); len(sources) == 1 {
		command = sources[0]
	}
	list, ok := command.Expr.(*syntax.List)
	if !ok || len(list.Items) < 2 {
		return false
	}
	program, first := python.Str(command.Scope.Eval(list.Items[0])), python.Str(command.Scope.Eval(list.Items[1]))
	return slices.Contains([]string{"open", "xdg-open", "which"}, program) || program == "osascript" && first == "-e" ||
		first == "version" || first == "--version"
}

// redirects reports whether a shell's command gives itself another input.
func redirects(call *callflow.Call) bool {
	return astutil.Contains(call.Call, func(text *syntax.Str) bool { return strings.Contains(text.Value, "<") })
}

func reportChild(p *lint.Pass, t *lint.Tool, module *python.Module, callee syntax.Expr) *lint.Finding {
	finding := p.ReportNode(module, callee, t,
		"the child of %.60s inherits the server's standard input", astutil.Text(module, callee)).Habit("")
	isPinnedFrom := func(name, release string) bool {
		version := p.Code.Pin(name, module).Version()
		return version != "" && !pydeps.IsBefore(version, release)
	}
	// From version 2, on which FastMCP 4 is built, the SDK points descriptor 0 at the null device while it serves.
	library := mcp.LibraryOf(t.Tool.Tool)
	if library == mcp.SDK2 || library == mcp.LowLevel2 || isPinnedFrom("mcp", "2") || isPinnedFrom("fastmcp", "4") {
		finding.Downgrade(lint.Info).WithCost("Before version 2 of the SDK, the child could take the client's messages.")
	}
	return finding
}
