package cmd

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/internal/app/eval"
	"toolkit/internal/app/llm"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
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

Any OpenAI-compatible endpoint works. It is sent the prompts, the tools' definitions and their results.

With --mcp, the tools are that server's, and the calls that a model makes for a PROMPT are real.`,
		Example: `  toolkit eval --model gpt-4o-mini "Do I need a coat in London?"
  toolkit eval --base-url http://localhost:11434/v1 --model qwen3 --runs 5 --min-pass 80%
  toolkit eval --model gpt-4o-mini --mcp http://localhost:8000/mcp`,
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
	a.addRemoteFlags(flags)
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
	remote, err := isRemote(flags)
	if err != nil {
		return err
	}
	open := a.openForEval
	if remote {
		open = a.openRemoteForEval
	}
	job, err := open(flags, args, options)
	if err != nil {
		return err
	}
	w := job.workspace
	if err := a.loadGaps(w, options.Options); err != nil {
		return err
	}
	for _, problem := range w.Problems() {
		a.warn("not read: %s", problem)
	}
	ctx, stop := interruptible()
	defer stop()
	settings := eval.Options{
		Options: options.Options, Tree: w.Tree, Model: job.model, System: options.system, Note: a.noteOnce(),
	}
	if remote {
		settings.Server = w.Remote
	}
	agent, err := eval.NewAgent(ctx, settings)
	if err != nil {
		return w.RelativeError(err)
	}
	defer agent.Close()
	if job.prompt != "" {
		return a.converse(ctx, agent, job.prompt, options.steps)
	}
	return w.RelativeError(a.measure(ctx, agent, job.evals,
		eval.Measurement{Runs: options.runs, MinPass: job.minPass, Show: w.Show, Progress: a.err.Status}))
}

func (a *app) converse(ctx context.Context, agent *eval.Agent, prompt string, steps int) error {
	mode := "the tools are mocked, unless --live"
	if agent.Server != nil {
		mode = "the server's tools are called for real"
	} else if agent.Live {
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
