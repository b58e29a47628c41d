package runner

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"toolkit/internal/base/scratch"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// rehearsal is an offline replay that loosens the recording wherever a request differs from it.
type rehearsal struct {
	// config holds the values that could be any word, and that differ in mock mode.
	config secrets.Swaps
	// isLater marks the second replay, which is on another day. isApart gives it a process of its own, and so another
	// hash seed, and other values that libraries make up as they load.
	isLater, isApart bool
	// sent has the request that took each exchange.
	sent map[*spec.Mock]mockhttp.Request
}

// Rehearse finds what varies in the requests of a call that was made with Capture. It replays the call against its own
// exchanges, in a scratch copy, in the sandbox and with no allowed host. The copy may be nil, and one is then taken.
func (s *Session) Rehearse(
	ctx context.Context, request exec.Request, made *Result, copied *scratch.Copy,
) (found exec.Rehearsal, err error) {
	captured := made.Evidence.Captured()
	found.Mocks = append([]spec.Mock{}, captured.Mocks...)
	unreached := found.Mocks
	if copied == nil && ctx.Err() == nil {
		if copied, err = scratch.Take(s.options.Root); err == nil {
			defer func() { _ = copied.Remove() }()
		}
	}
	if copied != nil && ctx.Err() == nil {
		unreached, err = s.replayTwice(ctx, request, made, copied, &found)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		found.Problem = "it could not be replayed: " + err.Error()
	}
	for i := range unreached {
		recording.FreeByLook(&unreached[i].Request)
	}
	var results strings.Builder
	for _, step := range exec.StepsOf(made) {
		results.WriteString(step.Evidence.Text)
	}
	recording.BlankFree(found.Mocks, results.String())
	if errors.Is(err, scratch.ErrTooLarge) {
		return found, nil
	}
	return found, err
}

// replayTwice returns the end of found.Mocks that the first replay did not reach. The second is on another day, since
// a date is the same a moment later.
func (s *Session) replayTwice(
	ctx context.Context, request exec.Request, made *Result, copied *scratch.Copy, found *exec.Rehearsal,
) (unreached []spec.Mock, err error) {
	if !s.forks {
		s = &Session{toolkit: s.toolkit, options: s.options, forks: true}
		defer s.Close()
	}
	options := s.options
	options.Set, options.Arguments, options.Unchecked = map[string]string{}, nil, true
	for _, setting := range made.Evidence.Settings {
		options.Set[setting.Key], _ = setting.Value.(string)
	}
	request.Test, request.IsCase, request.Offline, request.Drill = true, true, true, &exec.Drill{}
	request.Capture, request.Model = false, nil
	replay := func(mocks []spec.Mock, how *rehearsal) (result *Result, problem string, err error) {
		if request.Folder, err = copied.Fresh(); err != nil {
			return nil, "", err
		}
		how.config, how.sent = made.Evidence.Captured().Config, map[*spec.Mock]mockhttp.Request{}
		request.Recording = &exec.Recording{Mocks: mocks}
		result, err = s.doWith(ctx, worker.Call, request, options, how)
		switch {
		case err != nil:
			return nil, "", err
		case !exec.WasAnswered(result):
			return result, result.Error.Message, nil
		}
		return result, result.Evidence.Unused, nil
	}
	recorded, first := made.Evidence.Captured().Mocks, &rehearsal{}
	if found.Result, found.Problem, err = replay(found.Mocks, first); err != nil {
		return found.Mocks, err
	}
	if found.Problem != "" || len(found.Mocks) == 0 {
		reached := 0
		for _, step := range exec.StepsOf(found.Result) {
			reached += len(slices.DeleteFunc(slices.Clone(step.HTTP), func(e Exchange) bool { return e.Status == 0 }))
		}
		return found.Mocks[min(reached, len(found.Mocks)):], nil
	}
	later := slices.Clone(found.Mocks)
	second := &rehearsal{isLater: true, isApart: !reflect.DeepEqual(later, recorded)}
	result, problem, err := replay(later, second)
	switch {
	case err != nil:
		return nil, err
	case problem != "":
		found.LaterProblem = problem
		return found.Mocks, nil
	case result.Evidence.Text != found.Result.Evidence.Text:
		found.ResultVaries = true
	}
	for i := range later {
		found.Adopted = append(found.Adopted,
			recording.Tighten(&later[i].Request, recorded[i].Request, first.sent[&found.Mocks[i]], second.sent[&later[i]])...)
	}
	found.Mocks = later
	return nil, nil
}

// saveToMocks is --record for a call that has no case.
func (s *Session) saveToMocks(ctx context.Context, c *call, result *Result) error {
	defer s.mocks.forget()
	captured := result.Evidence.Captured()
	result.Notes = append(result.Notes, captured.Notes...)
	if len(captured.Mocks) == 0 {
		result.Notes = append(result.Notes, "no HTTP request was answered, so nothing was recorded")
		return nil
	}
	isCutShort := ctx.Err() != nil || !exec.WasAnswered(result)
	replaying, cancel := context.WithCancel(ctx)
	defer cancel()
	if isCutShort {
		cancel() // It would only end in the same way.
	}
	request := exec.Request{Tool: c.tool, Arguments: jsondata.Map(result.Evidence.Arguments)}
	rehearsed, _ := s.Rehearse(replaying, request, result, nil) // Whatever stopped it, what was recorded is kept.
	if isCutShort {
		rehearsed.Problem = ""
	}
	data, isJSON := jsondata.Decode([]byte(result.Evidence.Text))
	if !isJSON {
		data = result.Evidence.Text
	}
	store := recording.Store{
		Root: c.options.Root, File: "mocks/" + words.FileName(c.tool.Name) + ".yaml", Secrets: c.config.secretMocks(),
		Failed:   !result.OK || captured.LostAnswers || exec.TellsOfError(data, c.manifest.FailurePrefixes),
		CutShort: isCutShort,
	}
	notes, err := store.Save(rehearsed.Mocks)
	if err == nil {
		result.Notes = slices.Concat(result.Notes, notes, recording.Notes(rehearsed, captured.Replaced, nil))
		result.Notes = append(result.Notes, rehearsed.Warnings()...)
	}
	return err
}
