package cmd

import (
	"errors"
	"io"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"toolkit/internal/fault"
	"toolkit/internal/shell"
	"toolkit/internal/textfile"
	"toolkit/internal/toolflags"
	"toolkit/internal/words"
	"toolkit/runner"
	"toolkit/spec"
	"toolkit/validate"
)

type runOptions struct {
	runner.Options
	arguments, timeout string
	set                []string
}

func (a *app) runCommand() *cobra.Command {
	var options runOptions
	command := &cobra.Command{
		Use:   "run TOOL [--PARAM VALUE]...",
		Short: "Call a tool, with mocked config and HTTP unless --live",
		Long: `Call a tool, with mocked config and HTTP unless --live.
Mock mode guards against accidents. It is not a sandbox: the tool's code runs as you.

"toolkit run TOOL --help" shows a tool's own flags. In scripts, put the flags below before
the tool's name, where a parameter of the same name cannot hide them.`,
		Example: `  toolkit run weather --city London
  toolkit run --format json weather --args '{"city": "London"}'
  toolkit run geo.py:find_city --name Paris`,
		// Which flags exist depends on the tool.
		DisableFlagParsing: true,
		ValidArgsFunction:  a.completeRun,
		RunE: func(command *cobra.Command, args []string) error {
			a.working = true
			return a.run(command, args, &options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.arguments, "args", "", "the arguments as a `JSON` object, @FILE, or - for standard input; a framework gets them unchecked")
	flags.BoolVar(&options.Live, "live", false, "use the real environment, .env and network")
	flags.StringArrayVar(&options.set, "set", nil, "give a config key a value, as `KEY=VALUE`")
	flags.StringVar(&options.EnvFile, "env-file", "", "with --live, read this `FILE` instead of .env")
	flags.StringVar(&options.Python, "python", "", "the `PATH` of the Python to use")
	flags.StringArrayVar(&options.AllowHosts, "allow-host", nil, "let mock mode connect to `HOST:PORT`")
	flags.StringVar(&options.timeout, "timeout", "30s", "stop the call after this `DURATION`")
	a.addFormatFlag(command)
	return command
}

func (a *app) run(command *cobra.Command, args []string, options *runOptions) error {
	line, err := a.readRunLine(command, args)
	if line.help {
		return a.runHelp(command, line)
	}
	if !line.asksWorker {
		a.noteAll(line.Notes)
	}
	if err != nil {
		return err
	}
	given, err := readArguments(options.arguments)
	if err != nil {
		return err
	}
	arguments := merged(given, line.Arguments)
	if options.Unchecked = options.arguments != ""; line.asksWorker {
		options.Arguments = func(tool *spec.Tool) (map[string]any, error) {
			parsed, err := toolflags.Parse(tool, ownFlags(command), line.after)
			a.noteAll(parsed.Notes)
			return merged(given, parsed.Arguments), err
		}
	}
	a.noteRemarks(line.workspace.Code.Behind(line.tool))
	if inner := line.workspace.innerProject(line.tool.File); inner != "" {
		a.note("%s has dependencies or mocks of its own, which count only with -C %[1]s", shell.Quote(line.workspace.show(inner)))
	}
	if err := a.completeOptions(line.workspace, options); err != nil {
		return err
	}
	if report, err := validate.Lint(line.workspace.Tree, validate.Options{}); err == nil && report.Count(validate.Error) > 0 {
		a.note("the toolkit has %s; see: toolkit lint%s", words.Count(report.Count(validate.Error), "lint error"), line.lintTarget())
	}

	ctx, stop := interruptible()
	defer stop()
	result, err := runner.Run(ctx, line.workspace.Toolkit, line.tool, arguments, options.Options)
	if err != nil {
		return line.workspace.placeError(err)
	}
	return a.printResult(result, options.Live)
}

func merged(first, second map[string]any) map[string]any {
	both := maps.Clone(first)
	maps.Copy(both, second)
	return both
}

func (a *app) completeOptions(w *workspace, options *runOptions) error {
	options.Root, options.Logs, options.Set = w.root, a.err, map[string]string{}
	if options.Timeout, _ = time.ParseDuration(options.timeout); options.Timeout <= 0 {
		return fault.New(fault.Usage, "--timeout takes a time with its unit, such as 10s or 2m, not %q", options.timeout)
	}
	var known []string
	for _, key := range w.Config {
		known = append(known, key.Name)
	}
	for _, assignment := range options.set {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok || key == "" {
			// What was typed may be the secret itself, so it is not repeated.
			return fault.New(fault.Usage, "--set takes KEY=VALUE, as in --set API_URL=https://api.test")
		}
		if nearest := words.Nearest(key, known); nearest != "" && nearest != key {
			a.note("no tool is known to read %s; did you mean %s?", key, nearest)
		}
		options.Set[key] = value
	}
	if options.EnvFile != "" && !options.Live {
		a.note("--env-file is read only with --live")
	}
	return nil
}

// readArguments reads the value of --args.
func readArguments(source string) (map[string]any, error) {
	var err error
	data := []byte(source)
	switch {
	case source == "":
		return map[string]any{}, nil
	case source == "-":
		data, err = io.ReadAll(os.Stdin)
	case source[0] == '@':
		data, err = os.ReadFile(source[1:])
	}
	var value any
	if text, decodeErr := textfile.Decode("it", data); err == nil {
		if err = decodeErr; err == nil {
			value, err = toolflags.DecodeJSON(text)
		}
	}
	arguments, isObject := value.(map[string]any)
	if err == nil && !isObject {
		err = errors.New("it is JSON, but not an object")
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot read --args: %v\nGive a JSON object, as in --args '{\"city\": \"London\"}', or @FILE, or - for standard input.", err)
	}
	return arguments, nil
}
