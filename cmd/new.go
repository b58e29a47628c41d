package cmd

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/huh"
	"github.com/spf13/cobra"

	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/ui/picker"
	"toolkit/scaffold"
)

func (a *app) newCommand() *cobra.Command {
	var options scaffold.Options
	var api apiFlags
	command := &cobra.Command{
		Use:   "new [NAME]",
		Short: "Make a toolkit, with a sample tool that runs offline",
		Long: `Make a toolkit in the folder NAME, which must be new or empty. Without NAME, on a terminal, it asks.
Without --framework, on a terminal, it lists the frameworks: type to search, and press Enter.

With --openapi, its tools are written from an API's document, as plain functions with mocks and cases.
--framework then also exports them to that framework.`,
		Example: `  toolkit new my-tools
  toolkit new petstore --openapi petstore.yaml --include pet --exclude 'DELETE *'`,
		Args: atMostOneArgument,
		RunE: a.work(func(command *cobra.Command, args []string) error {
			isWanted, err := api.isWanted(command)
			switch {
			case err != nil:
			case isWanted:
				return a.newFromAPI(args, options, api)
			case len(args) == 1:
				options.Folder = args[0]
				if !command.Flags().Changed("framework") && a.isAttended() {
					err = a.askForFramework(&options)
				}
			case a.canAsk():
				err = a.askForToolkit(&options)
			default:
				err = fault.New(fault.Usage,
					"the toolkit needs a name, and there is no terminal to ask on\nGive one, as in: toolkit new my-tools")
			}
			if err != nil {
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
	api.add(command)
	completeFlag(command, "framework", scaffold.Frameworks())
	return command
}

// isAttended reports whether a person seems to be at the terminal. It is stricter than canAsk, for a question that
// has a default: a script that has a terminal must not be left waiting.
func (a *app) isAttended() bool {
	inCI := !slices.Contains([]string{"", "0", "false"}, os.Getenv("CI"))
	return a.canAsk() && a.out.IsTerminal() && os.Getenv("TERM") != "dumb" && !inCI
}

func (a *app) askForFramework(options *scaffold.Options) error {
	if err := scaffold.CheckFolder(options.Folder); err != nil {
		return err
	}
	return a.ask(a.frameworkPicker(&options.Framework))
}

func (a *app) frameworkPicker(answer *string) huh.Field {
	var choices []picker.Choice
	for _, f := range catalog.All {
		choice := picker.Choice{Name: f.Name, About: f.Title, Keywords: slices.Concat(f.Markers, f.Host.Modules)}
		if !f.Hosted {
			choice = picker.Choice{Name: f.Name, About: "Plain functions, with nothing to install"}
		}
		choices = append(choices, choice)
	}
	return picker.New("Which framework is it for?", choices, answer, a.err.HasColour())
}

func (a *app) askForToolkit(options *scaffold.Options) error {
	const usualName = "my-tools"
	sample := !options.Empty
	folderFor := func(answer string) string { return cmp.Or(strings.TrimSpace(answer), usualName) }
	checkFolder := func(answer string) error {
		if err := scaffold.CheckFolder(folderFor(answer)); err != nil {
			reason, _, _ := strings.Cut(err.Error(), "\n")
			return errors.New(console.Escape(reason) + "; choose another name")
		}
		return nil
	}
	err := a.ask(
		huh.NewInput().Value(&options.Folder).Validate(checkFolder).Placeholder(usualName).
			Title("What is the toolkit called?").Description("This is also its folder. Esc cancels."),
		huh.NewInput().Value(&options.Description).
			Title("What is it for?").Description("One line, for its README. You can leave it empty."),
		a.frameworkPicker(&options.Framework),
		huh.NewConfirm().Value(&sample).Title("Start with a sample weather tool?"),
	)
	options.Folder = folderFor(options.Folder)
	options.Empty = !sample
	return err
}

// printNextIn opens the list of commands to type next.
func (a *app) printNextIn(folder string) {
	a.out.Printf("\nNext:\n")
	if filepath.Clean(folder) != "." {
		a.out.Printf("  cd %s\n", shell.Quote(folder))
	}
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
	a.printNextIn(options.Folder)
	if options.Empty {
		a.out.Printf("  toolkit add my_tool --param query:str\n  toolkit lint\n")
	} else {
		a.out.Printf("  toolkit run weather --city London\n  toolkit lint\n  toolkit test\n")
	}
	return nil
}
