package cmd

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/app/workspace"
	"toolkit/internal/data/schematext"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mcpclient"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

func (a *app) runRemote(ctx context.Context, command *cobra.Command, line runLine, options *runOptions) error {
	a.noteAll(line.Notes)
	arguments, err := line.Over(options.given)
	if err != nil {
		return err
	}
	client := line.workspace.Remote
	if client.Timeout, err = parseTimeout(options.timeout); err != nil {
		return err
	}
	if err := cmp.Or(a.remote.settle(ownFlags(command)), a.remote.answers.prepare()); err != nil {
		return err
	}
	if options.arguments == "" {
		if err := toolargs.CheckFlags(line.tool, arguments); err != nil {
			return err
		}
	}
	w, saves := line.workspace, ownFlags(command).Changed("save")
	draft := testsuite.Draft{Name: options.save, Toolkit: w.Toolkit, Tool: line.tool, Show: w.Show}
	draft.Root, draft.Live = w.Root, true
	if saves {
		if _, err := draft.File(); err != nil {
			return w.RelativeError(err)
		}
	}
	result, err := client.Call(ctx, exec.Request{Tool: line.tool, Arguments: arguments, Logs: a.err})
	if err != nil {
		return err
	}
	result.Notes = append(result.Notes, a.remote.answers.allNotes()...)
	var unsaved error
	if saves {
		asCase := *result
		testsuite.FailIfErrorText(&asCase, w.Manifest)
		exec.ConcealRemote(&asCase, line.tool, cmp.Or(w.Manifest, &spec.Manifest{}).Redact)
		unsaved = saveCase(ctx, draft, &asCase)
		result.Notes = asCase.Notes
	}
	return a.printSavedResult(result, true, unsaved)
}

// settle has the server started again if the flags after the tool's name were not what they seemed.
func (r *remoteOptions) settle(flags *pflag.FlagSet) error {
	if len(r.laterSet) == 0 && !flags.Changed("set") {
		return nil
	}
	target, err := r.target(flags, nil)
	if err == nil && !reflect.DeepEqual(target, r.client.Target) {
		r.client.Close()
		r.client.Target = target
	}
	return err
}

// assignmentsIn finds each --set KEY=VALUE, and leaves the words to be read once the tool is known.
func assignmentsIn(words []string) map[string]string {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	assignments := flags.StringArray("set", nil, "")
	_, _ = takeFlags(flags, words, len(words), func(flag string) bool { return flag == "--set" })
	set := map[string]string{}
	for _, assignment := range *assignments {
		one, _ := parseAssignments([]string{assignment})
		maps.Copy(set, one)
	}
	return set
}

// flagsAfterTool are those of ours that may follow a tool's name. The ones that find a server have been taken by then,
// so --server and --include can still be short for a tool's own.
func flagsAfterTool(command *cobra.Command) *pflag.FlagSet {
	after := pflag.NewFlagSet("", pflag.ContinueOnError)
	ownFlags(command).VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(remoteFlags, flag.Name) {
			after.AddFlag(flag)
		}
	})
	return after
}

// takeFrom finds the flags that say where a tool is among the words after its name, and returns the other words.
// That is only for a line that has its --mcp there, and when no tool of the toolkit would take that for its own.
func (r *remoteOptions) takeFrom(flags *pflag.FlagSet, name string, words []string) (rest []string, err error) {
	end := slices.Index(append(slices.Clip(words), "--"), "--")
	if flags.Changed("mcp") {
		r.laterSet = assignmentsIn(words[:end])
		return takeFlags(flags, words, end, func(flag string) bool {
			return flag == "--server" && !flags.Changed("server") && mcpclient.IsConfig(flags.Lookup("mcp").Value.String())
		})
	} else if !slices.ContainsFunc(words[:end],
		func(word string) bool { return word == "--mcp" || strings.HasPrefix(word, "--mcp=") }) {
		return words, nil
	}
	if _, tool, _ := workspace.FindTool(name); tool != nil && slices.ContainsFunc(tool.Params,
		func(param spec.Param) bool {
			return strings.HasPrefix(schematext.FlagName(param)+"-", "--mcp-")
		}) {
		return words, nil
	}
	return takeFlags(flags, words, end, func(flag string) bool {
		return slices.Contains([]string{"--mcp", "--server", "--header", "--set", "--timeout"}, flag)
	})
}

// takeFlags parses the wanted ones, each of which has a value, among the words before an end.
func takeFlags(
	flags *pflag.FlagSet, words []string, end int, wanted func(flag string) bool,
) (rest []string, err error) {
	var taken []string
	for i := 0; i < len(words); i++ {
		switch flag, _, inline := strings.Cut(words[i], "="); {
		case i >= end || !wanted(flag):
			rest = append(rest, words[i])
		case inline || i+1 == len(words):
			taken = append(taken, words[i])
		default:
			taken = append(taken, words[i], words[i+1])
			i++
		}
	}
	return rest, parseOwn(flags, taken)
}
