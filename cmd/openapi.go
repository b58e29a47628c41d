package cmd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/internal/app/apitools"
	"toolkit/internal/app/export"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/heap"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/internal/data/openapi"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/ui/picker"
	"toolkit/scaffold"
)

// apiFlags are those of new and add that name a document and choose from it.
type apiFlags struct {
	document string
	filter   apitools.Filter
}

func addOpenAPIFlag(command *cobra.Command, document *string, usage string) {
	command.Flags().StringVar(document, "openapi", "", usage)
	_ = command.MarkFlagFilename("openapi", "json", "yaml", "yml")
}

func (f *apiFlags) add(command *cobra.Command) {
	addOpenAPIFlag(command, &f.document, "write tools from this OpenAPI or Swagger document, a `FILE` or a URL")
	command.Flags().StringArrayVar(&f.filter.Include, "include", nil,
		"take the operations that a `PATTERN` matches: an id, a tag or 'METHOD /path', where * is any text")
	command.Flags().StringArrayVar(&f.filter.Exclude, "exclude", nil, "leave out the operations that a `PATTERN` matches")
}

// isWanted also refuses the flags that do not go with the answer.
func (f *apiFlags) isWanted(command *cobra.Command) (bool, error) {
	flags := command.Flags()
	if !flags.Changed("openapi") && !f.filter.IsEmpty() {
		return false, fault.New(fault.Usage,
			"--include and --exclude choose among an API's operations\nName its document too, with --openapi FILE.")
	}
	for _, other := range []string{"empty", "param"} {
		if flags.Changed("openapi") && flags.Changed(other) {
			return false, fault.New(fault.Usage,
				"--%s does not go with --openapi, whose document says what the tools are\nLeave one of them out.", other)
		}
	}
	return flags.Changed("openapi"), nil
}

func (a *app) openAPI(document string) (*apitools.API, error) {
	if document == "" {
		return nil, fault.New(fault.Usage, "--openapi needs a file or a URL, as in --openapi petstore.yaml")
	}
	heap.CollectOften()
	a.err.Status("Reading the document")
	defer a.err.Status("")
	return apitools.Open(context.Background(), document)
}

// chooseOperations goes by the flags. Without any, it asks a person, or takes all of a small document.
func (a *app) chooseOperations(flags apiFlags) (*apitools.API, []*openapi.Operation, error) {
	api, err := a.openAPI(flags.document)
	if err != nil {
		return nil, nil, err
	}
	var chosen []*openapi.Operation
	switch {
	case flags.filter.IsEmpty() && a.isAttended():
		chosen, err = a.askForOperations(api)
	case flags.filter.IsEmpty() && len(api.Operations) > apitools.ManyOperations:
		err = api.NeedsChoice()
	default:
		chosen, err = api.Select(flags.filter)
	}
	return api, chosen, err
}

func (a *app) askForOperations(api *apitools.API) (chosen []*openapi.Operation, err error) {
	a.err.Status("Counting tokens")
	previews, err := api.Previews()
	a.err.Status("")
	if err != nil {
		return nil, err
	}
	var choices []picker.Choice
	var names []string
	for _, each := range previews {
		choices = append(choices, picker.Choice{
			Name: each.Name, About: apitools.Route(each.Operation) + " · " + each.Tags,
			Keywords: []string{each.Operation.ID}, Tokens: each.Tokens,
		})
		if len(previews) <= apitools.ManyOperations {
			names = append(names, each.Name)
		}
	}
	err = a.ask(picker.NewMulti("Which operations should become tools?", choices, &names, a.err.HasColour()))
	for _, each := range previews {
		if slices.Contains(names, each.Name) {
			chosen = append(chosen, each.Operation)
		}
	}
	return chosen, err
}

