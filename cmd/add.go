package cmd

import (
	"strings"

	"github.com/charmbracelet/huh"
	"github.com/spf13/cobra"

	"toolkit/internal/app/export"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/scaffold"
)

func (a *app) addCommand() *cobra.Command {
	var params []string
	var api apiFlags
	command := &cobra.Command{
		Use:   "add TOOL",
		Short: "Write a new tool in the toolkit's framework, or adopt existing code",
		Long: "Write a new tool in the form that the toolkit's framework has, and register it. " +
			"Lint then points at what is left to fill in.\n" +
			"Given FILE.py or FILE.py:FUNCTION, list that existing code in toolkit.yaml instead. " +
			"Without TOOL, on a terminal, it asks.\n" +
			"With --openapi, write tools for operations of an API. Those that have tools are left as they are.",
		Example: `  toolkit add search_news --param query:str --param limit:int=10
  toolkit add geo.py:find_city
  toolkit add --openapi petstore.yaml --include store`,
		Args: atMostOneArgument,
		RunE: a.work(func(command *cobra.Command, args []string) error {
			if isWanted, err := api.isWanted(command); err != nil {
				return err
			} else if isWanted {
				return a.addFromAPI(args, api)
			}
			if len(args) == 1 {
				return a.add(args[0], params)
			}
			if !a.canAsk() {
				return fault.New(fault.Usage, "the tool needs a name, and there is no terminal to ask on\n"+
					"Give one, as in: toolkit add search_news --param query:str")
			}
			var name, more string
			err := a.ask(
				huh.NewInput().Value(&name).Validate(huh.ValidateNotEmpty()).Title("What is the tool called?").
					Description("A verb and a noun work best, as in search_news."),
				huh.NewInput().Value(&more).Title("What are its parameters?").
					Description("Separate them with spaces, as in query:str limit:int=10."),
			)
			if err != nil {
				return err
			}
			return a.add(name, append(params, strings.Fields(more)...))
		}),
	}
	command.Flags().StringArrayVar(&params, "param", nil,
		"a parameter as `name:type[=default]`; types are str, int, float, bool, dict, list, list[TYPE]")
	api.add(command)
	return command
}

func (a *app) add(name string, params []string) error {
	place := "."
	if workspace.IsPythonFile(name) {
		place = name
		if len(params) > 0 {
			return fault.New(fault.Usage, "--param is for a new tool; %s has its own parameters", name)
		}
	}
	w, err := workspace.Locate(place)
	if err != nil {
		return err
	}
	if here, err := workspace.Locate("."); err == nil && here.Root != w.Root &&
		!workspace.HasManifest(w.Root) {
		return fault.New(fault.Usage,
			"%s is outside the toolkit at %s\nMove it in, or run the command in its own folder.", w.Show(w.Part), here.Root)
	}
	var created *scaffold.Created
	if workspace.IsPythonFile(name) {
		created, err = scaffold.Adopt(w.Root, w.Reference())
	} else {
		created, err = scaffold.Add(w.Root, name, params)
	}
	if err != nil {
		return w.RelativeError(err)
	}
	a.out.Styled(console.Green, "Added %s\n", created.Name)
	for _, file := range created.Files {
		a.out.Printf("  %s\n", w.Show(file))
	}
	a.noteAll(created.Notes)
	a.noteAll(export.StaleNotes(w.Root))
	a.out.Printf("\nNext, see what is left to fill in:\n  toolkit lint\n")
	return nil
}
