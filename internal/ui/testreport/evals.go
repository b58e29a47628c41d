package testreport

import (
	"fmt"
	"io"
	"math"
	"strings"

	"toolkit/internal/app/eval"
	"toolkit/internal/app/llm"
	"toolkit/internal/base/console"
	"toolkit/internal/base/words"
)

func toolOrNone(name *string) string {
	if name == nil {
		return "no tool"
	}
	return *name
}

// percent rounds down, so that a rate that falls short never reads as enough.
func percent(rate float64) string { return fmt.Sprint(math.Floor(rate*1000+1e-6)/10, "%") }

func failuresOf(result eval.Result) (lines []string) {
	for _, failure := range result.Failures {
		line := failure.Message
		if result.Runs > 1 {
			line += fmt.Sprintf(" (%d of %d)", failure.Count, result.Runs)
		}
		lines = append(lines, line)
	}
	return lines
}

// PrintEval writes one eval's result as text.
func PrintEval(out *console.Stream, result eval.Result) {
	if result.Passed == result.Runs {
		out.Styled(console.Green, "ok    ")
	} else {
		out.Styled(console.Red, "FAIL  ")
	}
	out.Printf("%d/%d  %.100s", result.Passed, result.Runs, result.Name)
	out.Styled(console.Dim, "  %s:%d\n", result.File, result.Line)
	for _, line := range failuresOf(result) {
		out.Printf("      expected %s: %s\n", toolOrNone(result.Tool), words.OneLine(line))
	}
	for _, warning := range result.Warnings {
		out.Styled(console.Yellow, "      warning: ")
		out.Printf("a run passed with %s\n", warning)
	}
}

// SummariseEvals prints the tools that were confused, and the totals.
func SummariseEvals(out *console.Stream, report *eval.Report) {
	if len(report.Confusions) > 0 {
		out.Styled(console.Bold, "\nExpected, and chosen instead:\n")
	}
	for _, c := range report.Confusions {
		out.Printf("  %s -> %.100s  %s\n", toolOrNone(c.Expected), toolOrNone(c.Chosen), words.Count(c.Count, "time"))
	}
	needed := ""
	if report.MinPass < 1 {
		needed = ", where " + percent(report.MinPass) + " must"
	}
	out.Printf("\n%d of %s passed (%s%s) with %s; %s.\n", report.Passed, words.Count(report.Passed+report.Failed, "run"),
		percent(report.PassRate), needed, report.Model, TokensUsed(report.Tokens))
}

// TokensUsed describes a usage, as in "30 tokens (20 in, 10 out)".
func TokensUsed(tokens llm.Tokens) string {
	if tokens.Total == 0 {
		return "the server counted no tokens"
	}
	return fmt.Sprintf("%s (%d in, %d out)", words.Count(tokens.Total, "token"), tokens.Prompt, tokens.Completion)
}

// EvalsAsJUnit writes a suite for each expected tool. An eval fails if its own pass rate is below --min-pass.
func EvalsAsJUnit(out io.Writer, report *eval.Report) error {
	var document junitDocument
	for _, result := range report.Results {
		s := document.suite(toolOrNone(result.Tool))
		passed := fmt.Sprintf("%d of %s passed", result.Passed, words.Count(result.Runs, "run"))
		c := junitCase{Name: result.Name, Class: s.Name + ".eval", File: result.File, Line: result.Line}
		c.Output = passed + "; " + TokensUsed(result.Tokens)
		if !eval.Meets(result.PassRate, report.MinPass) {
			c.Failure = newProblem(strings.Join(append([]string{passed}, failuresOf(result)...), "\n"))
		}
		document.add(s, c, result.DurationMS)
	}
	if report.Error != nil {
		document.addError("toolkit eval", report.Error.Message)
	}
	return document.write(out)
}

// Steps prints the steps of an agent's conversation as they happen.
type Steps struct{ Out, Err *console.Stream }

// shownLength is how much of a result is printed. The model gets all of it, as does JSON output.
const shownLength = 2000

// Began prints what the model said with its calls.
func (s Steps) Began(number int, step eval.Step) {
	s.Out.Styled(console.Bold, "Step %d\n", number)
	s.indented("  ", step.Text)
	if step.Problem != "" {
		s.Out.Styled(console.Red, "  %s\n", step.Problem)
	}
}

// Called prints a call, and what the model is told of it.
func (s Steps) Called(call eval.Call) {
	s.Out.Styled(console.Cyan, "  %.100s", call.Tool)
	s.Out.Printf(" %.*s\n", shownLength, call.Arguments)
	s.indented("    ", call.ModelSees)
	if call.Error != nil && !strings.Contains(call.ModelSees, call.Error.Message) {
		s.Err.Styled(console.Yellow, "warning: ")
		s.Err.Printf("%s\n", call.Error.Message)
	}
}

func (s Steps) indented(indent, text string) {
	shown := fmt.Sprintf("%.*s", shownLength, text)
	printIndented(s.Out, indent, shown)
	if len(shown) < len(text) {
		s.Out.Styled(console.Dim, "%s[%s more]\n", indent, words.Count(len(text)-len(shown), "byte"))
	}
}
