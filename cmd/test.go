package cmd

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/huh"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/internal/app/export"
	"toolkit/internal/app/testsuite"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/heap"
	"toolkit/internal/base/words"
	"toolkit/internal/ui/testreport"
	"toolkit/spec"
)

type testOptions struct {
	callOptions
	noFaults, drillAll, update, verbose, yes bool
	as                                       string
}

func (a *app) testCommand() *cobra.Command {
	var options testOptions
	command := &cobra.Command{
		Use:   "test [PATTERN]",
		Short: "Run the test cases offline, and rehearse the failures that an agent will meet",
		Long: `Load the toolkit as its framework would, run the cases in tests/*.cases.yaml, and then
drill each tool that has a case: timeouts, HTTP errors, missing config and a model's mistakes.

PATTERN is a part of the name of a case, a tool or a cases file.

With --as, the tools are called in that framework, through the wrappers that export would write now.

With --mcp, the cases call that server for real, in order. Nothing is mocked or drilled, and a case
with mocks or config of its own is skipped. PATTERN may then be a folder that has tests/.`,
		Example: `  toolkit test
  toolkit test weather --no-faults
  toolkit test --record --update
  toolkit test --as langchain
  toolkit test --mcp "node server.js"`,
		Args:              atMostOneArgument,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.work(func(command *cobra.Command, args []string) error {
			return a.alsoAsJUnit(command, a.test(command.Flags(), append(args, "")[0], &options))
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&options.noFaults, "no-faults", false, "leave out the fault drills")
	flags.BoolVar(&options.drillAll, "drill-all", false, "also drill the tools that have no case, with made-up values")
	flags.BoolVar(&options.update, "update", false, "rewrite each equals that differs from the result")
	flags.BoolVarP(&options.yes, "yes", "y", false, "with --live or --record, send requests that change things unasked")
	flags.BoolVarP(&options.verbose, "verbose", "v", false, "list what passed too")
	flags.StringVar(&options.as, "as", "", "call the tools through their export for this `FRAMEWORK`")
	_ = command.RegisterFlagCompletionFunc("as",
		cobra.FixedCompletions(export.Frameworks(), cobra.ShellCompDirectiveNoFileComp))
	options.addFlags(flags)
	a.addRemoteFlags(flags)
	a.addFormatFlag(command, "junit")
	return command
}

func (a *app) test(flags *pflag.FlagSet, pattern string, options *testOptions) error {
	started := time.Now()
	if options.noFaults && options.drillAll {
		return fault.New(fault.Usage, "--no-faults leaves out the drills that --drill-all asks for; give one of them")
	}
	if err := checkAs(flags, options.as); err != nil {
		return err
	}
	if filepath.IsAbs(pattern) {
		pattern = filepath.ToSlash(workspace.Relative(pattern))
	}
	w, cases, pattern, err := a.openForTest(flags, pattern)
	if err != nil {
		return err
	}
	if w.Installed != nil && options.update {
		return notInInstalled("--update")
	}
	options.sparesData = true
	if err := a.completeOptions(w, &options.callOptions); err != nil {
		return err
	}
	if err := a.loadGaps(w, options.Options); err != nil {
		return err
	}
	heap.CollectAsUsual()
	text := &testreport.Text{Out: a.out, Status: a.err, Verbose: options.verbose, OnServer: w.Remote != nil}
	ctx, stop := interruptible()
	defer stop()
	suite := testsuite.Options{
		Options: options.Options, Pattern: pattern, NoFaults: options.noFaults, DrillAll: options.drillAll,
		Update: options.update,
		Show:   w.Show, Progress: a.err.Status, Note: func(note string) { a.note("%s", note) },
		Confirm: func(requests []string) error { return a.confirmRequests(requests, options.yes) },
		Found: func(result testsuite.Result) {
			if a.format == "text" {
				result.Message = a.pasteable(result.Message)
				text.Found(result)
			}
		},
	}
	if options.as != "" {
		if suite.Export, err = export.NewTrial(w.Tree, w.Root, options.as); err != nil {
			return err
		}
		a.noteAll(suite.Export.Notes)
	}
	var report *testsuite.Report
	if w.Remote != nil {
		report, err = testsuite.RunOnServer(ctx, w.Remote, w.Tree, cases, suite)
	} else {
		report, err = testsuite.Run(ctx, w.Tree, cases, suite)
	}
	a.err.Status("")
	text.Flush()
	if err != nil {
		return w.RelativeError(err)
	}
	switch a.format {
	case "json":
		err = a.out.JSON(report)
	case "junit":
		err = testreport.JUnit(a.out, report)
	default:
		text.Summary(report, time.Since(started))
	}
	if err == nil && report.Failed > 0 {
		return reported{1}
	}
	return err
}

func checkAs(flags *pflag.FlagSet, frameworkName string) error {
	if !flags.Changed("as") {
		return nil
	}
	for _, other := range []string{"mcp", "record", "update"} {
		if flags.Changed(other) {
			return fault.New(fault.Usage, "--as checks your functions' export against their cases, so it cannot go with "+
				"--%s\nGive one of them.", other)
		}
	}
	return export.CheckFramework(frameworkName)
}

// confirmRequests asks only on a terminal, so that a script goes on.
func (a *app) confirmRequests(requests []string, isConfirmed bool) error {
	a.err.Status("")
	a.note("the cases will send %s for real that may change something:\n  %s",
		words.Count(len(requests), "request"), strings.Join(requests, "\n  "))
	if isConfirmed || !a.canAsk() {
		return nil
	}
	if err := a.ask(huh.NewConfirm().Title("Send them?").Value(&isConfirmed)); err != nil || isConfirmed {
		return err
	}
	return fault.New(fault.Refused, "nothing was sent\nTo run only some cases, give a part of their name.")
}

// openForTest also returns what is left of the pattern, which with --mcp may have named a folder.
func (a *app) openForTest(flags *pflag.FlagSet, pattern string) (*workspace.Workspace, []spec.Case, string, error) {
	remote, err := isRemote(flags)
	if err != nil {
		return nil, nil, "", err
	}
	if remote {
		return a.openRemoteWithCases(flags, pattern)
	}
	w, cases, err := workspace.OpenWithCases()
	return w, cases, pattern, err
}
