package cmd

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/internal/app/installed"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
)

func (a *app) searchCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use:   "search [WORD]...",
		Short: "List the toolkits and tools of a market",
		Long: "List the toolkits and tools of a market, which is any Git repository with a toolkit in each folder.\n" +
			"None of its code runs.",
		Example: `  toolkit search news
  toolkit search --market ../our-tools`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			return a.search(cmp.Or(address, os.Getenv("TOOLKIT_MARKET"), installed.DefaultMarket), strings.Join(args, " "))
		}),
	}
	command.Flags().StringVar(&address, "market", "",
		"a Git `SOURCE` (default: TOOLKIT_MARKET, else "+installed.DefaultMarket+")")
	a.addFormatFlag(command)
	return command
}

func (a *app) search(address, wanted string) error {
	ctx, stop := interruptible()
	defer stop()
	a.err.Status("reading the market")
	listing, err := installed.ReadMarket(ctx, address)
	a.err.Status("")
	if err != nil {
		return err
	}
	for _, problem := range listing.Unreadable {
		a.note("not read: %s", problem)
	}
	offered := len(listing.Toolkits)
	if offered == 0 {
		return fault.New(fault.Usage, "no folder of %s has tools\nA market has a toolkit in each folder.", listing.Market)
	}
	listing.Filter(wanted)
	if len(listing.Toolkits) == 0 {
		a.note("nothing matches %q among the market's %s", wanted, words.Count(offered, "toolkit"))
	}
	if a.wantsJSON() {
		return a.out.JSON(listing)
	}
	for i, toolkit := range listing.Toolkits {
		if i > 0 {
			a.out.Printf("\n")
		}
		a.out.Styled(console.Bold, "%s", strings.TrimSpace(toolkit.Name+" "+toolkit.Version))
		a.out.Printf("%s\n", strings.TrimRight("  "+a.summary(toolkit.Description, 30), " "))
		for _, tool := range toolkit.Tools {
			a.out.Printf("  %s", tool.Name)
			a.out.Styled(console.Dim, "  %s\n", a.summary(tool.Description, len(tool.Name)+4))
		}
		a.out.Styled(console.Cyan, "  %s\n", toolkit.Install)
	}
	return nil
}
