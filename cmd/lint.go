package cmd

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/discover"
	"toolkit/internal/app/lint"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/ui/lintreport"
	"toolkit/validate"
)

type lintOptions struct {
	validate.Options
	strict, fix, diff, info, scores, updateBaseline bool
	minScore                                        int
}

func (a *app) lintCommand() *cobra.Command {
	var options lintOptions
	command := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Check the tools as a model will see them, without running any code",
		Long: "Check the tools as a model will see them, without running any code.\n" +
			"A PATH is a folder, a Python file, or a JSON list of MCP, OpenAI or Anthropic tools.\n" +
			"NAME/ is an installed toolkit. Errors exit 1, and finding no tools exits 2." + loadHelp + remoteHelp,
		Example: "  toolkit lint --fix\n  toolkit lint --strict --format github\n  toolkit lint tools.json --scores",
		RunE: a.work(func(command *cobra.Command, args []string) error {
			return a.lint(command.Flags(), args, options)
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&options.fix, "fix", false, "make the edits that have one right answer")
	flags.BoolVar(&options.diff, "diff", false, "show those edits and change nothing; exit 1 if there are any")
	flags.BoolVar(&options.strict, "strict", false, "exit 1 for warnings too")
	flags.BoolVar(&options.info, "info", false, "show advice too")
	flags.StringSliceVar(&options.Select, "select", nil, "apply only this `RULE`, or family such as description")
	flags.StringSliceVar(&options.Ignore, "ignore", nil, "leave out this `RULE` or family")
	flags.StringSliceVar(&options.Providers, "provider", nil,
		"apply only the limits of this `PROVIDER`, in place of lint.providers")
	flags.BoolVar(&options.scores, "scores", false, "show each tool's score and its parts")
	flags.IntVar(&options.minScore, "min-score", 0, "exit 1 if a tool scores below `N`, from 0 to 100")
	flags.BoolVar(&options.updateBaseline, "update-baseline", false,
		"accept today's findings, so that only new ones are reported")
	flags.BoolVar(&options.NoBaseline, "no-baseline", false, "report the accepted findings too")
	command.MarkFlagsMutuallyExclusive("update-baseline", "diff")
	_ = command.RegisterFlagCompletionFunc("select", completeRules)
	_ = command.RegisterFlagCompletionFunc("ignore", completeRules)
	a.addRemoteFlags(flags)
	a.addLoadFlags(flags)
	a.addFormatFlag(command, "github", "sarif")
	return command
}

func (a *app) lint(flags *pflag.FlagSet, paths []string, options lintOptions) error {
	if options.minScore < 0 || options.minScore > 100 {
		return fault.New(fault.Usage, "--min-score takes a number from 0 to 100, not %d", options.minScore)
	}
	linter := &lint.Linter{Options: options.Options, Note: a.note}
	// Naming a rule is a request for it, whatever its severity.
	total := &lintreport.Report{
		Hints: options.info || len(options.Select) > 0, AllScores: options.scores, MinScore: options.minScore,
		Unfolded: options.Select, BaselineCommand: a.baselineCommand(flags, paths, options),
	}
	err := a.openAndEdit(linter, flags, paths, options, total)
	if err == nil {
		err = linter.Check(func(w *workspace.Workspace, report *validate.Report) { total.Add(report, w.Covers, w.Show) })
	}
	if err == nil {
		err = a.printReport(total, options.diff)
	}
	failed := total.Count(validate.Error) > 0 || len(total.Low()) > 0 || total.Diff != "" ||
		options.strict && total.Count(validate.Warning) > 0
	if err == nil && failed {
		return reported{1}
	}
	return err
}

// openAndEdit reads the toolkits, and makes the edits that were asked for.
func (a *app) openAndEdit(
	linter *lint.Linter, flags *pflag.FlagSet, paths []string, options lintOptions, total *lintreport.Report,
) error {
	if options.fix && !options.diff || options.updateBaseline {
		if slices.ContainsFunc(paths, isInstalledName) {
			return notInInstalled("lint with --fix or --update-baseline")
		}
		unlock, err := lint.Lock(paths)
		if err != nil {
			return err
		}
		defer unlock()
	}
	err := a.openForLint(linter, flags, paths)
	if err == nil && options.updateBaseline {
		err = linter.CheckBaselines()
	}
	if err == nil && (options.fix || options.diff) {
		total.Fixed, total.Diff, err = linter.Fix(options.diff)
	}
	if err == nil && total.Fixed > 0 {
		err = linter.Open(paths)
	}
	if err == nil {
		err = a.loadForLint(linter.Parts, total)
	}
	if err == nil && options.updateBaseline {
		err = linter.UpdateBaselines()
	}
	return err
}

func isInstalledName(path string) bool {
	w, err := workspace.Locate(path)
	return err == nil && w.InstalledAs != ""
}

// baselineCommand gives the command that accepts what this one finds.
func (a *app) baselineCommand(flags *pflag.FlagSet, paths []string, options lintOptions) string {
	// The flags that go with these two may hold secrets, so they are not repeated.
	if remote, _ := isRemote(flags); remote || a.load.wanted {
		return "run this again with --update-baseline"
	}
	command := []string{"toolkit"}
	if a.entered != "" {
		command = append(command, "-C", a.entered)
	}
	command = append(command, "lint", "--update-baseline")
	for _, flag := range []struct {
		name   string
		values []string
	}{{"--select", options.Select}, {"--ignore", options.Ignore}, {"--provider", options.Providers}} {
		if len(flag.values) > 0 {
			command = append(command, flag.name, strings.Join(flag.values, ","))
		}
	}
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, "-") }) {
		command = append(command, "--")
	}
	command = append(command, paths...)
	for i, word := range command {
		command[i] = shell.Quote(word)
	}
	return strings.Join(command, " ")
}

