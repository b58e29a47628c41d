package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/discover"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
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
			"Errors exit 1, and finding no tools exits 2." + remoteHelp,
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
	for _, flag := range []string{"select", "ignore"} {
		_ = command.RegisterFlagCompletionFunc(flag, completeRules)
	}
	a.addRemoteFlags(flags)
	a.addFormatFlag(command, "github", "sarif")
	return command
}

func (a *app) lint(flags *pflag.FlagSet, paths []string, options lintOptions) error {
	if options.minScore < 0 || options.minScore > 100 {
		return fault.New(fault.Usage, "--min-score takes a number from 0 to 100, not %d", options.minScore)
	}
	// Naming a rule is a request for it, whatever its severity.
	total := &lintreport.Report{
		Hints: options.info || len(options.Select) > 0, AllScores: options.scores, MinScore: options.minScore,
	}
	parts, err := a.openForLint(flags, paths)
	if err == nil && (options.fix || options.diff) {
		if err = a.fix(parts, options, total); err == nil && total.Fixed > 0 {
			parts, err = a.openForLint(flags, paths)
		}
	}
	if err == nil && options.updateBaseline {
		err = a.updateBaselines(parts, options.Options)
	}
	if err == nil {
		err = a.lintAll(parts, options.Options, total)
	}
	if err == nil {
		err = a.printReport(total, options.diff)
	}
	if err == nil && (total.Count(validate.Error)+len(total.Low())+len(total.Diff) > 0 ||
		options.strict && total.Count(validate.Warning) > 0) {
		return reported{1}
	}
	return err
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
	case asDiff:
		printDiff(a.out, total.Diff)
		total.Summarise(a.err)
	default:
		a.out.Batch(total.Print)
	}
	return nil
}

func (a *app) lintAll(parts []*workspace.Workspace, options validate.Options, total *lintreport.Report) (err error) {
	reports := map[*discover.Tree]*validate.Report{}
	anyHasTools := false
	for _, w := range parts {
		if reports[w.Tree] == nil {
			if reports[w.Tree], err = validate.Lint(w.Tree, options); err != nil {
				return w.RelativeError(err)
			}
			a.noteUnchecked(w, reports[w.Tree])
		}
		total.Add(reports[w.Tree], w.Covers, w.Show)
		// Among several files some may be helpers, but a folder is named for its tools.
		hasTools := hasToolsOrErrors(w, reports[w.Tree])
		anyHasTools = anyHasTools || hasTools
		if !hasTools && !workspace.IsPythonFile(w.Part) {
			return w.NoToolsError()
		}
	}
	if !anyHasTools {
		return parts[0].NoToolsError()
	}
	return nil
}

// hasToolsOrErrors also counts a module that tools import, since it is checked as part of them.
func hasToolsOrErrors(w *workspace.Workspace, report *validate.Report) bool {
	return slices.ContainsFunc(report.Scores, func(s validate.Score) bool {
		return w.Covers(s.Tool.File) || w.Code.Loaded[w.Part] && !w.Adopted
	}) || slices.ContainsFunc(slices.Concat(report.Findings, report.Baselined), func(f validate.Finding) bool {
		return f.Severity == validate.Error && w.Covers(f.File)
	})
}

func (a *app) noteUnchecked(w *workspace.Workspace, report *validate.Report) {
	if len(report.UnknownRules) > 0 {
		a.note("%s names rules that this version does not have: %s", w.Show(w.Manifest.File),
			strings.Join(report.UnknownRules, ", "))
	}
	if len(report.UnknownProviders) > 0 {
		a.note("%s names providers that this version does not know: %s", w.Show(w.Manifest.File),
			strings.Join(report.UnknownProviders, ", "))
	}
	for _, folder := range w.Code.Nested {
		if w.Covers(folder) && len(w.Tools) > 0 {
			a.note("%s is a toolkit of its own, and is checked only when named as a PATH", w.Show(folder))
		}
	}
}
