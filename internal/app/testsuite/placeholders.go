package testsuite

import (
	"context"
	"strings"

	"toolkit/internal/data/yamledit"
	"toolkit/internal/exec"
)

// withoutInferredPlaceholders gives a failed case a second call, in which the keys whose need of a placeholder was
// only inferred are unset. A case may be about that, or have been written when they got none. If that call fails too,
// the first one's result stands.
func (r *run) withoutInferredPlaceholders(
	ctx context.Context, calls *overlap, c chosenCase, result *exec.Result,
) (exec.Request, *exec.Result, error) {
	allPass := func(last *exec.Result) bool {
		for i, result := range exec.StepsOf(last) {
			if !passes(c.step(i).Expect, result) {
				return false
			}
		}
		return last.Evidence.Unused == ""
	}
	request := r.requestOf(c)
	if len(result.Evidence.Inferred) == 0 || allPass(result) {
		return request, result, nil
	}
	var entries []string
	for _, key := range result.Evidence.Inferred {
		request.Config = withEntry(request.Config, key, nil)
		entries = append(entries, yamledit.Scalar(key)+": null")
	}
	calls.stop() // The later cases must see what this call writes.
	test, err := r.asTest(request)
	if err != nil {
		return request, nil, err
	}
	again, err := r.executor.Call(ctx, test)
	if err != nil || !allPass(again) {
		return r.requestOf(c), result, err
	}
	r.warn(c.tool.Name, "placeholders of "+c.Name, "%sthe case passes only without the placeholder for %s\n"+
		"Say so in it, with: config: {%s}", r.at(c.place()),
		strings.Join(result.Evidence.Inferred, ", "), strings.Join(entries, ", "))
	return request, again, nil
}
