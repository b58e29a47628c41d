package cmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/internal/app/installed"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/spec"
)

func (a *app) updateCommand() *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use:   "update [NAME]",
		Short: "Bring installed toolkits to their newest release, and keep their data",
		Long: `Bring an installed toolkit, or all of them, to the newest release or the head of its branch.
Its data is kept, and none of its code runs. Before crossing a major version with breaking changes,
it lists them and asks. With no terminal, that toolkit stays as it is unless --yes is given.`,
		Example:           "  toolkit update\n  toolkit update weather --yes",
		Args:              atMostOneArgument,
		ValidArgsFunction: completeInstalled,
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			return a.update(args, installed.Request{Warn: a.printWarning, Review: a.reviewStep(yes)})
		}),
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "cross a major version without asking")
	a.addFormatFlag(command)
	return command
}

// update goes on past a toolkit that fails, and ends with the highest of their exit codes.
func (a *app) update(names []string, request installed.Request) error {
	all, err := installed.List()
	if len(names) > 0 {
		all = make([]installed.Found, 1)
		all[0], err = installed.Named(strings.TrimSuffix(names[0], "/"))
	}
	if err != nil {
		return err
	}
	if len(all) == 0 {
		a.note("no toolkit is installed; find one with: toolkit search")
	}
	ctx, stop := interruptible()
	defer stop()
	code, documents := 0, []any{}
	for _, toolkit := range all {
		document, err := a.updateOne(ctx, toolkit, request)
		if err != nil {
			failure := fault.Of(err)
			if ctx.Err() != nil || failure.Kind == fault.Interrupted {
				return context.Canceled
			}
			a.printError("cannot update " + toolkit.Name + ": " + failure.Message)
			document = installedDocument(toolkit).With("status", "failed").With("error", failure)
			code = max(code, exitCodes[failure.Kind])
		}
		documents = append(documents, document)
	}
	if a.wantsJSON() {
		err = a.out.JSON(spec.Object{{Key: "toolkits", Value: documents}})
	}
	if code != 0 {
		return reported{code}
	}
	return err
}

func (a *app) updateOne(ctx context.Context, toolkit installed.Found, request installed.Request) (spec.Object, error) {
	a.err.Status("fetching " + toolkit.Name)
	result, isPinned, err := installed.Update(ctx, toolkit, request)
	a.err.Status("")
	say := func(style console.Style, format string, args ...any) {
		if !a.wantsJSON() {
			a.out.Styled(style, format+"\n", args...)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case isPinned:
		say(console.Dim, "%s is pinned at %s; for its newest release: %s", toolkit.Name, toolkit.Ref,
			installed.Command(toolkit.Source, toolkit.Path))
		return installedDocument(toolkit).With("status", "pinned"), nil
	case result == nil:
		say(console.Dim, "%s %s is up to date", toolkit.Name, versionOf(toolkit.Toolkit))
		return installedDocument(toolkit).With("status", "current"), nil
	}
	say(console.Green, "Updated %s from %s to %s", toolkit.Name, versionOf(toolkit.Toolkit), versionOf(result.Toolkit))
	a.noteAll(result.Notes)
	if len(result.Errors) > 0 {
		a.note("it has %s, counting any that its author has silenced; see: toolkit lint %s",
			words.Count(len(result.Errors), "lint error"), shell.Quote(result.Name+"/"))
	}
	a.noteOutdatedHosts(result)
	return installDocument(result).With("status", "updated"), nil
}