func (a *app) newFromAPI(args []string, options scaffold.Options, flags apiFlags) error {
	if len(args) == 0 {
		return fault.New(fault.Usage, "the toolkit needs a name\nGive one, as in: toolkit new my-api --openapi FILE")
	}
	options.Folder = args[0]
	// The tools are plain functions whatever the framework, which gets an export of them.
	exportTo := options.Framework
	options.Framework = catalog.Default.Name
	isExported := exportTo != options.Framework
	if err := export.CheckFramework(exportTo); isExported && err != nil {
		return err
	}
	if err := scaffold.CheckFolder(options.Folder); err != nil {
		return err
	}
	api, chosen, err := a.chooseOperations(flags)
	if err != nil {
		return err
	}
	// Signals are held off, so that Ctrl-C cannot leave half a folder.
	_, stop := interruptible()
	defer stop()
	var notes []string
	created, added, err := api.New(options, chosen, func(root string) (files []string, err error) {
		if isExported {
			files, notes, err = export.Write(root, exportTo)
		}
		return files, err
	})
	if err != nil {
		return err
	}
	a.out.Styled(console.Green, "Created %s", created.Name)
	a.out.Printf(" in %s, with %s\n", options.Folder, words.Count(len(added.Tools), "tool"))
	a.printFiles(created.Files)
	a.reportAdded(added)
	a.noteAll(slices.Concat(notes, created.Notes))
	a.printNextIn(options.Folder)
	a.printFirstSteps(added)
	if isExported {
		a.out.Printf("  toolkit test --as %s\n", exportTo)
	}
	return nil
}

func (a *app) addFromAPI(args []string, flags apiFlags) error {
	if len(args) > 0 {
		return fault.New(fault.Usage, "--openapi takes no tool's name, since the document has those\n"+
			"To choose operations, use: --include %s", shell.Quote(args[0]))
	}
	w, err := workspace.Locate(".")
	if err != nil {
		return err
	}
	api, chosen, err := a.chooseOperations(flags)
	if err != nil {
		return err
	}
	_, stop := interruptible()
	defer stop()
	added, err := api.AddTo(w.Root, chosen)
	if err != nil {
		return w.RelativeError(err)
	}
	if len(added.Tools) == 0 {
		a.out.Printf("Nothing was added.\n")
		a.reportAdded(added)
		return nil
	}
	a.out.Styled(console.Green, "Added %s\n", someOf(added.Tools))
	var shown []string
	for _, file := range added.Files {
		shown = append(shown, w.Show(file))
	}
	a.printFiles(shown)
	a.reportAdded(added)
	a.noteAll(export.StaleNotes(w.Root))
	a.printNextIn(".")
	a.printFirstSteps(added)
	return nil
}

// printFiles sums up a folder with many files in one line.
func (a *app) printFiles(files []string) {
	const most = 8
	folderOf := func(file string) string { return file[:strings.LastIndexAny(file, `/\`)+1] }
	counts := map[string]int{}
	for _, file := range files {
		counts[folderOf(file)]++
	}
	for _, file := range files {
		switch folder := folderOf(file); {
		case folder == "" || counts[folder] > 0 && counts[folder] <= most:
			a.out.Printf("  %s\n", file)
		case counts[folder] > most:
			a.out.Printf("  %s (%d files)\n", folder, counts[folder])
			counts[folder] = 0
		}
	}
}

func someOf(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func (a *app) reportAdded(added *apitools.Added) {
	for _, line := range added.Skipped {
		a.warn("skipped %s", words.OneLine(line))
	}
	if len(added.Present) > 0 {
		a.note("left as they are, since they exist: %s\nTo write one anew, delete its function and add it again.",
			someOf(added.Present))
	}
	if added.Undescribed > 0 {
		a.note("the document has no description for %s; lint points at the TODO in each",
			words.Count(added.Undescribed, "tool"))
	}
	a.noteAll(added.Notes)
}

func (a *app) printFirstSteps(added *apitools.Added) {
	var quoted []string
	for _, word := range added.Example {
		quoted = append(quoted, shell.Quote(word))
	}
	a.out.Printf("  toolkit run %s\n  toolkit lint\n  toolkit test\n", strings.Join(quoted, " "))
}
