package testsuite

import (
	"context"
	"errors"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/scratch"
	"toolkit/internal/exec"
	"toolkit/runner"
	"toolkit/spec"
)

// Drill runs the fault drills on one call of one of the tree's tools, with no case. The call too is made in a scratch
// copy. The origin names the call in messages.
func Drill(
	ctx context.Context, session *runner.Session, tree *discover.Tree, plan exec.Request, origin string, options Options,
) (*Report, error) {
	r, err := newRun(session, tree, options)
	if err != nil {
		return nil, err
	}
	if r.copy, err = scratch.Take(r.Root); errors.Is(err, scratch.ErrTooLarge) {
		return nil, fault.New(fault.Environment, "drills run in a copy of the toolkit, and %v\nMove its data out of it.", err)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = r.copy.Remove() }()
	s := &subject{Tool: plan.Tool, first: &spec.Case{}, params: plan.Tool.Params}
	described, err := r.rehearse(ctx, (&base{plan: exec.Request{Tool: s.Tool, Step: exec.Describe}}).attempt("").plan)
	if err != nil {
		return nil, err
	} else if described.OK {
		s.params = described.Evidence.Described.Params
	}
	result, err := r.rehearse(ctx, (&base{plan: plan}).attempt("").plan)
	if err != nil {
		return nil, err
	}
	s.offer(plan, result, origin)
	if len(s.bases) == 0 {
		return nil, fault.New(fault.Kind(result.Error.Kind),
			"there is no call to drill, as it fails before anything is made to go wrong:\n%s", result.Error.Message)
	}
	r.warnOfResult(s, result)
	return &r.report, r.drill(ctx, s)
}
