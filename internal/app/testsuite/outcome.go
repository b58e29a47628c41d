package testsuite

import (
	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
)

// LeakNote is for a result with LeakedSecret.
const LeakNote = "the result holds a secret's value; it is masked here, but a model would see it"

// HasOwnOutput is false after a miss or a refusal, when what the tool returned only tells of that.
func HasOwnOutput(r *exec.Result) bool {
	return r.OK || r.Output != nil && r.Error.Kind == string(fault.ToolError)
}
