package testsuite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/internal/framework/catalog"
	"toolkit/spec"
)

// defaultBudget is about 5,000 tokens of English.
const defaultBudget = 20_000

func (r *run) runCases(ctx context.Context, cases []chosenCase) error {
	var updates []update
	var recorded []recording
	for _, c := range cases {
		started := time.Now()
		if c.err != nil && len(r.tree.Code.Problems()) > 0 {
			unread := r.tree.Code.Problems()[0]
			r.addCase(c, []string{fmt.Sprintf("there is no tool %q; it may be in a file that cannot be read\n%s%s", c.Tool,
				r.at(unread.Location), unread.Message)}, started)
			continue
		} else if c.err != nil {
			r.addCase(c, []string{c.err.Error()}, started)
			continue
		} else if c.subject.broken {
			r.addCase(c, []string{"it was not run, since the tool does not load"}, started)
			continue
		}
		r.begin(c.subject.Name + ": " + c.Name)
		r.warnOfConfig(c)
		// A case with mocks of its own is about those.
		plan := exec.Request{
			Tool: c.subject.Tool, Arguments: jsondata.Map(c.Args), Config: c.Config, Mocks: c.Mocks, Mocked: len(c.Mocks) > 0,
		}
		result, err := r.call(ctx, plan)
		if err != nil {
			return err
		}
		for i := 0; r.Record && i < len(result.Notes); i++ {
			r.Note(c.Name + ": " + result.Notes[i])
		}
		if r.Record && r.copy != nil && !plan.Mocked && WasAnswered(result) && len(result.HTTP) > 0 {
			recorded = append(recorded, recording{c, plan, result.OK, result.Evidence.Text})
		}
		if !WasAnswered(result) {
			r.addCase(c, []string{result.Error.Message + printed(result)}, started)
		} else if r.Update && wantsUpdate(c.Expect, result) {
			updates = append(updates, newUpdate(c, result, time.Since(started)))
		} else {
			r.addCase(c, unmet(c.Expect, result), started)
		}
		r.warnOfResult(c.subject, result)
		if r.drills(c.subject) {
			c.subject.offer(plan, result, fmt.Sprintf("the case %q", c.Name))
		}
	}
	if err := r.applyUpdates(updates); err != nil {
		return err
	}
	return r.replay(ctx, recorded)
}

// recording is a case that ran live, and what it returned.
type recording struct {
	chosenCase
	plan exec.Request
	ok   bool
	text string
}

// replay finds the recordings that will not serve, as when a request varies or a later case replaced its answer.
func (r *run) replay(ctx context.Context, recorded []recording) error {
	for _, c := range recorded {
		r.begin(c.subject.Name + ": " + c.Name + ", from its recording")
		c.plan.Mocked = true
		result, err := r.rehearse(ctx, c.plan)
		if err != nil {
			return err
		}
		place := r.at(spec.Location{File: c.File, Line: c.Line})
		if !WasAnswered(result) {
			r.warn(c.subject.Name, "replay of "+c.Name, "%s%s", place, result.Error.Message)
		} else if text := result.Evidence.Text; text != c.text || result.OK != c.ok {
			r.warn(c.subject.Name,
				"replay of "+c.Name, "%s%s", place, besideFirstDifference("its recording gives another result", c.text, text))
		}
	}
	return nil
}

func (r *run) addCase(c chosenCase, problems []string, started time.Time) {
	result := Result{Tool: c.Tool, Name: c.Name, Kind: KindCase, OK: len(problems) == 0, File: c.File, Line: c.Line}
	if c.subject != nil {
		result.Tool = c.subject.Name
	}
	if !result.OK {
		result.Message = r.at(spec.Location{File: c.File, Line: c.Line}) + strings.Join(problems, "\n")
	}
	r.add(result, started)
}

// printed gives the end of a call's logs, to follow a failure.
func printed(result *exec.Result) string {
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

func (r *run) warnOfResult(s *subject, result *exec.Result) {
	evidence := result.Evidence
	if !evidence.Built {
		return
	}
	limit, cost := defaultBudget, "That crowds out the rest of a model's context."
	f := catalog.Find(s.Framework)
	if r.tree.Manifest != nil && r.tree.Manifest.OutputBudget > 0 {
		limit = r.tree.Manifest.OutputBudget
	} else if f.Output.Limit > 0 {
		limit, cost = f.Output.Limit, f.Output.Cost
	}
	if length := utf8.RuneCountInString(evidence.Text); length > limit {
		r.warn(s.Name, "output-size", "%sits output is too large: %d characters, and the limit is %d\n"+
			"%s Return less, or set test.output_budget in toolkit.yaml.", r.at(s.Location), length, limit, cost)
	}
	if key := evidence.Secrets.Found(evidence.Text); key != "" && result.Output != nil {
		r.warn(s.Name, "secret", "%sthe value of %s is in its result, which the model reads", r.at(s.Location), key)
	} else if logs, _ := splitLogs(result.Logs); evidence.Secrets.Found(logs) != "" {
		r.warn(s.Name, "secret", "%sthe value of %s is in its logs", r.at(s.Location), evidence.Secrets.Found(logs))
	}
}
