package cmd

import (
	"github.com/spf13/cobra"

	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/scaffold"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a toolkit.yaml for the code in this folder",
		Long: `Write a short toolkit.yaml for the code in this folder, with the framework and config keys found in it.
No other file is touched, and no code is run.`,
		Args: cobra.NoArgs,
		RunE: a.work(func(*cobra.Command, []string) error {
			created, err := scaffold.Init(".")
			if err != nil {
				return err
			}
			a.out.Styled(console.Green, "Wrote %s", created.Files[0])
			a.out.Printf(" for %s\n", created.Name)
			a.noteAll(created.Notes)
			outer, err := workspace.Locate("..")
			if err == nil && workspace.Relative(outer.Root) != "." && workspace.HasManifest(outer.Root) {
				a.note("This folder is now a toolkit of its own, and no longer part of the one in %s.", outer.Root)
			}
			a.out.Printf("\nNext:\n  toolkit list\n  toolkit lint\n")
			return nil
		}),
	}
}
