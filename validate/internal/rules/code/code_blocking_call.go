package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var BlockingCall = &lint.Rule{
	Name: "code-blocking-call", Severity: lint.Warning,
	Finds: "A call that blocks in an async tool: a request, a sleep, or a wait on a future, lock, queue or process",
	Cost:  "It stops the event loop, so other tools, streaming and timeouts all wait for it.",
	Fix:   "use the async form, or await asyncio.to_thread(...)",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
     async def execute(self, port: str) -> ToolResult:
-        input("Press Enter to go on")
+        await asyncio.sleep(0.1)`},
	Check: func(p *lint.Pass) {
		// gates holds, for an ordinary function, the first call by which a coroutine comes to it.
		gates := map[*python.Function]string{}
		for _, visit := range slices.Concat(p.Visits(), p.Flow.Reach(asyncTwins(p))) {
			if visit.OnLoop {
				checkBlockingCalls(p, visit, gates)
				checkLocksHeld(p, visit)
			}
		}
	},
}

// asyncTwins gives, for each tool, the coroutine that its framework awaits in place of the entry point, or nil.
func asyncTwins(p *lint.Pass) []*python.Function {
	twins := make([]*python.Function, len(p.Tools))
	for i, t := range p.Tools {
		twins[i], _ = t.Options.Named.Get("coroutine").(*python.Function)
		if t.Object != nil {
			twins[i] = t.Object.Method("_arun")
		}
	}
	return twins
}

var blockingCalls = strings.Fields("time.sleep os.system os.wait os.waitpid subprocess.run subprocess.call " +
	"subprocess.check_call subprocess.check_output subprocess.getoutput subprocess.getstatusoutput builtins.input")

func checkBlockingCalls(p *lint.Pass, visit callflow.Visit, gates map[*python.Function]string) {
	// Sending the call at the gate to a thread mends all that blocks behind it.
	gateOf := func(call *callflow.Call) string {
		return cmp.Or(gates[visit.Function], visit.Module().Path+":"+strconv.Itoa(call.Start))
	}
	for _, call := range visit.Calls {
		if call.Deferred {
			continue
		}
		if target := call.Target(); target != nil && !target.Def.Async && gates[target] == "" {
			gates[target] = gateOf(call)
		}
		client := call.Client()
		if slices.Contains(blockingCalls, call.Name()) ||
			client != "" && client != "httpx.AsyncClient" && !strings.HasPrefix(client, "aiohttp") {
			reportCall(p, visit, call, "blocks in an async tool").SameFixAs(gateOf(call))
		} else if kind := waitsOn(p.Flow, call); kind != nil {
			reportCall(p, visit, call, "waits on "+kind.title+" in an async tool").WithAdvice("%s", kind.advice).
				SameFixAs(gateOf(call))
		}
	}
}

// checkLocksHeld finds "with lock:" around an await. A lock that is held only briefly does no harm.
func checkLocksHeld(p *lint.Pass, visit callflow.Visit) {
	if !visit.Function.Def.Async {
		return
	}
	syntax.WalkStatements(visit.Function.Def.Body, func(statement syntax.Stmt) bool {
		with, isWith := statement.(*syntax.With)
		for i := 0; isWith && !with.Async && i < len(with.Items); i++ {
			lock := with.Items[i].Context
			if kindOf(astutil.MakerOf(p.Flow, visit.Here(lock))) == threadLock && astutil.Contains(with, suspends) {
				p.ReportNode(visit.Module(), lock, p.Tools[visit.Entry],
					"%.60s is a thread's lock, and is held across an await", astutil.Text(visit.Module(), lock)).
					WithCost("A second call stops the event loop while it waits, so the first may never finish.").
					WithAdvice("%s", threadLock.advice)
			}
		}
		_, isNested := statement.(*syntax.FunctionDef)
		return !isNested
	})
}

func suspends(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.With:
		return n.Async
	case *syntax.For:
		return n.Async
	}
	_, isAwait := node.(*syntax.Await)
	return isAwait
}
