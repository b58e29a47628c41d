package testsuite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/scratch"
	"toolkit/internal/base/shell"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// outcome is what came of a case, and what its files should gain.
type outcome struct {
	chosenCase
	problems []string
	http     []exec.Exchange
	elapsed  time.Duration
	updates  []update
	// recorded is the case's new recording, or nil.
	recorded *exec.Recording
}

func (r *run) runCases(ctx context.Context, cases []chosenCase) (err error) {
	var requests []exec.Request
	for i, c := range cases {
		if cases[i].obstacle = r.obstacleTo(c); cases[i].obstacle == "" {
			requests = append(requests, r.requestOf(c))
		}
	}
	call := r.executor.Call
	if r.onServer {
		call = r.callOnServer
	}
	calls := newOverlap(requests, call, r.asTest)
	defer calls.stop()
	var unsaved []outcome
	// A real request may not be repeatable, so even an interrupted run keeps what it has recorded.
	defer func() { err = cmp.Or(err, r.saveOutcomes(unsaved)) }()
	for _, c := range cases {
		done := outcome{chosenCase: c, problems: []string{c.obstacle}}
		if c.obstacle == "" {
			done, err = r.runCase(ctx, calls, c)
		}
		if done.recorded != nil || done.updates != nil {
			unsaved = append(unsaved, done)
		} else if err == nil {
			r.addCase(done)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) runCase(ctx context.Context, calls *overlap, c chosenCase) (outcome, error) {
	r.begin(c.title())
	r.warnOfConfig(c)
	call := calls.next(ctx)
	done := outcome{chosenCase: c, elapsed: call.elapsed}
	if call.err != nil {
		return done, call.err
	}
	request, last, err := r.withoutInferredPlaceholders(ctx, calls, c, call.Result)
	if err != nil {
		return done, err
	}
	results, mayUpdate := exec.StepsOf(last), r.Update
	if request.Capture {
		var isSound bool
		if results, isSound, err = r.afterLiveCall(ctx, &done, request, last); err != nil {
			return done, err
		}
		mayUpdate = mayUpdate && isSound
		if done.recorded != nil || c.Recording != "" && r.isMissing(c.Recording) {
			request.Recording = done.recorded // This is for the drills.
		}
		request.Capture = false
	}
	for i, result := range results {
		step := c.step(i)
		if r.onServer {
			r.joinBlocks(step, &result.Evidence)
		}
		done.http = append(done.http, result.HTTP...)
		// What a call returned after sending the wrong requests is not to be kept.
		problems := r.checkStep(&done, i, result, mayUpdate && last.Evidence.Unused == "" && result.Evidence.Unmet == "")
		if problems != nil && c.Steps != nil {
			problems[0] = fmt.Sprintf("step %d, %s on line %d: %s", i+1, step.tool.Name, step.Line, problems[0])
		}
		done.problems = append(done.problems, problems...)
		r.learnFromStep(step, c.upTo(i, request), result)
	}
	// The case's own list of requests has said the same.
	if last.Evidence.Unused != "" && exec.WasAnswered(last) && last.Evidence.Unmet == "" {
		done.problems = append(done.problems, secrets.Hide(last.Evidence.Unused))
	}
	return done, nil
}

// checkStep returns what is wrong with one step's result, and notes the update that it needs.
func (r *run) checkStep(done *outcome, index int, result *exec.Result, mayUpdate bool) (problems []string) {
	step := done.step(index)
	expect := step.Expect
	switch {
	case !exec.WasAnswered(result):
		return []string{result.Error.Message + lastLogs(result)}
	case r.onServer && result.LeakedSecret && len(expect.NotContains) > 0:
		return []string{"not_contains cannot be checked: " + LeakNote}
	case mayUpdate && wantsUpdate(expect, result):
		if value, canHold := newExpectedValue(expect, result); canHold {
			done.updates = append(done.updates, update{index, value})
			expect.Equals, expect.EqualsText, expect.OK = nil, nil, &result.OK
		}
	}
	expect, note := allowOtherForms(expect, result.Evidence)
	for line := range strings.Lines(note) {
		r.Note(r.at(step.place()) + strings.TrimSpace(line))
	}
	if result.Evidence.Unmet != "" {
		problems = []string{result.Evidence.Unmet}
	}
	return append(problems, unmetExpectations(expect, result)...)
}

// learnFromStep gives the warnings for a step's result, and keeps its call for drills to vary.
func (r *run) learnFromStep(c chosenCase, request exec.Request, result *exec.Result) {
	r.warnOfResult(c.tool, result)
	r.warnOfLibraryLogs(c.tool, result)
	r.warnOfEffect(c, result)
	if len(result.Reached) > 0 {
		r.warn(c.tool.Name, "not-mocked", "%s%s\nIf that is meant, name it under network.allow in toolkit.yaml.",
			r.at(c.place()), exec.ReachedNote(result))
	}
	if r.onServer && c.Expect.Requests != nil {
		r.warn(c.tool.Name, "requests", "%srequests was not checked, since a server's own cannot be seen", r.at(c.place()))
	}
	if r.drills(c.tool) {
		r.observe(c.tool, request, result, fmt.Sprintf("the case %q", c.Name))
	}
}

// obstacleTo says why a case cannot be run, or is "".
func (r *run) obstacleTo(c chosenCase) string {
	switch {
	case c.err != nil && len(r.tree.Code.Problems()) > 0:
		unread := r.tree.Code.Problems()[0]
		return fmt.Sprintf("there is no tool %q; it may be in a file that cannot be read\n%s%s",
			c.unknown, r.at(unread.Location), unread.Message)
	case c.err != nil:
		return c.err.Error()
	case slices.ContainsFunc(c.tools, func(s *testedTool) bool { return s.broken }):
		return "it was not run, since the tool does not load"
	case c.Recording != "" && !r.onServer && (!r.Live || c.staysMocked()) && r.isMissing(c.Recording):
		return fmt.Sprintf("its recording %s does not exist\nMake it with: toolkit test --record %s",
			r.Show(c.Recording), shell.Quote(c.Name))
	}
	return r.obstacleToFiles(c.Case)
}

func (r *run) isMissing(file string) bool {
	_, err := os.Stat(filepath.Join(r.Root, file))
	return errors.Is(err, fs.ErrNotExist)
}

func (r *run) obstacleToFiles(c *spec.Case) string {
	if c.Files != nil && r.copy == nil {
		return "a case with files runs in a copy of the toolkit, and " + scratch.ErrTooLarge.Error()
	}
	for _, place := range slices.Sorted(maps.Keys(c.Files)) {
		if r.isMissing(c.Files[place]) {
			return fmt.Sprintf("its fixture %s does not exist\nA fixture's path starts from the cases file's folder.",
				r.Show(c.Files[place]))
		}
	}
	return ""
}

func (r *run) requestOf(c chosenCase) exec.Request {
	request := exec.Request{Config: c.Config, Mocks: c.Mocks, Mocked: c.staysMocked(), Files: c.Files, IsCase: true}
	request.Inject = c.Inject
	request.Capture = r.Live && !request.Mocked && !r.onServer
	if c.Recording != "" {
		request.Recording = &exec.Recording{File: c.Recording}
	}
	return c.upTo(len(c.tools)-1, request)
}

// staysMocked holds for a case with mocks of its own, since it is about those, and for one with a placeholder among its
// arguments, which a real service would refuse or, worse, take for a new password.
func (c chosenCase) staysMocked() bool { return len(c.Mocks) > 0 || c.hasPlaceholder() }

func (c chosenCase) hasPlaceholder() bool {
	for i := range c.tools {
		if strings.Contains(jsonText(c.step(i).Args), secrets.PlaceholderStart) {
			return true
		}
	}
	return false
}

// upTo makes a request that of a case's steps up to one of them.
func (c chosenCase) upTo(last int, request exec.Request) exec.Request {
	var steps []exec.Step
	for i := range last + 1 {
		step := c.step(i)
		steps = append(steps, exec.Step{Tool: step.tool.Tool, Arguments: jsondata.Map(step.Args), Expect: step.Expect})
	}
	request.Before = steps[:last]
	request.Tool, request.Arguments, request.Expect = steps[last].Tool, steps[last].Arguments, steps[last].Expect
	return request
}

// step gives one of a case's calls as if it were the whole case.
func (c chosenCase) step(index int) chosenCase {
	if c.Steps != nil {
		alone, step := *c.Case, c.Steps[index]
		alone.Line, alone.Tool, alone.Args, alone.Expect = step.Line, step.Tool, step.Args, step.Expect
		c.Case, c.tool = &alone, c.tools[index]
	}
	return c
}

func (c chosenCase) title() string { return c.tool.Name + ": " + c.Name }

func (c chosenCase) place() spec.Location { return spec.Location{File: c.File, Line: c.Line} }

func (r *run) addCase(done outcome) {
	result := Result{
		Tool: done.Tool, Name: done.Name, Kind: KindCase, OK: len(done.problems) == 0, File: done.File, Line: done.Line,
		HTTP: done.http,
	}
	if done.tool != nil {
		result.Tool = done.tool.Name
	}
	if !result.OK {
		result.Message = r.at(done.place()) + strings.Join(done.problems, "\n")
	}
	if r.Export != nil { // --update takes the function's result, and not the wrapper's.
		result.Message = strings.ReplaceAll(result.Message, updateAdvice, "")
	}
	r.add(result, done.elapsed)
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
