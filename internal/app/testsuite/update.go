package testsuite

import (
	"fmt"
	"os"
	"slices"
	"time"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/exec"
	"toolkit/spec"
)

// update is a case whose equals is out of date.
type update struct {
	chosenCase
	value any
	// others are the problems that would remain.
	others  []string
	elapsed time.Duration
}

// wantsUpdate never makes a failure what a case expects, unless the case asks for one.
func wantsUpdate(expect spec.Expectation, result *exec.Result) bool {
	return expect.Equals != nil && !isEqual(expect, result.Evidence) && endedAsExpected(expect, result)
}

func (r *run) newUpdate(c chosenCase, result *exec.Result, elapsed time.Duration) update {
	value := expectedValue(result)
	// Whoever wrote data for a tool that returns JSON text wants data again.
	data, isJSON := resultAsData(result.Evidence)
	if isJSON && c.Expect.EqualsText == nil && string(c.Expect.Equals) != "null" &&
		bounded.IsWritable([]byte(result.Evidence.Text)) {
		value = data
	}
	rest := c.Expect
	rest.Equals = nil
	return update{c, value, r.check(c, rest, result), elapsed}
}

// expectedValue is what equals holds for a result: the returned data, or else its text.
func expectedValue(result *exec.Result) any {
	if !bounded.IsWritable(result.Evidence.Output) {
		return result.Evidence.Text
	}
	value, isJSON := jsondata.Decode(result.Evidence.Output)
	if _, isText := value.(string); isText || !isJSON {
		return result.Evidence.Text
	}
	return value
}

func (r *run) applyUpdates(updates []update) error {
	if len(updates) == 0 {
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
	for i, u := range updates {
		if !slices.ContainsFunc(current,
			func(c spec.Case) bool { return c.Index == u.Index && c.File == u.File && c.Name == u.Name }) {
			return fault.New(fault.Usage, "%s was changed while the tests ran, so nothing was updated\nRun them again.",
				r.Show(u.File))
		}
		list, err := files.List(u.File)
		if err == nil {
			err = list.Set(u.Index, []string{"expect", "equals"}, "equals", u.value)
		}
		if err != nil {
			updates[i].others = append(u.others, fmt.Sprintf("equals was not updated: %v\nChange it by hand to: %s", err,
				clip(string(jsondata.Encode(u.value)), 0)))
		} else {
			r.report.Updated++
		}
	}
	if err := files.Save(); err != nil {
		return err
	}
	for _, u := range updates {
		r.addCase(u.chosenCase, u.others, u.elapsed)
	}
	return nil
}
