package cmd

import (
	"fmt"

	"github.com/spf13/pflag"

	"toolkit/internal/app/apitools"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/ui/diffreport"
)

// diffAPI compares the working tree's tools with an API's document.
func (a *app) diffAPI(flags *pflag.FlagSet, args []string, document string, failOn []string) error {
	if len(args) > 0 || flags.Changed("mcp") || flags.Changed("load") || flags.Changed("include") ||
		flags.Changed("exclude") {
		return fault.New(fault.Usage, "--openapi compares a document with all of the working tree's tools for it\n"+
			"Leave out revisions, lists, --mcp, --load, --include and --exclude.")
	}
	w, err := workspace.OpenCurrent()
	if err != nil {
		return err
	}
	api, err := a.openAPI(document)
	if err != nil {
		return err
	}
	drift, err := api.Compare(w.Tree)
	if err != nil {
		return withGaps(w, err)
	}
	drift.AddDoubt(w.PartialNotice())
	if err := a.printDrift(drift, api.Title); err != nil {
		return err
	}
	return a.judgeDifference(drift.Report, failOn)
}

func (a *app) printDrift(drift *apitools.Drift, title string) error {
	if a.wantsJSON() {
		return a.out.JSON(drift)
	}
	summary := fmt.Sprintf("Compared %s with the document of %s", words.Count(drift.Compared, "request"), title)
	others := ""
	if len(drift.WithoutTools) > 0 {
		others = fmt.Sprintf("No tool calls %s: %s", words.Count(len(drift.WithoutTools), "operation"),
			someOf(drift.WithoutTools))
	}
	if a.format == "markdown" {
		a.out.Printf("%s", diffreport.DriftMarkdown(drift.Report, summary+". "+others))
		return nil
	}
	a.out.Styled(console.Bold, "%s\n", summary)
	a.printChanges(drift.Report, true)
	if others != "" {
		a.out.Printf("%s\n", words.OneLine(others))
	}
	return nil
}
