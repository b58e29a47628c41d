package testsuite

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/spec"
)

const saveOnServer = "Make one with: toolkit run --mcp SERVER --save NAME TOOL [--PARAM VALUE]..."

// RunOnServer runs the cases against an MCP server, in file order. Its calls are real, so it gets no call that a case
// does not spell out: there is no load check, and there are no drills.
func RunOnServer(
	ctx context.Context, server exec.Executor, tree *discover.Tree, cases []spec.Case, options Options,
) (*Report, error) {
	options.NoFaults = true
	r := newRun(server, tree, options)
	r.onServer = true
	tools, chosen := r.choose(cases)
	chosen = slices.DeleteFunc(chosen, r.skipsOnServer)
	if len(chosen) == 0 {
		return nil, r.nothingTested(len(cases), tools)
	}
	if err := r.runCases(ctx, chosen); err != nil {
		return nil, r.explainInterruption(ctx, err)
	}
	r.warnOfUnreadFiles()
	for _, s := range tools {
		if s.first == nil {
			r.report.Untested = append(r.report.Untested, s.Name)
		}
	}
	return &r.report, nil
}

// skipsOnServer also reports the skip. Without its mocks or config, a case's call would do something else, for real.
func (r *run) skipsOnServer(c chosenCase) bool {
	var reason string
	switch {
	case c.err != nil:
		return false
	case len(c.Mocks) > 0:
		reason = "it has mocks, and a server's requests are real"
	case len(c.Config) > 0:
		reason = "it has config, and a server keeps its own"
	default:
		return false
	}
	r.report.Skipped = append(r.report.Skipped, Remark{
		Tool: c.tool.Name, Name: c.Name, IsCase: true,
		Message: r.at(spec.Location{File: c.File, Line: c.Line}) + "not run, since " + reason,
	})
	return true
}

// FailIfErrorText judges a server's result as a local tool's is judged, so that a case means the same for both. The
// manifest may be nil.
func FailIfErrorText(result *exec.Result, manifest *spec.Manifest) {
	prefixes := cmp.Or(manifest, &spec.Manifest{}).FailurePrefixes
	if result.OK && bytes.HasPrefix(result.Output, []byte(`"`)) && exec.OpensLikeError(result.Text, prefixes) {
		result.OK, result.Error = false, &exec.Failure{Kind: string(fault.ToolError), Message: result.Text}
	}
}
