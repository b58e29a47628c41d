package testsuite

import (
	"cmp"
	"context"
	"errors"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/scratch"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// Drill runs the fault drills on one call of one of the tree's tools, with no case. The call too is made in a scratch
// copy. The origin names the call in messages.
func Drill(
	ctx context.Context, executor exec.Executor, tree *discover.Tree, request exec.Request, origin string, options Options,
) (_ *Report, err error) {
	r := newRun(executor, tree, options)
	if r.exemptions, err = readExemptions(tree.Toolkit); err != nil {
		return nil, err
	}
	if r.copy, err = scratch.Take(r.Root); errors.Is(err, scratch.ErrTooLarge) {
		return nil, fault.New(fault.Environment, "drills run in a copy of the toolkit, and %v\nMove its data out of it.", err)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = r.copy.Remove() }()
	s := &testedTool{Tool: request.Tool, first: &spec.Case{}, params: request.Tool.Params}
	folder, err := r.copy.Fresh()
	if err != nil {
		return nil, err
	}
	inCopy := exec.Request{Folder: folder, Test: true, Drill: &exec.Drill{}}
	resolved, _, err := exec.Resolve(ctx, executor, tree.Code.SourceOf(s.Tool), inCopy)
	if err != nil {
		return nil, err
	}
	s.params = cmp.Or(resolved, s.Tool).Params
	result, err := r.callInCopy(ctx, (&baseCall{request: request}).attempt("").request)
	if err != nil {
		return nil, err
	}
	r.observe(s, request, result, origin)
	if len(s.baseCalls) == 0 && s.socketCall == nil {
		return nil, fault.New(fault.Kind(result.Error.Kind),
			"there is no call to drill, as it fails before anything is made to go wrong:\n%s", result.Error.Message)
	}
	r.warnOfResult(s, result)
	return &r.report, r.drill(ctx, s)
}
