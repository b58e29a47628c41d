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

// WasAnswered reports whether a call came to an end that an agent could also meet. Any other fails a case, whatever
// that expects.
func WasAnswered(result *exec.Result) bool {
	if result.OK {
		return true
	}
	switch fault.Kind(result.Error.Kind) {
	case fault.ToolError, fault.Exception, fault.Config:
		return result.Evidence.Built
	case fault.Usage:
		return result.ModelSees != ""
	}
	return false
}