func (a *app) openForLint(linter *lint.Linter, flags *pflag.FlagSet, paths []string) error {
	remote, err := isRemote(flags)
	if err != nil {
		return err
	}
	if !remote {
		return linter.Open(paths)
	}
	w, err := a.openRemote(flags, paths...)
	linter.Parts = []*workspace.Workspace{w}
	return err
}

// loadForLint loads each toolkit once, and gives the report the gaps that are left.
func (a *app) loadForLint(parts []*workspace.Workspace, total *lintreport.Report) error {
	byTree := map[*discover.Tree][]*workspace.Workspace{}
	var trees []*discover.Tree
	for _, w := range parts {
		if byTree[w.Tree] == nil {
			trees = append(trees, w.Tree)
		}
		byTree[w.Tree] = append(byTree[w.Tree], w)
	}
	for _, tree := range trees {
		if err := a.loadIfAsked(byTree[tree]...); err != nil {
			return err
		}
	}
	for _, w := range parts {
		if a.load.wanted {
			a.noteTurnedOff(w, "not checked")
		}
		for _, gap := range w.GapDocuments() {
			if !slices.Contains(total.Gaps, gap) {
				total.Gaps = append(total.Gaps, gap)
			}
		}
	}
	return nil
}

func (a *app) printReport(total *lintreport.Report, asDiff bool) error {
	switch {
	case a.wantsJSON():
		return a.out.JSON(total.JSON())
	case a.format == "sarif":
		total.Summarise(a.err)
		return a.out.JSON(total.SARIF(workspace.PathInRepository))
	case a.format == "github":
		total.Annotate(a.out, workspace.PathInRepository)
		total.Summarise(a.err)
		if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
			if err := total.AppendSummary(path, workspace.PathInRepository); err != nil {
				a.warn("cannot write the step summary: %v; check GITHUB_STEP_SUMMARY", err)
			}
		}
	case asDiff:
		printDiff(a.out, total.Diff)
		total.Summarise(a.err)
	default:
		a.out.Batch(total.Print)
	}
	return nil
}

func printDiff(out *console.Stream, text string) {
	for line := range strings.Lines(text) {
		if out.IsTerminal() {
			line = strings.Replace(line, "\r\n", "\n", 1)
		}
		style, changed := map[byte]console.Style{'-': console.Red, '+': console.Green, '@': console.Cyan}[line[0]]
		if changed {
			out.Styled(style, "%s", line)
		} else {
			out.Printf("%s", line)
		}
	}
}
