package testsuite

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/exec"
	"toolkit/internal/exec/recording"
	"toolkit/internal/tool/toolname"
	"toolkit/runner"
	"toolkit/spec"
)

// Draft is a case that is about to be saved.
type Draft struct {
	// Options are those of its call. With Record, it gets a recording of its own.
	runner.Options
	Name string
	// Show gives a file of the toolkit as messages name it.
	Show    func(file string) string
	Toolkit *spec.Toolkit
	Tool    *spec.Tool
	// Named marks a tool that is in the toolkit only because its file was named.
	Named bool
}

// File says where the case will go: beside the tool's others, or in a file named after it. It refuses a name that is
// taken, and a file that is read-only.
func (d Draft) File() (string, error) {
	if strings.TrimSpace(d.Name) == "" {
		return "", fault.New(fault.Usage, "--save takes the new case's name, as in --save 'known city'")
	}
	cases, err := spec.ReadCases(os.DirFS(d.Root))
	file := "tests/" + words.FileName(d.Tool.Name) + ".cases.yaml"
	isOwn := map[string]bool{}
	for _, c := range cases {
		if _, isKnown := isOwn[c.Tool]; !isKnown {
			tool, _ := toolname.FindReference(d.Toolkit.Tools, c.Tool)
			isOwn[c.Tool] = tool == d.Tool
		}
		if isOwn[c.Tool] && c.Name == d.Name {
			return "", fault.New(fault.Usage, "%s:%d already has a case %q for this tool\n"+
				"Choose another name, or renew its result with: toolkit test --update", c.File, c.Line, c.Name)
		} else if isOwn[c.Tool] {
			file = c.File
		}
	}
	return file, cmp.Or(err, textfile.CheckWritable(filepath.Join(d.Root, file)))
}

// Save writes a call that WasAnswered as a case, and returns notes on what it did. The first says where the case is.
func (d Draft) Save(ctx context.Context, result *exec.Result) (notes []string, err error) {
	evidence, captured := result.Evidence, &exec.Captured{}
	if evidence.Captured != nil {
		captured = evidence.Captured()
	}
	isRecorded := len(captured.Mocks) > 0 && d.needsRecording(evidence)
	rehearsed := exec.Rehearsal{}
	writes := recording.Expected(captured.Mocks[captured.AtStartUp:]) != nil
	if isRecorded || writes || evidence.HasSecretArgument {
		result, rehearsed, notes = d.rehearse(ctx, result)
	}
	files, err := yamledit.OpenFolder(d.Root)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	file, err := d.File()
	if err != nil {
		return nil, err
	}
	item := d.call(evidence)
	saved := fmt.Sprintf("saved the case %q in %s", d.Name, d.Show(file))
	expected := rehearsed.Mocks
	if isRecorded {
		expected = recording.FreeIssuedIDs(expected, jsonText(evidence.Arguments))
		own := newRecordingFile(d.Root, d.Tool.Name, d.Name, nil)
		if err := files.WriteRecording(own, recording.File(rehearsed.Mocks)); err != nil {
			return nil, err
		}
		item = item.With("recording", fromTests(own))
		saved += fmt.Sprintf(", and %s in %s", words.Count(len(rehearsed.Mocks), "request"), d.Show(own))
	} else {
		rehearsed.Mocks = nil
	}
	value, _ := newExpectedValue(spec.Expectation{}, result) // One that is too large is refused below.
	expect := spec.Object{{Key: "ok", Value: result.OK}, {Key: "equals", Value: value}}
	requests := recording.Expected(expected[min(captured.AtStartUp, len(expected)):])
	if requests != nil && captured.IsWhole {
		expect = expect.With("requests", requests)
	}
	list, err := files.List(file)
	if err != nil {
		return nil, err
	}
	list.Append(yamledit.Expanded(item.With("expect", yamledit.Expanded(expect))))
	var texts []string
	if d.Live {
		texts = []string{result.Evidence.Text, jsonText(evidence.Arguments)}
	}
	if d.Live && !isRecorded && len(result.HTTP) > 0 {
		notes = append(notes,
			"its requests were not recorded; record them with: toolkit test --record --update "+shell.Quote(d.Name))
	}
	return slices.Concat([]string{saved}, recording.Notes(rehearsed, captured.Replaced, texts), notes), files.Save()
}

// rehearse replays the call as its case will make it, and gives the result that the case should expect.
func (d Draft) rehearse(ctx context.Context, made *exec.Result) (*exec.Result, exec.Rehearsal, []string) {
	var session runner.Session
	session.Use(d.Toolkit, d.Options)
	request := exec.Request{Tool: d.Tool, Arguments: jsondata.Map(made.Evidence.Arguments)}
	// Whatever stops the replay, the call is kept, as it may not be repeatable. The rehearsal says what happened.
	rehearsed, _ := session.Rehearse(ctx, request, made, nil)
	r := run{tree: &discover.Tree{Toolkit: d.Toolkit}}
	results, problem := r.compareWithReplay([]*exec.Result{made}, rehearsed)
	notes := slices.Clone(made.Evidence.Captured().Notes)
	if results[0] != made {
		problem += "\nThe case expects the actual one, which is what mock mode gives."
	}
	if problem != "" {
		notes = append(notes, problem)
	}
	return results[0], rehearsed, notes
}

// needsRecording also holds for a mocked call that the toolkit's mocks would not answer as a case: one that another
// case's recording answered, or whose arguments have placeholders.
func (d Draft) needsRecording(evidence exec.Evidence) bool {
	isBorrowed := slices.ContainsFunc(evidence.Exchanges, func(t exec.Traffic) bool { return t.Recorded })
	return d.Record || isBorrowed || evidence.HasSecretArgument && !d.Live
}

// call gives the keys of a case that say which call it makes.
func (d Draft) call(evidence exec.Evidence) spec.Object {
	reference := d.Tool.Name
	if found, _ := toolname.FindReference(d.Toolkit.Tools, reference); found != d.Tool || d.Named {
		reference = d.Tool.File + ":" + d.Tool.Symbol
	}
	item := spec.Object{{Key: "name", Value: d.Name}, {Key: "tool", Value: reference}}
	if len(evidence.Arguments) > 0 {
		item = item.With("args", evidence.Arguments)
	}
	if len(evidence.Settings) > 0 {
		item = item.With("config", evidence.Settings)
	}
	return item
}
