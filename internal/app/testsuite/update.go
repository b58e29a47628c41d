package testsuite

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing/fstest"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/exec"
	"toolkit/internal/exec/recording"
	"toolkit/spec"
)

// update is a new value for the equals of a case's step.
type update struct {
	step  int
	value any
}

// wantsUpdate never makes a failure what a case expects, unless the case asks for one.
func wantsUpdate(expect spec.Expectation, result *exec.Result) bool {
	return expect.Equals != nil && !hasEqualForm(expect, result.Evidence) && endedAsExpected(expect, result)
}

// newExpectedValue gives what equals should hold for a result: the returned data, or else its text. It is false if no
// value would be met once it had been written and read back.
func newExpectedValue(old spec.Expectation, result *exec.Result) (value any, canHold bool) {
	evidence := result.Evidence
	// Whoever wrote data for a tool that returns JSON text wants data again.
	wantsData := old.Equals != nil && old.EqualsText == nil && string(old.Equals) != "null"
	isData := len(evidence.Output) > 0 && evidence.Output[0] != '"'
	if (wantsData || isData) && bounded.IsWritable(dataOf(evidence)) {
		if data, isJSON := resultAsData(evidence); isJSON && isMetOnceWritten(data, evidence) {
			return data, true
		}
	}
	// A text past the limit of a file is not tried, which would take seconds. Saving it gives the error.
	return evidence.Text, len(evidence.Text) > yamledit.MaxFile || isMetOnceWritten(evidence.Text, evidence)
}

func isMetOnceWritten(value any, evidence exec.Evidence) bool {
	expect := yamledit.Expanded{{Key: "equals", Value: value}}
	item := yamledit.Expanded{{Key: "tool", Value: "any"}, {Key: "expect", Value: expect}}
	text := strings.Join(yamledit.Item(item), "\n") + "\n"
	read, err := spec.ReadCases(fstest.MapFS{"tests/new.cases.yaml": {Data: []byte(text)}})
	return err == nil && isEqual(read[0].Expect, evidence)
}

// saveOutcomes writes the new recordings and updates, all or none, and then reports their cases.
func (r *run) saveOutcomes(outcomes []outcome) error {
	if len(outcomes) == 0 {
		return nil
	}
	files, err := yamledit.OpenFolder(r.Root)
	if err != nil {
		return err
	}
	defer files.Close()
	current, err := spec.ReadCases(os.DirFS(r.Root))
	if err != nil {
		return err
	}
	users := map[string]int{}
	for _, c := range current {
		users[c.Recording]++
	}
	for i := range outcomes {
		done := &outcomes[i]
		if !slices.ContainsFunc(current,
			func(c spec.Case) bool { return c.Index == done.Index && c.File == done.File && c.Name == done.Name }) {
			return fault.New(fault.Usage, "%s was changed while the tests ran, so nothing was updated\nRun them again.",
				r.Show(done.File))
		}
		if err := r.saveRecording(files, done, users); err != nil {
			return err
		}
		r.saveUpdates(files, done)
	}
	if err := files.Save(); err != nil {
		return err
	}
	for _, done := range outcomes {
		if done.recorded != nil {
			r.Note(fmt.Sprintf("%s: recorded %s in %s", done.title(), words.Count(len(done.recorded.Mocks), "request"),
				r.Show(done.recorded.File)))
		}
		r.addCase(done)
	}
	return nil
}

// saveRecording gives a case a file of its own, unless it has one. Users counts the cases that name each file.
func (r *run) saveRecording(files *yamledit.Folder, done *outcome, users map[string]int) error {
	if done.recorded == nil {
		return nil
	}
	file := done.Recording
	if file == "" || users[file] > 1 {
		users[file]--
		file = newRecordingFile(r.Root, done.tool.Name, done.Name, slices.Collect(maps.Keys(users)))
		users[file]++
		list, err := files.List(done.File)
		if err == nil && done.Recording == "" {
			err = list.Add(done.Index, "recording", fromTests(file))
		} else if err == nil {
			err = list.Set(done.Index, []any{"recording"}, "recording", fromTests(file))
		}
		if err != nil {
			done.problems = append(done.problems, fmt.Sprintf("the case could not be given its recording: %v\n"+
				"Add this line to it by hand: recording: %s", err, fromTests(file)))
		}
	}
	done.recorded.File = file
	text := recording.File(done.recorded.Mocks)
	if old, err := spec.ReadRecording(os.DirFS(r.Root), file); err == nil && bytes.Equal(recording.File(old), text) {
		return nil // It keeps any comments.
	}
	return files.WriteRecording(file, text)
}

func (r *run) saveUpdates(files *yamledit.Folder, done *outcome) {
	for _, u := range done.updates {
		path := []any{"expect", "equals"}
		if done.Steps != nil {
			path = append([]any{"steps", u.step}, path...)
		}
		list, err := files.List(done.File)
		if err == nil {
			err = list.Set(done.Index, path, "equals", u.value)
		}
		if err != nil {
			done.problems = append(done.problems, fmt.Sprintf("equals was not updated: %v\nChange it by hand to: %s", err,
				clip(string(jsondata.Encode(u.value)), 0)))
		} else {
			r.report.Updated++
		}
	}
}
