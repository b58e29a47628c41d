package injection

import (
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/taint"
)

var Shell = &lint.Rule{
	Name: "injection-shell", Severity: lint.Warning,
	Finds: "A model's argument in a shell command, unless the tool is there to run any command",
	Cost:  "Text that the model has read can make it send `; rm -rf ~`, and the shell runs that too.",
	Fix:   "pass the command as a list, with no shell; or put the argument through shlex.quote",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 import subprocess


 def tide_table(port: str) -> str:
     """Give this week's table of tides at a port. Use it when the user plans several trips."""
-    return subprocess.check_output(f"tide -l {port}", shell=True, text=True)
+    return subprocess.check_output(["tide", "-l", port], text=True)`},
	Check: eachArrival(taint.Shell, func(a arrival) string {
		if a.toolTakes(isAnyCommand) {
			return ""
		}
		return "reaches a shell"
	}),
}

func isAnyCommand(a arrival) bool {
	return a.isNamed("command", "cmd", "cmdline", "script", "shell", "bash") ||
		a.isNamed("arg", "argument") && says(a.purpose(), "any", "arbitrary") && says(a.purpose(), "command") ||
		a.isWhole() &&
			says(a.purpose()+" "+a.name+" "+a.description, "command", "shell", "bash", "terminal", "script", "code")
}
