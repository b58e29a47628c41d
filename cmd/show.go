package cmd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/provider"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/tool/present"
	"toolkit/spec"
)

func (a *app) showCommand() *cobra.Command {
	var format string
	formats := provider.FormatNames()
	command := &cobra.Command{
		Use:   "show TOOL",
		Short: "Print what a model is sent for a tool, without running any code",
		Long: `Print what a model is sent for a tool: the name, description and schema as its framework
rewrites them, their size in tokens, and what was dropped from what the author wrote.` + loadHelp + remoteHelp,
		Example: `  toolkit show weather
  toolkit show weather --as anthropic`,
		Args: atMostOneArgument,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return a.completeTools(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: a.work(func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fault.New(fault.Usage,
					"name the tool to show, as in: toolkit show weather\nSee the tools with: toolkit list")
			}
			if format != "" && !slices.Contains(formats, format) {
				return fault.New(fault.Usage, "--as takes %s, not %q", strings.Join(formats, ", "), format)
			}
			return a.show(command.Flags(), args[0], format)
		}),
	}
	command.Flags().StringVar(&format, "as", "",
		"print the definition in the format of a `PROVIDER`: "+strings.Join(formats, ", "))
	completeFlag(command, "as", formats)
	a.addRemoteFlags(command.Flags())
	a.addLoadFlags(command.Flags())
	a.addFormatFlag(command)
	return command
}

type shownTool struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	InputSchema any      `json:"input_schema"`
	Tokens      int      `json:"tokens"`
	Framework   string   `json:"framework"`
	Assumes     string   `json:"assumes,omitempty"`
	Prompt      string   `json:"prompt,omitempty"`
	Effect      string   `json:"effect,omitempty"`
	Dropped     []string `json:"dropped"`
	Unresolved  []string `json:"unresolved"`
}

func (a *app) show(flags *pflag.FlagSet, name, format string) error {
	w, found, err := a.findAnyTool(flags, name)
	if w != nil && a.load.wanted {
		found, err = a.loadTool(w, name, found)
	}
	if err != nil {
		return withGaps(w, err)
	}
	if len(w.Gaps()) > 0 {
		defer a.noteGaps(w)
	}
	a.noteNamesakes(w, name, found)
	tool := w.Code.SourceOf(found)
	sent := tool.Send()
	if sent.Unresolved {
		tool.MarkUnresolved("input_schema")
	}
	unresolved := slices.DeleteFunc(append([]string{}, tool.Unresolved...),
		func(field string) bool { return field == "config" })
	a.noteRemarks(tool)
	if len(unresolved) > 0 {
		a.note("only running the code would settle its %s; what is not known is left out, and --load asks for it",
			strings.Join(unresolved, " and "))
	}
	if f := catalog.Of(found); tool.Imported && !f.ListsTools {
		a.note("this is the schema that the loaded tool has; %s may rewrite it for a provider's strict mode", f.Title)
	}
	if tool.Condition != "" {
		a.note("it is offered only if %s", tool.Condition)
	}
	if len(tool.Overridable) > 0 {
		a.note("constructor arguments can change its %s", strings.Join(tool.Overridable, " and "))
	}
	own := catalog.Find(w.FrameworkOf(found))
	if caveat := own.Older.Caveat(w.Code.Source, tool); caveat != "" {
		a.note("%s", caveat)
	}
	title := own.Title
	if format != "" {
		if sent.Prompt != "" {
			a.note("%s lists tools in its prompt; this is the tool as its author declared it, under a name "+
				"that providers accept", title)
		}
		sent.Annotations = tool.WithEffect(sent.Annotations)
		return a.out.JSON(present.As(format, present.Callable(found, sent)))
	}
	shown := shownTool{
		Name: sent.Name, Description: sent.Description, Framework: w.FrameworkOf(found), Prompt: sent.Prompt,
		Dropped: present.Dropped(found, sent), Unresolved: unresolved, Assumes: sent.Version, Effect: found.Effect,
	}
	if shown.Tokens, err = present.Tokens(sent); err != nil {
		return err
	}
	if sent.Schema != nil {
		shown.InputSchema = sent.Schema
	}
	if a.wantsJSON() {
		return a.out.JSON(shown)
	}
	return a.printShown(shown, title, w.Show(tool.File), found)
}

// loadTool finds a tool again after --load. If reading did not find it, any tool that was read may turn out to be it.
func (a *app) loadTool(w *workspace.Workspace, name string, read *spec.Tool) (*spec.Tool, error) {
	tools := w.CoveredTools()
	if read != nil {
		tools = []*spec.Tool{read}
	}
	if err := a.loadTools(tools, w); err != nil {
		return nil, err
	}
	return w.Find(name)
}

func (a *app) printShown(shown shownTool, title, file string, tool *spec.Tool) error {
	a.out.Styled(console.Bold, "%s", shown.Name)
	a.out.Styled(console.Dim, "  %s, %s, %s:%d\n", title, words.Count(shown.Tokens, "token"), file, tool.Line)
	if shown.Assumes != "" {
		a.out.Styled(console.Dim, "As sent by %s.\n", shown.Assumes)
	}
	if shown.Effect != "" {
		a.out.Printf("Effect: %s\n", shown.Effect)
	}
	section := func(heading, text string) {
		a.out.Styled(console.Cyan, "\n%s:\n", heading)
		for line := range strings.Lines(text) {
			a.out.Printf("%s\n", strings.TrimRight("  "+line, " \n"))
		}
	}
	if shown.Prompt != "" {
		section("Line in the prompt", shown.Prompt)
	} else {
		var schema strings.Builder
		if err := console.New(&schema).JSON(shown.InputSchema); err != nil {
			return err
		}
		section("Description", cmp.Or(strings.Trim(shown.Description, "\n"), "(none)"))
		section("Schema", schema.String())
	}
	if len(shown.Dropped) > 0 {
		section("Dropped or changed by "+title, strings.Join(shown.Dropped, "\n"))
	}
	return nil
}

// noteNamesakes says which tool was picked, if several have the name. picked may be nil.
func (a *app) noteNamesakes(w *workspace.Workspace, name string, picked *spec.Tool) {
	if count := len(w.Namesakes(name)); count > 1 && picked != nil {
		a.note("%d tools are called %s, and this is %s:%s; give another as FILE.py:SYMBOL", count, name,
			w.Show(picked.File), picked.Symbol)
	}
}

func (a *app) noteRemarks(tool framework.Tool) {
	for _, remark := range tool.Remarks {
		a.note("%s", remark.Message)
	}
}
