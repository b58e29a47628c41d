package code

import (
	"slices"
	"strings"

	"toolkit/internal/python/callflow"
	"toolkit/validate/internal/lint"
)

var BlockingCall = &lint.Rule{
	Name: "code-blocking-call", Severity: lint.Warning,
	Finds: "A call that blocks, in an async tool",
	Cost:  "It stops the event loop, so other tools, streaming and timeouts all wait for it.",
	Fix:   "use the async form, or await asyncio.to_thread(...)",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
     async def execute(self, port: str) -> ToolResult:
-        input("Press Enter to go on")
+        await asyncio.sleep(0.1)`},
	Check: lint.EachCall(func(p *lint.Pass, visit callflow.Visit, call *callflow.Call) {
		if !visit.OnLoop || call.Deferred {
			return
		}
		client := call.Client()
		if slices.Contains(blockingCalls, call.Name()) ||
			client != "" && client != "httpx.AsyncClient" && !strings.HasPrefix(client, "aiohttp") {
			reportCall(p, visit, call, "blocks in an async tool")
		}
	}),
}

var blockingCalls = strings.Fields(
	"time.sleep os.system subprocess.run subprocess.call subprocess.check_call subprocess.check_output builtins.input")
