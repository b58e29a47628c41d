package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/internal/app/doctor"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/words"
)

func (a *app) doctorCommand() *cobra.Command {
	var subject doctor.Subject
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Show the Python, config and Git set-up that would be used, and what is wrong with them",
		Long: `Show the toolkit, Python, packages, config sources, model and Git set-up that other commands would use,
and what to do about each problem. It runs none of the toolkit's code, installs nothing, makes no connection
and prints no config value. It exits 1 if tools cannot run.

With --install it first builds the cached environments, so that later commands need no network. That runs the
project's build, but no tool.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.work(func(*cobra.Command, []string) error { return a.doctor(subject) }),
	}
	command.Flags().StringVar(&subject.Python, "python", "", "the `PATH` of the Python to use")
	command.Flags().StringVar(&subject.EnvFile, "env-file", "", "read this `FILE` instead of .env")
	command.Flags().BoolVar(&subject.Install, "install", false, "first build the cached environments that tools need")
	a.addFormatFlag(command)
	return command
}

func (a *app) doctor(subject doctor.Subject) error {
	place, err := workspace.Locate(".")
	if err != nil {
		return err
	}
	subject.Root, subject.Show = place.Root, place.Show
	w, err := workspace.OpenCurrent()
	if err == nil {
		subject.Tree = w.Tree
		if len(w.Tools) == 0 {
			err = w.NoToolsError()
		} else {
			a.noteGaps(w)
		}
	}
	subject.Trouble, subject.Logs = err, a.err
	ctx, stop := interruptible()
	defer stop()
	checks := doctor.Examine(ctx, subject)
	if err = ctx.Err(); err != nil {
		return err
	}
	healthy := !slices.ContainsFunc(checks, func(check doctor.Check) bool { return check.Status == doctor.Error })
	if a.wantsJSON() {
		err = a.out.JSON(map[string]any{"ok": healthy, "checks": checks})
	} else {
		a.printChecks(checks)
	}
	if err == nil && !healthy {
		return reported{1}
	}
	return err
}

func (a *app) printChecks(checks []doctor.Check) {
	styles := map[doctor.Status]console.Style{
		doctor.OK: console.Green, doctor.Warning: console.Yellow, doctor.Error: console.Red,
	}
	counts := map[doctor.Status]int{}
	for i, check := range checks {
		if i == 0 || check.Topic != checks[i-1].Topic {
			a.out.Styled(console.Bold, "%s\n", check.Topic)
		}
		a.out.Styled(styles[check.Status], "  %-9s", check.Status)
		a.out.Printf("%s\n", strings.ReplaceAll(strings.TrimSpace(check.Message+"\n"+check.Advice), "\n", "\n           "))
		counts[check.Status]++
	}
	a.out.Printf("%s, %s.\n", words.Count(counts[doctor.Error], "error"), words.Count(counts[doctor.Warning], "warning"))
}
