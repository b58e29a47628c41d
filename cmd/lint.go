package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/validate"
)

type lintOptions struct {
	validate.Options
	strict bool
}

func (a *app) lintCommand() *cobra.Command {
	var options lintOptions
	command := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Check the tools as a model will see them, without running any code",
		Long:  "Check the tools as a model will see them, without running any code.\nErrors exit 1, and finding no tools exits 2.",
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			return a.lint(args, options)
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&options.strict, "strict", false, "exit 1 for warnings too")
	flags.StringSliceVar(&options.Select, "select", nil, "apply only this `RULE`, or family such as description")
	flags.StringSliceVar(&options.Ignore, "ignore", nil, "leave out this `RULE` or family")
	a.addFormatFlag(command)
	return command
}

func (a *app) lint(paths []string, options lintOptions) error {
	if len(paths) == 0 {
		w, err := locate(".")
		if err != nil {
			return err
		}
		paths = []string{w.root}
	}
	total := &lintReport{seen: map[string]bool{}}
	for _, path := range paths {
		w, err := open(path)
		if err != nil {
			return err
		}
		if err := a.lintInto(total, w, options.Options); err != nil {
			return err
		}
	}
	if a.wantsJSON() {
		if err := a.out.JSON(total.document()); err != nil {
			return err
		}
	} else {
		total.print(a.out)
	}
	if total.Count(validate.Error) > 0 || options.strict && total.Count(validate.Warning) > 0 {
		return reported{1}
	}
	return nil
}

func (a *app) lintInto(total *lintReport, w *workspace, options validate.Options) error {
	report, err := validate.Lint(w.Tree, options)
	if err != nil {
		return err
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(f validate.Finding) bool { return !w.covers(f.File) })
	// A helper module is checked as part of the tools that import it.
	hasTools := len(report.Scores) > 0 && w.Code.Loaded[w.part]
	report.Scores = slices.DeleteFunc(report.Scores, func(s validate.Score) bool { return !w.covers(s.Tool.File) })
	if !hasTools && len(report.Scores) == 0 && report.Count(validate.Error) == 0 {
		return w.noTools()
	}
	if len(report.UnknownRules) > 0 {
		a.note("%s names rules that this version does not have: %s", w.show(w.Manifest.File), strings.Join(report.UnknownRules, ", "))
	}
	for _, folder := range w.Code.Nested {
		if w.covers(folder) {
			a.note("%s is a toolkit of its own and was not checked; name it as a PATH", w.show(folder))
		}
	}
	total.add(w, report)
	return nil
}
