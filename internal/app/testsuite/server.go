package testsuite

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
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
	case c.hasPlaceholder():
		reason = "an argument is a placeholder, and a server's requests are real"
	case c.Inject != nil:
		reason = "it has inject, and a server gives its tools their own context"
	case c.Files != nil:
		reason = "it has files, and a server keeps its own"
	default:
		return false
	}
	r.report.Skipped = append(r.report.Skipped, Remark{
		Tool: c.tool.Name, Name: c.Name, IsCase: true,
		Message: r.at(c.place()) + "not run, since " + reason,
	})
	return true
}

// callOnServer makes a case's calls in turn, and judges and gates each result as a local one is.
func (r *run) callOnServer(ctx context.Context, request exec.Request) (last *exec.Result, err error) {
	var earlier []*exec.Result
	for _, step := range append(slices.Clip(request.Before), exec.Step{Tool: request.Tool, Arguments: request.Arguments}) {
		request.Tool, request.Arguments = step.Tool, step.Arguments
		if last, err = r.executor.Call(ctx, request); err != nil {
			return nil, err
		}
		FailIfErrorText(last, r.tree.Manifest)
		exec.ConcealRemote(last, step.Tool, cmp.Or(r.tree.Manifest, &spec.Manifest{}).Redact)
		last.Evidence.Earlier = slices.Clip(earlier)
		if earlier = append(earlier, last); !exec.WasAnswered(last) {
			break
		}
	}
	return last, nil
}

// joinBlocks gives a result the form that its case expects, where MCP has lost that. With no structured content, the
// Python servers send a list as a block for each item, and None as no block.
func (r *run) joinBlocks(c chosenCase, evidence *exec.Evidence) {
	if evidence.Ungated != nil {
		r.joinBlocks(c, evidence.Ungated)
	}
	expected := c.Expect.Equals
	if expected == nil {
		expected = c.Expect.JSON
	}
	blocks := evidence.Blocks
	if blocks != nil && len(blocks) == 0 && string(expected) == "null" {
		evidence.Output = expected
	}
	want, _ := jsondata.Decode(expected)
	wanted, wantsList := want.([]any)
	got, _ := resultAsData(*evidence)
	if _, isList := got.([]any); blocks == nil || !wantsList || isList {
		return
	}
	items := make([]any, len(blocks))
	for i, block := range blocks {
		items[i] = block
		if item := json.RawMessage(block); json.Valid(item) && !slices.Contains(wanted, any(block)) {
			items[i] = item
		}
	}
	evidence.Output = jsondata.Encode(items)
	if len(blocks) < 2 && len(blocks) == len(wanted) {
		r.warn(c.tool.Name, "list", "%swhether the result is a list was not checked\n"+
			"The server sent no structured content, and without that a list of one item looks like the item itself, "+
			"and an empty one like nothing.", r.at(c.place()))
	}
}

// FailIfErrorText judges a server's result as a local tool's is judged, so that a case means the same for both. The
// manifest may be nil.
func FailIfErrorText(result *exec.Result, manifest *spec.Manifest) {
	prefixes := cmp.Or(manifest, &spec.Manifest{}).FailurePrefixes
	if result.OK && bytes.HasPrefix(result.Output, []byte(`"`)) && exec.OpensLikeError(result.Text, prefixes) {
		result.OK, result.Error = false, &exec.Failure{Kind: string(fault.ToolError), Message: result.Text}
	}
}
