package openmanus

import (
	"toolkit/internal/framework/openmanus"
	"toolkit/validate/internal/lint"
)

var Registration = &lint.Rule{
	Name: openmanus.RegistrationRule, Severity: lint.Error,
	Finds: "An entry in that dialect's `config.yaml` whose path or name fits no tool",
	Cost:  "The tool that this entry means is not registered.",
	Fix:   "give each entry the name that its class has, and the path of its file from the folder of config.yaml",
	Example: lint.Example{Sample: "tutorial", File: "config.yaml", Diff: `
 tools:
-  - name: NextTide
+  - name: next_tide
     path: tide_tool.py`},
	Check: reportRemarks,
}
