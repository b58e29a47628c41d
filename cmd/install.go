package cmd

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/huh"
	"github.com/spf13/cobra"

	"toolkit/internal/app/installed"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/ui/lintreport"
	"toolkit/runner"
	"toolkit/spec"
	"toolkit/validate"
)

func (a *app) installCommand() *cobra.Command {
	var request installed.Request
	var yes bool
	command := &cobra.Command{
		Use:   "install SOURCE",
		Short: "Install a toolkit from a Git URL or path, without running any of it",
		Long: `Install a toolkit from a Git URL or path, by default its newest release. None of its code runs.
Then "toolkit run NAME/TOOL" works from any folder. Installing again replaces the version,
and keeps what its tools have written.`,
		Example: `  toolkit install ../weather --ref v1.2.0
  toolkit install https://github.com/TransformerOptimus/SuperAGI-Tools --path notion --into ~/SuperAGI`,
		Args: oneArgument("name a Git URL or the path of a repository"),
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			request.Source = args[0]
			// A script that names what to install has no one to ask, and gets it.
			request.Review = a.reviewStep(yes || !a.canAsk())
			return a.install(request)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&request.Ref, "ref", "", "a tag, branch or commit, as `REF` (default: the newest release)")
	flags.StringVar(&request.Path, "path", "", "the `DIR` of one toolkit in a larger repository")
	flags.StringVar(&request.Into, "into", "", "also register it in a `CHECKOUT` of SuperAGI or OpenManus")
	flags.BoolVar(&request.Replace, "replace", false,
		"replace another toolkit of the same name, and edited files in the host")
	flags.BoolVarP(&yes, "yes", "y", false, "cross a major version without asking")
	_ = command.MarkFlagDirname("into")
	a.addFormatFlag(command)
	return command
}

func (a *app) install(request installed.Request) error {
	ctx, stop := interruptible()
	defer stop()
	request.Warn = a.printWarning
	a.err.Status("fetching")
	result, err := installed.Install(ctx, request)
	a.err.Status("")
	if unfit, ok := errors.AsType[*installed.UnfitError](err); ok {
		for _, finding := range unfit.Findings {
			lintreport.PrintFinding(a.err, finding)
		}
		return fault.New(fault.Refused, "%v", unfit)
	} else if err != nil {
		return err
	}
	a.noteAll(result.Notes)
	if a.wantsJSON() {
		return a.out.JSON(installDocument(result))
	}
	a.printInstalled(result)
	if request.Into != "" {
		a.out.Styled(console.Green, "\nRegistered in %s\n", request.Into)
		a.printHostFiles("wrote ", result.Written)
		a.printHostFiles("deleted ", result.Deleted)
		a.out.Printf("%s\n", result.Next)
	} else {
		a.noteOutdatedHosts(result)
	}
	return nil
}

func (a *app) printWarning(warning validate.Finding) { lintreport.PrintFinding(a.err, warning) }

func (a *app) noteOutdatedHosts(result *installed.Result) {
	for _, host := range result.Hosts {
		if result.Earlier.Commit != result.Commit {
			a.note("%s still has the earlier version; renew it with: %s --ref %s --into %s", host.Checkout,
				installed.Command(result.Source, result.Path), shell.Quote(result.Ref), shell.Quote(host.Checkout))
		}
	}
}

// reviewStep gives a function that shows what a step breaks. Unless it is agreed, one that also crosses a major version
// needs the user's word.
func (a *app) reviewStep(isAgreed bool) func(installed.Step) error {
	return func(step installed.Step) error {
		a.err.Status("")
		versions := fmt.Sprintf("%s from %s to %s", step.To.Name, versionOf(step.From), versionOf(step.To))
		if len(step.Breaking) == 0 {
			a.note("no breaking change was found in %s", versions)
			return nil
		}
		a.err.Styled(console.Yellow, "Breaking changes in %s:\n", versions)
		for _, line := range step.Breaking {
			a.err.Printf("  %s\n", line)
		}
		goesOn := isAgreed || !step.CrossesMajor
		if !goesOn && a.canAsk() {
			question := "Install " + step.To.Name + " " + versionOf(step.To) + "?"
			if err := a.ask(huh.NewConfirm().Title(console.Escape(question)).Value(&goesOn)); err != nil {
				return err
			}
		}
		if !goesOn {
			return fault.New(fault.Refused, "%s stays at %s\nGo ahead with --yes.", step.To.Name, versionOf(step.From))
		}
		return nil
	}
}

