package testsuite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/spec"
)

func (r *run) runCases(ctx context.Context, cases []chosenCase) error {
	var requests []exec.Request
	for _, c := range cases {
		if r.obstacleTo(c) == "" {
			requests = append(requests, c.request())
		}
	}
	calls := newOverlap(requests, r.executor.Call, r.asTest)
	defer calls.stop()
	var updates []update
	var recorded []recording
	for _, c := range cases {
		if obstacle := r.obstacleTo(c); obstacle != "" {
			r.addCase(c, []string{obstacle}, 0)
			continue
		}
		r.begin(c.tool.Name + ": " + c.Name)
		r.warnOfConfig(c)
		call := calls.next(ctx)
		if call.err != nil {
			return call.err
		}
		request, result, err := r.withoutInferredPlaceholders(ctx, calls, c, call.Result)
		if err != nil {
			return err
		}
		if r.onServer {
			FailIfErrorText(result, r.tree.Manifest)
			r.joinBlocks(c, &result.Evidence)
		}
		for i := 0; r.Record && i < len(result.Notes); i++ {
			r.Note(c.Name + ": " + result.Notes[i])
		}
		if r.Record && r.copy != nil && !request.Mocked && WasAnswered(result) && len(result.HTTP) > 0 {
			recorded = append(recorded, recording{c, result.OK, result.Evidence.Text})
		}
		switch {
		case !WasAnswered(result):
			r.addCase(c, []string{result.Error.Message + lastLogs(result)}, call.elapsed)
		case r.onServer && result.LeakedSecret && len(c.Expect.NotContains) > 0:
			r.addCase(c, []string{"not_contains cannot be checked: " + LeakNote}, call.elapsed)
		case r.Update && wantsUpdate(c.Expect, result):
			updates = append(updates, r.newUpdate(c, result, call.elapsed))
		default:
			r.addCase(c, r.check(c, c.Expect, result), call.elapsed)
		}
		r.warnOfResult(c.tool, result)
		r.warnOfEffect(c, result)
		if len(result.Reached) > 0 {
			r.warn(c.tool.Name, "not-mocked", "%s%s\nIf that is meant, name it under network.allow in toolkit.yaml.",
				r.at(spec.Location{File: c.File, Line: c.Line}), exec.ReachedNote(result))
		}
		if r.drills(c.tool) {
			r.observe(c.tool, request, result, fmt.Sprintf("the case %q", c.Name))
		}
	}
	if err := r.applyUpdates(updates); err != nil {
		return err
	}
	return r.replay(ctx, recorded)
}

// check returns what is wrong with a case's result, and notes the expectations that need renewing.
func (r *run) check(c chosenCase, expect spec.Expectation, result *exec.Result) []string {
	expect, note := allowRepr(expect, result.Evidence)
	for line := range strings.Lines(note) {
		r.Note(r.at(spec.Location{File: c.File, Line: c.Line}) + strings.TrimSpace(line))
	}
	return unmetExpectations(expect, result)
}

// obstacleTo says why a case cannot be run, or is "".
func (r *run) obstacleTo(c chosenCase) string {
	switch {
	case c.err != nil && len(r.tree.Code.Problems()) > 0:
		unread := r.tree.Code.Problems()[0]
		return fmt.Sprintf("there is no tool %q; it may be in a file that cannot be read\n%s%s",
			c.Tool, r.at(unread.Location), unread.Message)
	case c.err != nil:
		return c.err.Error()
	case c.tool.broken:
		return "it was not run, since the tool does not load"
	}
	return ""
}

// request keeps a case with mocks of its own in mock mode, since it is about those.
func (c chosenCase) request() exec.Request {
	return exec.Request{
		Tool: c.tool.Tool, Arguments: jsondata.Map(c.Args), Config: c.Config, Mocks: c.Mocks, Mocked: len(c.Mocks) > 0,
	}
}

// recording is a case that ran live, and what it returned.
type recording struct {
	chosenCase
	ok   bool
	text string
}

// replay finds the recordings that will not serve, as when a request varies or a later case replaced its answer.
func (r *run) replay(ctx context.Context, recorded []recording) error {
	for _, c := range recorded {
		r.begin(c.tool.Name + ": " + c.Name + ", from its recording")
		request := c.request()
		request.Mocked = true
		result, err := r.callInCopy(ctx, request)
		if err != nil {
			return err
		}
		place := r.at(spec.Location{File: c.File, Line: c.Line})
		if !WasAnswered(result) {
			r.warn(c.tool.Name, "replay of "+c.Name, "%s%s", place, result.Error.Message)
		} else if text := result.Evidence.Text; text != c.text || result.OK != c.ok {
			r.warn(c.tool.Name,
				"replay of "+c.Name, "%s%s", place, atFirstDifference("its recording gives another result", c.text, text))
		}
	}
	return nil
}

func (r *run) addCase(c chosenCase, problems []string, elapsed time.Duration) {
	result := Result{Tool: c.Tool, Name: c.Name, Kind: KindCase, OK: len(problems) == 0, File: c.File, Line: c.Line}
	if c.tool != nil {
		result.Tool = c.tool.Name
	}
	if !result.OK {
		result.Message = r.at(spec.Location{File: c.File, Line: c.Line}) + strings.Join(problems, "\n")
	}
	r.add(result, elapsed)
}

// lastLogs gives the end of a call's logs, to follow a failure.
func lastLogs(result *exec.Result) string {
	const most = 10
	if strings.TrimSpace(result.Logs) == "" {
		return ""
	}
	lines := strings.Split(strings.TrimSpace(result.Logs), "\n")
	lines = slices.Clone(lines[max(len(lines)-most, 0):])
	for i, line := range lines {
		lines[i] = clip(line, 0)
	}
	return "\nIt printed:\n  " + strings.Join(lines, "\n  ")
}

func (r *run) warnOfResult(s *testedTool, result *exec.Result) {
	evidence := result.Evidence
	if !evidence.Built {
		return
	}
	r.warnOfSize(s, result, "")
	r.warnOfWithheld(s, result)
	if key := evidence.Secrets.Found(evidence.Text); key != "" && result.Output != nil {
		r.warn(s.Name, "secret", "%sthe value of %s is in its result, which the model reads", r.at(s.Location), key)
	} else if r.onServer && result.LeakedSecret {
		r.warn(s.Name, "secret", "%s", LeakNote)
	} else if logs, _ := splitLogs(result.Logs); evidence.Secrets.Found(logs) != "" {
		r.warn(s.Name, "secret", "%sthe value of %s is in its logs", r.at(s.Location), evidence.Secrets.Found(logs))
	}
}
