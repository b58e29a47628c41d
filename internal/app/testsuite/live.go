package testsuite

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
	"toolkit/spec"
)

// recordingOf is nil for a case that has none, or whose recording cannot be read.
func (r *run) recordingOf(c chosenCase) []spec.Mock {
	if c.Recording == "" {
		return nil
	}
	mocks, _ := spec.ReadRecording(os.DirFS(r.Root), c.Recording)
	return mocks
}

// afterLiveCall makes the case's new recording, if that is asked for. It gives the results to check, and whether they
// are sound enough to be kept.
func (r *run) afterLiveCall(
	ctx context.Context, done *outcome, request exec.Request, last *exec.Result,
) (results []*exec.Result, isSound bool, err error) {
	results = exec.StepsOf(last)
	if last.Evidence.Captured == nil {
		return results, false, nil // Its arguments were refused.
	}
	c, captured := done.chosenCase, last.Evidence.Captured()
	for i := 0; r.Record && i < len(captured.Notes); i++ {
		r.Note(c.title() + ": " + captured.Notes[i])
	}
	earlier := r.recordingOf(c)
	if reason := r.faultOfLiveCall(c, results, earlier); reason != "" {
		if r.Record && len(captured.Mocks)+len(earlier) > 0 || r.Update {
			r.warn(c.tool.Name, "not-kept "+c.Name, "%snothing of this call was saved, since %s", r.at(c.place()), reason)
		}
		return results, false, nil
	}
	if !r.Record || len(captured.Mocks) == 0 && c.Recording == "" {
		return results, true, nil
	}
	r.begin(c.title() + ", from its recording")
	rehearsed, err := r.session.Rehearse(ctx, request, last, r.copy)
	recording.KeepFree(earlier, rehearsed.Mocks)
	done.recorded = &exec.Recording{Mocks: rehearsed.Mocks}
	var texts []string
	for _, result := range results {
		texts = append(texts, result.Evidence.Text)
	}
	for _, note := range recording.Notes(rehearsed, captured.Replaced, texts) {
		r.Note(c.title() + ": " + note)
	}
	replayed, problem := r.compareWithReplay(results, rehearsed)
	if problem != "" {
		r.warn(c.tool.Name, "replay of "+c.Name, "%s%s", r.at(c.place()), problem)
	}
	if r.Update {
		results = replayed
	}
	return results, true, err
}

// faultOfLiveCall says why a call's answers must not replace those that are stored, or is "".
func (r *run) faultOfLiveCall(c chosenCase, results []*exec.Result, earlier []spec.Mock) string {
	const advice = "\nIf that is what the case is for, delete the answer that is stored, and record it again."
	captured := results[len(results)-1].Evidence.Captured()
	for i, result := range results {
		if !exec.WasAnswered(result) || !endedAsExpected(c.step(i).Expect, result) {
			return "it did not end as the case expects"
		}
	}
	if captured.LostAnswers {
		return "a connection failed or was cut off"
	}
	hadAnswers := earlier != nil
	hadErrorBody := slices.ContainsFunc(earlier, func(old spec.Mock) bool { return exec.IsErrorBody(old.Response.Body) })
	for _, mock := range captured.Mocks {
		status := mock.Response.Status
		hasStatus := func(old spec.Mock) bool { return old.Response.Status == status }
		isNew := earlier != nil && !slices.ContainsFunc(earlier, hasStatus)
		if old := mockhttp.Match(r.mocks, mockhttp.AsRequest(mock.Request)); earlier == nil && old != nil {
			hadAnswers = true
			isNew = !hasStatus(*old) && !slices.ContainsFunc(old.Later,
				func(later spec.MockResponse) bool { return later.Status == status })
		}
		if earlier != nil && !hadErrorBody && status < http.StatusBadRequest && exec.IsErrorBody(mock.Response.Body) {
			return fmt.Sprintf("the answer to %s tells of an error%s", mockhttp.Summary(mock.Request), advice)
		}
		if status >= http.StatusBadRequest && isNew {
			return fmt.Sprintf("%s got %d, which it did not before%s", mockhttp.Summary(mock.Request), status, advice)
		}
	}
	for i, result := range results {
		expect := c.step(i).Expect
		if hadAnswers && result.OK && !r.succeeded(result) && !passes(expect, result) && !r.expectsError(expect) {
			return "its result tells of an error" + advice
		}
	}
	if !captured.IsWhole && earlier != nil {
		return "not all of its requests can be recorded"
	}
	return ""
}

// expectsError reports whether a case's equals is itself an error, or has yet to be filled in.
func (r *run) expectsError(expect spec.Expectation) bool {
	stored := &exec.Result{OK: true, Evidence: exec.Evidence{Output: expect.Equals}}
	if expect.EqualsText != nil {
		stored.Evidence.Text = *expect.EqualsText
	}
	return expect.Equals != nil && (string(expect.Equals) == "null" || !r.succeeded(stored))
}

// compareWithReplay says how a replay fell short, or gives "". Where a result differs and yet is a steady one of the
// same kind, it gives the replay's: the live one may be made from a real secret, and would never come again offline.
func (r *run) compareWithReplay(
	live []*exec.Result, rehearsed exec.Rehearsal,
) (results []*exec.Result, problem string) {
	advice := ""
	if len(live[len(live)-1].Evidence.Captured().Replaced) > 0 {
		advice = "\nIf the tool reads inside a value that was replaced, such as a JWT, put a made-up one in the recording."
	}
	if warnings := rehearsed.Warnings(); warnings != nil {
		return live, warnings[0] + advice
	}
	results = slices.Clone(live)
	for i, replayed := range exec.StepsOf(rehearsed.Result)[:min(len(live), len(rehearsed.Result.Evidence.Earlier)+1)] {
		if replayed.Evidence.Text == live[i].Evidence.Text && replayed.OK == live[i].OK {
			continue
		}
		problem = atFirstDifference("its recording gives another result", live[i].Evidence.Text, replayed.Evidence.Text)
		if len(rehearsed.Mocks) > 0 && !rehearsed.ResultVaries && r.succeeded(replayed) == r.succeeded(live[i]) &&
			replayed.OK == live[i].OK {
			adopted := *live[i]
			adopted.Evidence.Text, adopted.Evidence.Output = replayed.Evidence.Text, replayed.Evidence.Output
			adopted.Evidence.Ungated, results[i] = nil, &adopted
		} else {
			problem += advice
		}
	}
	if rehearsed.ResultVaries {
		problem = "its result changes with the clock or by chance, so equals will not hold; check it with contains or json"
	}
	return results, problem
}

// newRecordingFile names one that does not exist, and is not among those taken.
func newRecordingFile(root, tool, name string, taken []string) string {
	stem := "tests/recordings/" + words.FileName(tool) + "-" + words.FileName(name)
	for file, number := stem+".yaml", 2; ; file, number = fmt.Sprintf("%s-%d.yaml", stem, number), number+1 {
		if _, err := os.Lstat(filepath.Join(root, file)); err != nil && !slices.Contains(taken, file) {
			return file
		}
	}
}

// fromTests gives a path from the folder of the cases files.
func fromTests(file string) string { return path.Clean(strings.TrimPrefix(file, "tests/")) }
