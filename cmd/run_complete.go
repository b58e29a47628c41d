package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/internal/app/installed"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/data/schematext"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

// completeRun offers tools, then their flags and choices. Cobra adds our own flags.
func (a *app) completeRun(
	command *cobra.Command, args []string, typed string,
) ([]cobra.Completion, cobra.ShellCompDirective) {
	previous := ""
	if len(args) > 0 {
		previous = args[len(args)-1]
	}
	// Completion never starts a server.
	line, _ := a.readRunLine(command, args, findLocalTool)
	if ownFlags(command).Changed("mcp") {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var param *toolargs.Field
	var offers []cobra.Completion
	prefix := ""
	if flag, _, inline := strings.Cut(typed, "="); inline && strings.HasPrefix(flag, "--") {
		previous, prefix = flag, flag+"="
	}
	if name, isFlag := strings.CutPrefix(previous, "--"); isFlag && line.tool != nil {
		param, _ = toolargs.FindField(line.tool, name)
	}
	own, takesNext := toolargs.FindOwnFlag(ownFlags(command), previous)
	switch {
	case param != nil && schematext.Type(param.Schema) != "boolean":
		if offers = schematext.Choices(param.Schema); len(offers) == 0 && param.Schema.Text("format") == "path" {
			return nil, cobra.ShellCompDirectiveDefault
		}
	case param != nil && prefix != "":
		offers = []string{"true", "false"}
	case takesNext && own.Name == "format":
		offers = []string{"text", "json"}
	case takesNext:
		return nil, cobra.ShellCompDirectiveDefault
	case line.name == "":
		offers = a.completeTools()
	case line.tool != nil:
		offers = completeFlags(line.tool, typed)
	}
	return slices.DeleteFunc(offers, func(offer string) bool { return !strings.HasPrefix(prefix+offer, typed) }),
		cobra.ShellCompDirectiveNoFileComp
}

// completeFlags offers a tool's parameters and their parts. After a dot it goes on from there, to any depth.
func completeFlags(tool *spec.Tool, typed string) (offers []cobra.Completion) {
	var fields []toolargs.Field
	for _, param := range tool.Params {
		fields = append(fields, toolargs.Fields(tool, param)...)
	}
	if dot := strings.LastIndexByte(typed, '.'); dot > 0 {
		if parent, _ := toolargs.FindField(tool, strings.TrimPrefix(typed[:dot], "--")); parent != nil {
			fields = append(fields, parent.WithParts(tool)...)
		}
	}
	for _, field := range fields {
		offer := described(schematext.FlagName(field.Param), field.Schema.Text("description"))
		if !slices.Contains(offers, offer) {
			offers = append(offers, offer)
		}
	}
	return offers
}

func (a *app) completeTools() (offers []cobra.Completion) {
	if a.applySharedFlags("text|json") != nil {
		return nil
	}
	if w, err := workspace.Open("."); err == nil {
		for _, tool := range w.Tools {
			offers = append(offers, described(tool.Name, tool.Description))
		}
	}
	all, _ := installed.List()
	for _, toolkit := range all {
		for _, tool := range toolkit.Tools {
			offers = append(offers, console.Escape(toolkit.Name+"/"+tool.Name))
		}
	}
	return offers
}

func described(choice, description string) cobra.Completion {
	opening, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	return cobra.CompletionWithDesc(choice, console.Escape(opening))
}