// versionOf adds the commit, unless the number tells which one it is.
func versionOf(t *installed.Toolkit) string {
	if t.Version != "" && strings.HasSuffix(t.Ref, t.Version) {
		return t.Version
	}
	return strings.TrimSpace(fmt.Sprintf("%s %.8s", t.Version, t.Commit))
}

func (a *app) printInstalled(result *installed.Result) {
	a.out.Styled(console.Green, "Installed %s", strings.TrimSpace(result.Name+" "+result.Version))
	a.out.Printf(" from %s", origin(result.Toolkit))
	if result.Earlier != nil && result.Earlier.Commit != result.Commit {
		a.out.Printf(", in place of %s (%.8s)", result.Earlier.Ref, result.Earlier.Commit)
	}
	a.out.Printf("\n")
	var rows [][2]string
	for _, tool := range result.Tree.Tools {
		rows = append(rows, [2]string{result.Name + "/" + tool.Name, a.summary(tool.Description, 40)})
	}
	a.printRows("Tools", rows)
	rows = nil
	for _, key := range result.Tree.Config {
		rows = append(rows, [2]string{key.Name, strings.TrimSpace(keyFacts(key) + " " + a.summary(key.Description, 50))})
	}
	a.printRows("Config", rows)
	a.out.Printf("\n")
	for _, finding := range result.Errors {
		lintreport.PrintFinding(a.out, finding)
	}
	if len(result.Warnings) > 0 {
		a.out.Styled(console.Yellow, "Its descriptions could turn a model against you; see the %s above. To remove it:\n",
			words.Count(len(result.Warnings), "warning"))
		a.out.Printf("  toolkit uninstall %s\n", shell.Quote(result.Name))
	}
	flag, advice := "--sandbox ", "--sandbox keeps it from changing your files, with --live too"
	if _, err := new(runner.Session).KernelGuard(); err != nil {
		flag, advice = "", "This system has no --sandbox, so read its code first"
	}
	next := "list --load " + flag + shell.Quote(result.Name+"/") // All its tools are made as it runs.
	if len(result.Tools) > 0 {
		next = "run " + flag + shell.Quote(result.Name+"/"+result.Tools[0].Name) + " --help"
	}
	a.out.Printf("Lint found %s. None of its code has run; a tool runs as you when you call it.\n%s:\n  toolkit %s\n",
		words.Count(len(result.Errors), "error"), advice, next)
}

func keyFacts(key spec.ConfigKey) string {
	facts := "optional"
	if framework.NeedsValue(key) {
		facts = "required"
	}
	if key.Secret {
		facts += ", secret"
	}
	return "(" + facts + ")"
}

// printHostFiles lists files by folder. For a folder with more than three, it prints only their number.
func (a *app) printHostFiles(lead string, files []string) {
	byFolder := map[string][]string{}
	for _, file := range files {
		steps := strings.Split(path.Dir(file), "/")
		folder := path.Join(steps[:min(len(steps), 4)]...)
		byFolder[folder] = append(byFolder[folder], file)
	}
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(byFolder))) {
		if own := byFolder[folder]; len(own) > 3 {
			a.out.Printf("  %s%d files in %s/\n", lead, len(own), folder)
		} else {
			a.out.Printf("  %s%s\n", lead, strings.Join(own, ", "))
		}
	}
}

func installDocument(result *installed.Result) spec.Object {
	config := []any{}
	for _, key := range result.Tree.Config {
		config = append(config, map[string]any{
			"name": key.Name, "required": framework.NeedsValue(key), "secret": key.Secret, "description": key.Description,
		})
	}
	return installedDocument(result.Found).With("config", config).With("lint_errors", briefFindings(result.Errors)).
		With("lint_warnings", briefFindings(result.Warnings)).With("next", result.Next).
		With("breaking_changes", append([]string{}, result.Breaking...))
}

func briefFindings(findings []validate.Finding) []any {
	brief := []any{}
	for _, f := range findings {
		brief = append(brief, map[string]any{"rule": f.Rule, "file": f.File, "line": f.Line, "message": f.Message})
	}
	return brief
}
