package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"toolkit/internal/app/llm"
	"toolkit/internal/base/fault"
	"toolkit/spec"
)

// Report is what the evals found.
type Report struct {
	Model string `json:"model"`
	// Passed and Failed count runs.
	Passed     int         `json:"passed"`
	Failed     int         `json:"failed"`
	PassRate   float64     `json:"pass_rate"`
	MinPass    float64     `json:"min_pass"`
	Results    []Result    `json:"results"`
	Confusions []Confusion `json:"confusions"`
	Tokens     llm.Tokens  `json:"tokens"`
	// Error is why the evals were not all run.
	Error *fault.Error `json:"error"`
}

// Result is one eval's.
type Result struct {
	Name   string `json:"name"`
	Prompt string `json:"prompt"`
	// Tool is nil where none is expected.
	Tool     *string   `json:"tool"`
	File     string    `json:"file"`
	Line     int       `json:"line"`
	Runs     int       `json:"runs"`
	Passed   int       `json:"passed"`
	PassRate float64   `json:"pass_rate"`
	Failures []Failure `json:"failures"`
	// Warnings tell of runs that passed with arguments that break the schema.
	Warnings []string   `json:"warnings"`
	Tokens   llm.Tokens `json:"tokens"`

	DurationMS int64 `json:"duration_ms"`
}

// Failure is one way in which runs went wrong.
type Failure struct {
	Message string `json:"message"`
	Count   int    `json:"count"`
}

// Confusion is a tool that was chosen in another's place. Either is nil for no tool.
type Confusion struct {
	Expected *string `json:"expected"`
	Chosen   *string `json:"chosen"`
	Count    int     `json:"count"`
}

// Measurement says how the evals are run.
type Measurement struct {
	Runs    int
	MinPass float64
	// Show gives a file of the toolkit as output names it.
	Show     func(string) string
	Progress func(string)
	Found    func(Result)
}

// Meets allows for the rounding in a rate.
func Meets(rate, least float64) bool { return rate >= least-1e-9 }

// Measure judges the model's first reply to each prompt, and runs no tool. An error means that nothing was sent.
func (a *Agent) Measure(ctx context.Context, evals []spec.Eval, m Measurement) (*Report, error) {
	var expectations []expectation
	for _, e := range evals {
		expected, err := a.expectationOf(e)
		if err != nil {
			return nil, &spec.FileError{File: e.File, Line: e.Line, Message: err.Error()}
		}
		expectations = append(expectations, expected)
	}
	report := &Report{Model: a.Model.Model, MinPass: m.MinPass, Results: []Result{}, Confusions: []Confusion{}}
	for i := 0; i < len(evals) && report.Error == nil; i++ {
		result, err := a.measure(ctx, expectations[i], m, report)
		if err != nil {
			report.Error = fault.Of(err)
		}
		if result.Runs > 0 {
			report.Results = append(report.Results, result)
			report.Passed += result.Passed
			report.Failed += result.Runs - result.Passed
			report.PassRate = float64(report.Passed) / float64(report.Passed+report.Failed)
			m.Found(result)
		}
	}
	report.Tokens = a.Model.Used
	slices.SortStableFunc(report.Confusions, func(a, b Confusion) int { return b.Count - a.Count })
	return report, nil
}

func (a *Agent) measure(ctx context.Context, e expectation, m Measurement, report *Report) (Result, error) {
	started := time.Now()
	result := Result{
		Name: cmp.Or(e.Name, strings.Join(strings.Fields(e.Prompt), " ")), Prompt: e.Prompt, Tool: nameOf(e.offer),
		File: m.Show(e.File), Line: e.Line, Failures: []Failure{}, Warnings: []string{},
	}
	for result.Runs < m.Runs {
		m.Progress(fmt.Sprintf("%d/%d %s", result.Runs+1, m.Runs, result.Name))
		t, err := a.newConversation(e.Prompt).next(ctx)
		if err != nil {
			return result, err
		}
		result.Tokens.Add(t.tokens)
		problem, instead := e.judge(t)
		result.count(problem)
		if warning := e.warning(t); warning != "" && !slices.Contains(result.Warnings, warning) {
			result.Warnings = append(result.Warnings, warning)
		}
		result.DurationMS = time.Since(started).Milliseconds()
		for _, chosen := range instead {
			report.addConfusion(result.Tool, chosen)
		}
	}
	return result, nil
}

func (r *Result) count(problem string) {
	r.Runs++
	if problem == "" {
		r.Passed++
	} else if i := slices.IndexFunc(r.Failures, func(f Failure) bool { return f.Message == problem }); i >= 0 {
		r.Failures[i].Count++
	} else {
		r.Failures = append(r.Failures, Failure{problem, 1})
	}
	r.PassRate = float64(r.Passed) / float64(r.Runs)
}

func (r *Report) addConfusion(expected, chosen *string) {
	same := func(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b }
	i := slices.IndexFunc(r.Confusions,
		func(c Confusion) bool { return same(c.Expected, expected) && same(c.Chosen, chosen) })
	if i >= 0 {
		r.Confusions[i].Count++
	} else {
		r.Confusions = append(r.Confusions, Confusion{expected, chosen, 1})
	}
}
