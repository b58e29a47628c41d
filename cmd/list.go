package cmd

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"toolkit/internal/app/contract"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/internal/framework/catalog"
	"toolkit/spec"
)

func (a *app) listCommand() *cobra.Command {
	var wantsInstalled bool
	command := &cobra.Command{
		Use:   "list [PATH | NAME/]",
		Short: "List the tools, without running any code",
		Long:  "List the tools, without running any code. NAME/ is an installed toolkit." + loadHelp + remoteHelp,
		Args:  atMostOneArgument,
		RunE: a.work(func(command *cobra.Command, args []string) error {
			remote, err := isRemote(command.Flags())
			var w *workspace.Workspace
			switch {
			case err != nil:
				return err
			case wantsInstalled && (len(args) > 0 || a.load.wanted):
				return fault.New(fault.Usage, "--installed lists every installed toolkit, and takes no path or --load")
			case wantsInstalled:
				return a.listInstalled()
			case remote:
				a.remote.mayBeEmpty = true
				w, err = a.openRemote(command.Flags(), args...)
			case len(args) == 0 || args[0] == ".":
				w, err = workspace.OpenCurrent()
			default:
				w, err = workspace.Open(args[0])
			}
			if err == nil {
				err = a.loadIfAsked(w)
			}
			if err != nil {
				return err
			}
			return a.list(w)
		}),
	}
	command.Flags().BoolVar(&wantsInstalled, "installed", false, "list the installed toolkits instead")
	a.addRemoteFlags(command.Flags())
	a.addLoadFlags(command.Flags())
	a.addFormatFlag(command)
	return command
}

func (a *app) list(w *workspace.Workspace) error {
	tools := w.CoveredTools()
	if len(tools) == 0 && w.Remote == nil {
		return w.NoToolsError()
	}
	for _, problem := range w.Problems() {
		a.note("not read: %s", problem)
	}
	a.noteOmissions(w, tools)
	// It comes last, where a long list cannot hide it.
	defer a.noteGaps(w)
	if a.wantsJSON() {
		return a.out.JSON(listDocument(w, tools))
	}
	for _, tool := range tools {
		a.printTool(w, tool)
	}
	return nil
}

// noteOmissions names the tools that are left out. Of the remarks on the listed tools, it prints one for each rule.
func (a *app) noteOmissions(w *workspace.Workspace, tools []*spec.Tool) {
	a.noteTurnedOff(w, "not listed")
	a.noteAll(w.Remarks())
	a.noteAll(w.DoubtfulFunctions())
	said := map[string]bool{"": true}
	for _, tool := range w.Code.Tools {
		for _, remark := range tool.Remarks {
			if !said[remark.Rule] && slices.Contains(tools, tool.Tool) {
				said[remark.Rule] = true
				a.note("%s", remark.Message)
			}
		}
	}
}

// noteTurnedOff names the first few tools that are turned off, after words that say what that means.
func (a *app) noteTurnedOff(w *workspace.Workspace, effect string) {
	const most = 10
	lines := w.TurnedOff()
	for _, line := range lines[:min(len(lines), most)] {
		a.note("%s: %s", effect, line)
	}
	if len(lines) > most {
		a.note("%s: %d more", effect, len(lines)-most)
	}
}

func (a *app) printTool(w *workspace.Workspace, tool *spec.Tool) {
	var flags []string
	for _, param := range tool.Params {
		if param.Required {
			flags = append(flags, schematext.Flag(param))
		} else {
			flags = append(flags, "["+schematext.Flag(param)+"]")
		}
	}
	a.out.Styled(console.Bold, "%s", tool.Name)
	place := fmt.Sprintf("%s:%d", w.Show(tool.File), tool.Line)
	if f := catalog.Of(tool); f.Hosted {
		place += "  " + f.Title
	}
	a.out.Styled(console.Dim, "  %s\n", place)
	for _, line := range [][2]string{
		{"", a.summary(tool.Description, 2)}, {"", strings.Join(flags, " ")},
		{"effect: ", tool.Effect}, {"only if: ", w.Code.SourceOf(tool).Condition},
		{"config: ", strings.Join(tool.Config, ", ")}, {"unresolved: ", strings.Join(tool.Unresolved, ", ")},
	} {
		if line[1] != "" {
			fmt.Fprintf(a.out, "  %s%s\n", line[0], line[1])
		}
	}
}

// summary is a description's first paragraph on one line. On a terminal, it is cut to leave room for taken columns.
func (a *app) summary(description string, taken int) string {
	opening, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	summary := words.OneLine(opening)
	if width := a.out.Width(); width > 20 {
		return ansi.Truncate(console.Escape(summary), max(width-taken, 18), "…")
	}
	return summary
}

type listedTool struct {
	Name        string      `json:"name"`
	ModelName   string      `json:"model_name"`
	Framework   string      `json:"framework"`
	File        string      `json:"file"`
	Line        int         `json:"line"`
	Symbol      string      `json:"symbol"`
	Description string      `json:"description"`
	InputSchema spec.Object `json:"input_schema"`
	Config      []string    `json:"config"`
	Unresolved  []string    `json:"unresolved"`
	Overridable []string    `json:"overridable"`
	Condition   string      `json:"condition,omitempty"`
	Effect      string      `json:"effect,omitempty"`
	// The rest is for diff, which knows a list from an older toolkit by its lack of OutputSchema.
	EffectUnread bool        `json:"effect_unresolved,omitempty"`
	Annotations  spec.Object `json:"annotations,omitempty"`
	OutputSchema spec.Object `json:"output_schema"`
}

func listDocument(w *workspace.Workspace, tools []*spec.Tool) any {
	listed := []listedTool{}
	for _, t := range tools {
		read := w.Code.SourceOf(t)
		listed = append(listed, listedTool{
			t.Name, t.ModelName, w.FrameworkOf(t), w.Show(t.File), t.Line, t.Symbol, t.Description, t.InputSchema,
			append([]string{}, t.Config...), append([]string{}, t.Unresolved...), append([]string{}, read.Overridable...),
			read.Condition, t.Effect,
			read.EffectUnread && !read.EffectFromManifest, read.Annotations(), read.Result().Schema,
		})
	}
	document := spec.Object{
		{Key: "name", Value: cmp.Or(w.Name, filepath.Base(w.Root))}, {Key: "version", Value: w.Version},
		{Key: "tools", Value: listed},
	}
	if gaps := w.GapDocuments(); gaps != nil {
		document = document.With("gaps", gaps)
	}
	var unreadable []workspace.ShownGap
	for _, p := range w.Code.Problems() {
		if w.Covers(p.File) {
			unreadable = append(unreadable, workspace.ShownGap{File: w.Show(p.File), Line: p.Line, Reason: p.Message})
		}
	}
	if unreadable != nil {
		document = document.With("unreadable", unreadable)
	}
	config := []any{}
	for _, key := range w.Config {
		required := contract.IsRequired(w.Toolkit, key)
		config = append(config, spec.Object{{Key: "name", Value: key.Name}, {Key: "required", Value: required}})
	}
	return document.With("config", config)
}
