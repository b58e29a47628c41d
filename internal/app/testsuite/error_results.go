package testsuite

import (
	"cmp"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// succeeded is stricter than a result's OK, which is an interface. It also sees an error in an object such as
// {"error": ...}, and in more kinds of text.
func (r *run) succeeded(result *exec.Result) bool {
	if !result.OK {
		return false
	}
	if data, isJSON := resultAsData(result.Evidence); isJSON {
		return !r.isError(data)
	}
	return !r.isError(result.Evidence.Text)
}

func (r *run) isError(value any) bool {
	return exec.TellsOfError(value, cmp.Or(r.tree.Manifest, &spec.Manifest{}).FailurePrefixes)
}

// plainName is the same for next_page, nextPage and Next-Page.
func plainName(name string) string { return strings.Join(words.Split(name), " ") }
