package cmd

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/internal/app/eval"
	"toolkit/internal/app/llm"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/ui/testreport"
	"toolkit/spec"
)

type evalOptions struct {
	callOptions
	endpoint        llm.Endpoint
	system, minPass string
	runs, steps     int
}

const (
	maxRuns  = 1000
	maxSteps = 100
)

func (a *app) evalCommand() *cobra.Command {
	var options evalOptions
	command := &cobra.Command{
		Use:   "eval [PROMPT | FILE.evals.yaml]",
		Short: "See whether a model picks the right tool, with the right arguments",
		Long: `Offer the tools to a real model, as their framework would.

With a PROMPT, the model may call them (mocked unless --live) until it answers, and each step is printed.
Without one, its first choice for each prompt in tests/*.evals.yaml is checked, and no tool is called.

Any OpenAI-compatible endpoint works. It is sent the prompts, the tools' definitions and their results.`,
		Example: `  toolkit eval --model gpt-4o-mini "Do I need a coat in London?"
  toolkit eval --base-url http://localhost:11434/v1 --model qwen3 --runs 5 --min-pass 80%`,
		Args:              atMostOneArgument,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.work(func(command *cobra.Command, args []string) error {
			return a.alsoAsJUnit(command, a.eval(command.Flags(), args, &options))
		}),
	}
	flags := command.Flags()
	flags.StringVar(&options.endpoint.Model, "model", "", "the model's `NAME`, in place of OPENAI_MODEL")
	flags.StringVar(&options.endpoint.URL, "base-url", "", "the endpoint's `URL`, in place of OPENAI_BASE_URL")
	flags.StringVar(&options.endpoint.Key, "api-key", "",
		"its `KEY`; "+llm.KeyVariable+" keeps that out of the list of processes")
	flags.StringVar(&options.system, "system", "", "give the model your agent's own instructions, as `TEXT`")
	flags.IntVar(&options.runs, "runs", 1, "run each eval `N` times")
	flags.StringVar(&options.minPass, "min-pass", "100%",
		"exit 1 if less than this `SHARE` of all runs pass, as in 80% or 0.8")
	flags.IntVar(&options.steps, "max-steps", 8, "with a PROMPT, stop after `N` replies")
	options.addLiveFlags(flags)
	flags.Lookup("timeout").Usage = "stop a call, or the wait for a reply (otherwise 2m), after this `DURATION`"
	a.addFormatFlag(command, "junit")
	return command
}

// check returns the share that must pass.
func (o *evalOptions) check(flags *pflag.FlagSet, args []string, format string) (float64, error) {
	number, isPercent := strings.CutSuffix(o.minPass, "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if isPercent || share > 1 {
		share /= 100
	}
	switch isShare := share >= 0 && share <= 1; {
	case err != nil || !isShare:
		return 0, fault.New(fault.Usage, "--min-pass takes a share, such as 80%% or 0.8, not %q", o.minPass)
	case o.runs < 1 || o.runs > maxRuns:
		return 0, fault.New(fault.Usage, "--runs takes a number from 1 to %d, not %d", maxRuns, o.runs)
	case o.steps < 1 || o.steps > maxSteps:
		return 0, fault.New(fault.Usage, "--max-steps takes a number from 1 to %d, not %d", maxSteps, o.steps)
	case len(args) > 0 && strings.TrimSpace(args[0]) == "":
		return 0, fault.New(fault.Usage, "the prompt is empty\nLeave it out to run tests/*.evals.yaml.")
	case len(args) > 0 && (flags.Changed("runs") || flags.Changed("min-pass") || format == "junit"):
		return 0, fault.New(fault.Usage,
			"--runs, --min-pass and --format junit are for tests/*.evals.yaml\nLeave out the prompt, or write it there.")
	}
	return share, nil
}

func (a *app) eval(flags *pflag.FlagSet, args []string, options *evalOptions) error {
	file := ""
	if len(args) > 0 && isEvalsFile(args[0]) {
		file, args = args[0], nil
	}
	minPass, err := options.check(flags, args, a.format)
	if err != nil {
		return err
	}
	w, evals, err := openWithEvals(len(args) == 0, file)
	if err != nil {
		return err
	} else if err := a.completeOptions(w, &options.callOptions); err != nil {
		return err
	}
	model, err := a.modelForEval(options, flags.Changed("timeout"))
	if err != nil {
		return err
	}
	for _, problem := range w.Problems() {
		a.warn("not read: %s", problem)
	}
	ctx, stop := interruptible()
	defer stop()
	agent, err := eval.NewAgent(ctx,
		eval.Options{Options: options.Options, Tree: w.Tree, Model: model, System: options.system, Note: a.noteOnce()})
	if err != nil {
		return w.RelativeError(err)
	}
	defer agent.Close()
	if len(args) > 0 {
		return a.converse(ctx, agent, args[0], options.steps)
	}
	return w.RelativeError(a.measure(ctx, agent, evals,
		eval.Measurement{Runs: options.runs, MinPass: minPass, Show: w.Show, Progress: a.err.Status}))
}

