package cmd

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/spf13/cobra"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
	"toolkit/internal/exec"
	"toolkit/internal/exec/resident"
	"toolkit/internal/tool/toolargs"
	"toolkit/runner"
	"toolkit/spec"
	"toolkit/validate"
)

type runOptions struct {
	callOptions
	arguments, save string
	watch           bool
	// given is what --args holds.
	given map[string]any
}

func (a *app) runCommand() *cobra.Command {
	var options runOptions
	command := &cobra.Command{
		Use:   "run TOOL [--PARAM VALUE]...",
		Short: "Call a tool, with mocked config and HTTP unless --live",
		Long: `Call a tool, with mocked config and HTTP unless --live.
The tool's code runs as you. --sandbox also keeps it from your files and this machine's services.

"toolkit run TOOL --help" shows a tool's own flags. In scripts, put the flags below before
the tool's name, where a parameter of the same name cannot hide them.` + remoteHelp,
		Example: `  toolkit run weather --city London
  toolkit run --format json weather --args '{"city": "London"}'
  toolkit run --record --save "Paris today" weather --city Paris
  toolkit run geo.py:find_city --name Paris
  toolkit run --mcp "python server.py" weather --city London`,
		// Which flags exist depends on the tool.
		DisableFlagParsing: true,
		ValidArgsFunction:  a.completeRun,
		RunE: func(command *cobra.Command, args []string) error {
			a.working = true
			return a.run(command, args, &options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.arguments, "args", "",
		"the arguments as a `JSON` object, @FILE, or - for standard input; a framework gets them unchecked")
	flags.StringVar(&options.save, "save", "", "also save the call as a test case of this `NAME`")
	flags.BoolVar(&options.watch, "watch", false, "call it again whenever its source, settings or mocks are saved")
	options.addFlags(flags)
	a.addRemoteFlags(flags)
	a.remote.answers.addFlags(flags)
	a.addFormatFlag(command)
	return command
}

func (a *app) run(command *cobra.Command, args []string, options *runOptions) error {
	a.remote.ask = a.answerQuestion
	line, err := a.readRunLine(command, args, a.loadingFinder(a.findAnyTool, args, &options.callOptions))
	if line.help {
		return a.runHelp(command, line)
	}
	if err != nil {
		a.noteAll(line.Notes)
		return err
	}
	if options.given, err = a.readArguments(options.arguments); err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	if line.workspace.Remote != nil {
		return a.runRemote(ctx, command, line, options)
	}
	if options.watch {
		return a.watchRun(ctx, command, line, options, a.loadingFinder(findLocalTool, args, &options.callOptions))
	}
	var session runner.Session
	if isOwnProgram && resident.WhyOff() == "" {
		session.UseResident()
	}
	return a.runOnce(ctx, &session, command, line, options)
}

func (a *app) runOnce(
	ctx context.Context, session *runner.Session, command *cobra.Command, line runLine, options *runOptions,
) error {
	if !line.asksWorker {
		a.noteAll(line.Notes)
	}
	arguments, err := line.Over(options.given)
	if err != nil && !line.asksWorker {
		return err
	}
	options.Unchecked, options.Arguments = options.arguments != "", nil
	if line.asksWorker {
		options.Arguments = func(tool *spec.Tool) (map[string]any, error) {
			parsed, err := toolargs.Parse(tool, flagsAfterTool(command), line.after)
			a.noteAll(parsed.Notes)
			if err != nil {
				return nil, line.explainLostParams(tool, err)
			}
			return parsed.Over(options.given)
		}
	}
	a.noteRemarks(line.workspace.Code.SourceOf(line.tool))
	if inner := line.workspace.InnerProject(line.tool.File); inner != "" {
		a.note("%s has mocks of its own, which count only with -C %[1]s",
			shell.Quote(line.workspace.Show(inner)))
	}
	if err := a.completeOptions(line.workspace, &options.callOptions); err != nil {
		return err
	}
	draft := testsuite.Draft{
		Options: options.Options, Name: options.save, Toolkit: line.workspace.Toolkit, Tool: line.tool,
		Named: workspace.IsPythonFile(line.name), Show: line.workspace.Show,
	}
	saves := ownFlags(command).Changed("save")
	if saves && line.workspace.Installed != nil {
		return notInInstalled("--save")
	} else if saves {
		if _, err := draft.File(); err != nil {
			return line.workspace.RelativeError(err)
		}
	}

	// Lint works while Python starts, and its note still comes before what the tool prints.
	noteLint := sync.OnceFunc(func() { a.noteLintErrors(line) })
	go noteLint()
	options.Logs = writerAfter{noteLint, a.err}
	own := options.Options
	own.Record = own.Record && !saves // A case gets a recording of its own, and mocks/ gets none.
	session.Use(line.workspace.Toolkit, own)
	result, err := session.Call(ctx,
		exec.Request{Tool: line.tool, Arguments: arguments, Model: a.modelForRun(options.Options), Capture: saves})
	noteLint()
	if err != nil {
		return line.workspace.RelativeError(err)
	}
	var unsaved error
	if saves {
		unsaved = saveCase(ctx, draft, result)
	}
	return a.printSavedResult(result, options.Live, unsaved)
}

func (a *app) noteLintErrors(line runLine) {
	report, err := validate.Lint(line.workspace.Tree, validate.Options{})
	if err == nil && report.Count(validate.Error) > 0 {
		a.note("the toolkit has %s; see: toolkit lint%s", words.Count(report.Count(validate.Error), "lint error"),
			line.lintTarget())
	}
}

// writerAfter calls first before each write.
type writerAfter struct {
	first func()
	out   io.Writer
}

func (w writerAfter) Write(text []byte) (int, error) {
	w.first()
	return w.out.Write(text)
}

// printSavedResult is printResult for a call whose case could not be saved, unless unsaved is nil.
func (a *app) printSavedResult(result *exec.Result, live bool, unsaved error) error {
	err := a.printResult(result, live)
	if unsaved != nil {
		a.printError("the case was not saved: " + unsaved.Error())
		return reported{exitCodes[fault.Environment]}
	}
	return err
}

// saveCase tells of what it did in the result's notes.
func saveCase(ctx context.Context, draft testsuite.Draft, result *exec.Result) error {
	if !exec.WasAnswered(result) {
		result.Notes = append(result.Notes, "no case was saved, since the tool gave no answer")
		return nil
	}
	notes, err := draft.Save(ctx, result)
	if err == nil {
		result.Notes = append(result.Notes, notes...)
	}
	return err
}

// readArguments reads the value of --args.
func (a *app) readArguments(source string) (map[string]any, error) {
	var err error
	text := source
	switch {
	case source == "":
		return map[string]any{}, nil
	case source == "-":
		text, err = textfile.ReadFrom(a.stdin, "standard input")
	case source[0] == '@':
		text, err = textfile.ReadPath(source[1:], source[1:])
	}
	var value any
	if err == nil {
		value, err = toolargs.DecodeJSON(text)
	}
	arguments, isObject := value.(map[string]any)
	if err == nil && !isObject {
		err = errors.New("it is JSON, but not an object")
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot read --args: %v\n"+
			"Give a JSON object, as in --args '{\"city\": \"London\"}', or @FILE, or - for standard input.", err)
	}
	return arguments, nil
}
