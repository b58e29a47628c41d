package runner

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mockhttp"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// newSteps makes a call for each step before the request's own, and one for that. They share their answers.
func newSteps(toolkit *spec.Toolkit, options Options, request exec.Request, replay *rehearsal) []*call {
	shared := &answers{replay: mockhttp.Replay{}}
	for _, step := range request.Before {
		earlier := request
		earlier.Tool, earlier.Arguments, earlier.Expect = step.Tool, step.Arguments, step.Expect
		if request.Drill != nil {
			earlier.Drill = &exec.Drill{} // Only the last step meets the fault.
		}
		shared.calls = append(shared.calls, newCall(toolkit, options, earlier))
	}
	shared.calls = append(shared.calls, newCall(toolkit, options, request))
	for _, c := range shared.calls {
		c.answers, c.rehearsal, c.keepsExchanges = shared, replay, true
		// A framework judges the arguments that our reading of its schema could not.
		isUnread := options.Arguments == nil && slices.Contains(c.tool.Unresolved, "input_schema")
		c.options.Unchecked = c.framework != nil && c.framework.Hosted && (options.Unchecked || isUnread)
	}
	return shared.calls
}

// runSteps uses up the worker of the lead, which is one of the steps. It returns those that it got to, since none
// follows one that gave no answer. An error means that the arguments were refused before the call.
func runSteps(ctx context.Context, steps []*call, lead *call, method string) (done []*call, err error) {
	w := lead.worker
	if lead.framework.Hosted && lead.filesFolder == "" {
		lead.filesFolder = filepath.Join(w.Scratch, "files")
		defer os.RemoveAll(lead.filesFolder)
	}
	var c *call
	for _, step := range steps {
		if c != nil {
			c.result.Logs = w.Logs.Take()
			step.hideLoaded(c.loadedSecrets)
		}
		c, done = step, append(done, step)
		c.filesFolder, c.lost = lead.filesFolder, lead.lost
		c.attach(w)
		if err = c.runStep(ctx, method); err != nil || !c.isAnswered() || !w.IsAlive() {
			break
		}
	}
	w.Stop()
	c.hearGuardAtExit()
	c.result.Logs = w.Logs.Take()
	c.result.Files = listFiles(c.filesFolder)
	c.keepNamedFiles()
	return done, err
}

func (c *call) runStep(ctx context.Context, method string) (err error) {
	if len(c.calls) > 1 {
		if misfit := c.checkArguments(); misfit != nil {
			c.failure = fault.New(fault.Usage, "%v", misfit)
			return nil
		}
	}
	c.failure = c.prepare(ctx)
	// What a framework asks for as it loads is not the tool's doing.
	c.exchanges = nil
	if c.failure == nil && method == worker.Call && c.options.Arguments != nil {
		c.failure, err = c.askForArguments(ctx)
	}
	if c.failure == nil && err == nil && method != worker.Prepare {
		c.failure = c.perform(ctx, method)
	}
	return err
}

func (c *call) isAnswered() bool {
	result := c.result
	if result.OK = c.failure == nil; !result.OK {
		result.Error = &Failure{Kind: string(c.failure.Kind)}
	}
	return c.interference == nil && exec.WasAnswered(&result)
}

// placeFixtures copies a case's files into the scratch copy in which it runs. They are read from that copy too, where
// no link leads outside and no file holds secrets.
func placeFixtures(folder string, files map[string]string) error {
	sources := map[string]string{}
	for place, fixture := range files {
		// A fixture is moved aside first, as it may be within what another replaces.
		aside, err := os.MkdirTemp(filepath.Dir(folder), "fixture-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(aside)
		sources[place] = filepath.Join(aside, "copy")
		if err := copyFixture(filepath.Join(folder, fixture), sources[place]); err != nil {
			return fault.New(fault.Usage, "the fixture %s cannot be copied: %v", fixture, cmp.Or(errors.Unwrap(err), err))
		}
	}
	for _, place := range slices.Sorted(maps.Keys(sources)) {
		target := filepath.Join(folder, place)
		err := cmp.Or(os.RemoveAll(target), os.MkdirAll(filepath.Dir(target), 0o755), os.Rename(sources[place], target))
		if err != nil {
			return fault.New(fault.Usage, "a fixture cannot be put at %s: %v", place, cmp.Or(errors.Unwrap(err), err))
		}
	}
	return nil
}

func copyFixture(from, to string) error {
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	resolved, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	return copyPrivately(resolved, to)
}
