package cmd

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/huh"
	"github.com/spf13/cobra"

	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/scaffold"
)

func (a *app) newCommand() *cobra.Command {
	var options scaffold.Options
	command := &cobra.Command{
		Use:   "new [NAME]",
		Short: "Make a toolkit, with a sample tool that runs offline",
		Long:  "Make a toolkit in the folder NAME, which must be new or empty. Without NAME, on a terminal, it asks.",
		Args:  atMostOneArgument,
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			if len(args) == 1 {
				options.Folder = args[0]
			} else if !a.canAsk() {
				return fault.New(fault.Usage,
					"the toolkit needs a name, and there is no terminal to ask on\nGive one, as in: toolkit new my-tools")
			} else if err := a.askForToolkit(&options); err != nil {
				return err
			}
			return a.newToolkit(options)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&options.Framework, "framework", "python",
		"the `FRAMEWORK` to write for: "+strings.Join(scaffold.Frameworks(), ", "))
	flags.StringVar(&options.Description, "description", "", "one line of `TEXT` on what the toolkit is for")
	flags.BoolVar(&options.Empty, "empty", false, "leave out the sample tool")
	flags.BoolVar(&options.NoGit, "no-git", false, "do not make a Git repository")
	completeFlag(command, "framework", scaffold.Frameworks())
	return command
}

func (a *app) askForToolkit(options *scaffold.Options) error {
	const usualName = "my-tools"
	sample := !options.Empty
	folderFor := func(answer string) string { return cmp.Or(strings.TrimSpace(answer), usualName) }
	checkFolder := func(answer string) error {
		if entries, _ := os.ReadDir(folderFor(answer)); len(entries) > 1 {
			return errors.New("that folder is in use; choose another name")
		}
		return nil
	}
	err := a.ask(
		huh.NewInput().Value(&options.Folder).Validate(checkFolder).Placeholder(usualName).
			Title("What is the toolkit called?").Description("This is also its folder. Ctrl-C cancels."),
		huh.NewInput().Value(&options.Description).
			Title("What is it for?").Description("One line, for its README. You can leave it empty."),
		huh.NewSelect[string]().Options(huh.NewOptions(scaffold.Frameworks()...)...).Value(&options.Framework).
			Title("Which framework is it for?").Description("python is plain functions, with nothing to install."),
		huh.NewConfirm().Value(&sample).Title("Start with a sample weather tool?"),
	)
	options.Folder = folderFor(options.Folder)
	options.Empty = !sample
	return err
}

func (a *app) newToolkit(options scaffold.Options) error {
	// Signals are held off for the moment that this takes, so that Ctrl-C cannot leave half a folder.
	_, stop := interruptible()
	defer stop()
	created, err := scaffold.New(options)
	if err != nil {
		return err
	}
	a.out.Styled(console.Green, "Created %s", created.Name)
	a.out.Printf(" in %s\n  %s\n", options.Folder, strings.Join(created.Files, "\n  "))
	a.noteAll(created.Notes)
	a.out.Printf("\nNext:\n")
	if filepath.Clean(options.Folder) != "." {
		a.out.Printf("  cd %s\n", shell.Quote(options.Folder))
	}
	if options.Empty {
		a.out.Printf("  toolkit add my_tool --param query:str\n  toolkit lint\n")
	} else {
		a.out.Printf("  toolkit run weather --city London\n  toolkit lint\n  toolkit test\n")
	}
	return nil
}
