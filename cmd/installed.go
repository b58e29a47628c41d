package cmd

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/internal/app/installed"
	"toolkit/internal/base/console"
	"toolkit/internal/base/shell"
	"toolkit/spec"
)

func (a *app) uninstallCommand() *cobra.Command {
	var purges bool
	command := &cobra.Command{
		Use:               "uninstall NAME",
		Short:             "Remove an installed toolkit, and keep its data",
		Args:              oneArgument("name the toolkit; see them with: toolkit list --installed"),
		ValidArgsFunction: completeInstalled,
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			return a.uninstall(strings.TrimSuffix(args[0], "/"), purges)
		}),
	}
	command.Flags().BoolVar(&purges, "purge", false, "delete what its tools have written too")
	return command
}

func completeInstalled(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	all, _ := installed.List()
	for _, toolkit := range all {
		names = append(names, console.Escape(toolkit.Name))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) uninstall(name string, purges bool) error {
	removed, err := installed.Remove(context.Background(), name, purges)
	if err != nil {
		return err
	}
	var hosts []installed.Host
	if removed.Toolkit != nil {
		a.out.Styled(console.Green, "Uninstalled %s\n", strings.TrimSpace(removed.Name+" "+removed.Version))
		hosts = removed.Hosts
	}
	for _, folder := range removed.Data {
		if purges {
			a.out.Printf("Deleted its data in %s\n", folder)
		} else {
			a.out.Printf("Its data is kept in %s\n"+
				"Installing it again finds that. To delete it: toolkit uninstall --purge %s\n", folder, shell.Quote(name))
		}
	}
	// A host may delete a toolkit's saved keys when its files go, so that is left to the user.
	for _, host := range hosts {
		a.out.Printf("It is still registered in %s. "+
			"To remove it there, take it out of any tools.json or config.yaml, and delete:\n", host.Checkout)
		a.printHostFiles("", slices.Sorted(maps.Keys(host.Files)))
	}
	return nil
}

func (a *app) listInstalled() error {
	all, err := installed.List()
	if err != nil {
		return err
	}
	if a.wantsJSON() {
		documents := []any{}
		for _, toolkit := range all {
			documents = append(documents, installedDocument(toolkit))
		}
		return a.out.JSON(spec.Object{{Key: "toolkits", Value: documents}})
	}
	if len(all) == 0 {
		a.note("no toolkit is installed; find one with: toolkit search")
	}
	for _, toolkit := range all {
		a.out.Styled(console.Bold, "%s", strings.TrimSpace(toolkit.Name+" "+toolkit.Version))
		a.out.Styled(console.Dim, "  %s\n", origin(toolkit.Toolkit))
		for _, tool := range toolkit.Tools {
			a.out.Printf("  %s/%s", toolkit.Name, tool.Name)
			a.out.Styled(console.Dim, "  %s:%s\n", tool.File, tool.Class)
		}
		for _, host := range toolkit.Hosts {
			a.out.Printf("  registered in %s\n", host.Checkout)
		}
	}
	return nil
}

func origin(t *installed.Toolkit) string {
	place := t.Source
	if t.Path != "." {
		place += ", folder " + t.Path + ","
	}
	if t.Ref == t.Commit {
		return fmt.Sprintf("%s at %.8s", place, t.Commit)
	}
	return fmt.Sprintf("%s at %s (%.8s)", place, t.Ref, t.Commit)
}

func installedDocument(t installed.Found) spec.Object {
	hosts := []string{}
	for _, host := range t.Hosts {
		hosts = append(hosts, host.Checkout)
	}
	return spec.Object{
		{Key: "name", Value: t.Name}, {Key: "version", Value: t.Version}, {Key: "source", Value: t.Source},
		{Key: "path", Value: t.Path},
		{Key: "ref", Value: t.Ref}, {Key: "commit", Value: t.Commit}, {Key: "root", Value: filepath.ToSlash(t.Root)},
		{Key: "tools", Value: t.Tools}, {Key: "hosts", Value: hosts},
	}
}
