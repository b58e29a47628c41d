package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/internal/python"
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
	total, err := a.lintAll(paths, options.Options)
	if err != nil {
		return err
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

func (a *app) lintAll(paths []string, options validate.Options) (*lintReport, error) {
	parts, err := openAll(paths)
	if err != nil {
		return nil, err
	}
	total, reports := &lintReport{seen: map[string]bool{}}, map[string]*validate.Report{}
	anyHasTools := false
	for _, w := range parts {
		if reports[w.root] == nil {
			if reports[w.root], err = validate.Lint(w.Tree, options); err != nil {
				return nil, err
			}
			a.noteUnchecked(w, reports[w.root])
		}
		// The toolkit's other files, such as its mocks, stand for the whole of it.
		if w.Manifest != nil && !slices.ContainsFunc(w.Code.Modules, func(m *python.Module) bool { return w.covers(m.Path) }) {
			w.part = "."
		}
		total.add(w, reports[w.root])
		// Among several files some may be helpers, but a folder is named for its tools.
		hasTools := w.hasToolsOrErrors(reports[w.root])
		if anyHasTools = anyHasTools || hasTools; !hasTools && !isPythonFile(w.part) {
			return nil, w.noTools()
		}
	}
	if !anyHasTools {
		return nil, parts[0].noTools()
	}
	return total, nil
}

// hasToolsOrErrors also counts a module that tools import, since it is checked as part of them.
func (w *workspace) hasToolsOrErrors(report *validate.Report) bool {
	return slices.ContainsFunc(report.Scores, func(s validate.Score) bool {
		return w.covers(s.Tool.File) || w.Code.Loaded[w.part] && !w.adopted
	}) || slices.ContainsFunc(report.Findings, func(f validate.Finding) bool { return f.Severity == validate.Error && w.covers(f.File) })
}

func (a *app) noteUnchecked(w *workspace, report *validate.Report) {
	if len(report.UnknownRules) > 0 {
		a.note("%s names rules that this version does not have: %s", w.show(w.Manifest.File), strings.Join(report.UnknownRules, ", "))
	}
	for _, folder := range w.Code.Nested {
		if w.covers(folder) && len(w.Tools) > 0 {
			a.note("%s is a toolkit of its own, and is checked only when named as a PATH", w.show(folder))
		}
	}
}