// isEvalsFile tells a path from a prompt, which a model would answer, and so pass a CI step that checked nothing.
func isEvalsFile(argument string) bool {
	_, err := os.Stat(argument)
	return (strings.HasSuffix(argument, ".yaml") || strings.HasSuffix(argument, ".yml")) &&
		(err == nil || !strings.Contains(argument, " "))
}

// openWithEvals keeps only those of a file, if one is named.
func openWithEvals(needsEvals bool, file string) (w *workspace.Workspace, evals []spec.Eval, err error) {
	if w, err = workspace.OpenCurrent(); err != nil {
		return nil, nil, err
	}
	if needsEvals {
		if evals, err = spec.ReadEvals(os.DirFS(w.Root)); err != nil {
			return nil, nil, w.RelativeError(err)
		}
	}
	evals = slices.DeleteFunc(evals,
		func(e spec.Eval) bool { return file != "" && absolute(file) != filepath.Join(w.Root, e.File) })
	if file != "" && len(evals) == 0 {
		return nil, nil, fault.New(fault.Usage,
			"%s is not a file of this toolkit's evals, or has none\nThey are in %s.", file, w.Show("tests/*.evals.yaml"))
	}
	var references []string
	for _, e := range evals {
		references = append(references, e.Tool)
	}
	w.Adopt(references)
	if len(w.Tools) == 0 {
		return nil, nil, w.NoToolsError()
	}
	if needsEvals && len(evals) == 0 {
		return nil, nil, fault.New(fault.Usage,
			"there are no evals in %s\nTry one prompt with toolkit eval \"PROMPT\", or start tests/tools.evals.yaml with:\n"+
				"  - prompt: What a user might ask\n    tool: %s", w.Show("tests/*.evals.yaml"), yamledit.Scalar(w.Tools[0].Name))
	}
	return w, evals, nil
}

func (a *app) converse(ctx context.Context, agent *eval.Agent, prompt string, steps int) error {
	mode := "the tools are mocked, unless --live"
	if agent.Live {
		mode = "the tools are live"
	}
	a.err.Styled(console.Dim, "%s at %s; %s\n", agent.Model.Model, agent.Model.Endpoint, mode)
	printer := testreport.Steps{Out: a.out, Err: a.err}
	if a.wantsJSON() {
		printer.Out = a.err
	}
	transcript := agent.Run(ctx, prompt, steps, printer)
	if a.wantsJSON() {
		if err := a.out.JSON(transcript); err != nil {
			return err
		}
	} else if transcript.Finished {
		heading := "Answer"
		if len(transcript.Steps) == 0 {
			heading += ", with no tool called"
		}
		a.out.Styled(console.Bold, "%s\n", heading)
		a.out.Printf("%s\n", transcript.Answer)
		a.err.Styled(console.Dim, "%s\n", testreport.TokensUsed(transcript.Tokens))
	}
	return a.afterReport(transcript.Error)
}

func (a *app) measure(ctx context.Context, agent *eval.Agent, evals []spec.Eval, measurement eval.Measurement) error {
	a.err.Styled(console.Dim, "%s at %s; no tool is called\n", agent.Model.Model, agent.Model.Endpoint)
	measurement.Found = func(result eval.Result) {
		if a.format == "text" {
			testreport.PrintEval(a.out, result)
		}
	}
	report, err := agent.Measure(ctx, evals, measurement)
	a.err.Status("")
	switch {
	case err != nil:
	case a.wantsJSON():
		err = a.out.JSON(report)
	case a.format == "junit":
		err = testreport.EvalsAsJUnit(a.out, report)
	case len(report.Results) > 0:
		testreport.SummariseEvals(a.out, report)
	}
	if err != nil {
		return err
	}
	if report.Error == nil && !eval.Meets(report.PassRate, report.MinPass) {
		return reported{1}
	}
	return a.afterReport(report.Error)
}

// afterReport ends a command whose report has its failure in it already.
func (a *app) afterReport(failure *fault.Error) error {
	if failure == nil {
		return nil
	}
	a.printError(failure.Message)
	return reported{exitCodes[failure.Kind]}
}
