// Package cmd is the command line: each command parses its flags, calls one package and prints.
package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/console"
	"toolkit/internal/base/earlyterm"
	"toolkit/internal/base/fault"
)

// app is what all commands share.
type app struct {
	// stdin, stdout and stderr are for what needs the files themselves: input, full screens and serve.
	stdin, stdout, stderr *os.File
	// out and err are stdout and stderr, for printing.
	out, err  *console.Stream
	directory string
	format    string
	remote    remoteOptions
	load      loadOptions
	// entered is the folder of -C, as it was typed, once that has been applied. startedIn is then the folder before it.
	entered, startedIn string
	// toolNames are the name of the tool that is run, and the word that the user typed for it.
	toolNames [2]string
	// notedSandbox is set once the user knows that the manifest's sandbox cannot be held.
	notedSandbox bool
	// working is set once cobra has accepted the command line. Any error before that is a usage error.
	working bool
}

// isOwnProgram is false in a test, whose binary cannot be started again as a resident worker.
var isOwnProgram bool

// Main runs the command in os.Args and returns its exit code.
func Main() int {
	earlyterm.Restore()
	isOwnProgram = true
	return execute(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// execute runs one command line, without the program's name, and returns its exit code.
// The streams are files because commands ask whether they are terminals.
func execute(args []string, stdin, stdout, stderr *os.File) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, out: console.New(stdout), err: console.New(stderr)}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	command, err := root.ExecuteC()
	if a.remote.client != nil {
		a.remote.client.Close()
	}
	if err != nil && !a.working {
		// Parsing stops at the first mistake, which may come before --format.
		a.noticeFormat(args)
		err = fault.New(fault.Usage, "%s\nSee: %s --help", strings.TrimSpace(err.Error()), command.CommandPath())
	}
	return a.exitCode(cmp.Or(err, a.load.failure))
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "toolkit",
		Short: "Scaffold, lint, run, test and publish Python tools for AI agents",
		Example: `  toolkit new my-tools && cd my-tools
  toolkit lint
  toolkit run weather --city London
  toolkit test
  toolkit publish`,
		Version:       buildinfo.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("toolkit {{.Version}}\n")
	root.SetOut(a.out)
	root.SetErr(a.err)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	root.PersistentFlags().StringVarP(&a.directory, "directory", "C", "", "work as if started in `DIR`")
	_ = root.MarkPersistentFlagDirname("directory")
	root.AddCommand(a.newCommand(), a.addCommand(), a.initCommand(), a.listCommand(), a.showCommand(), a.lintCommand(),
		a.rulesCommand(), a.runCommand(), a.testCommand(), a.tuiCommand(), a.evalCommand(),
		a.exportCommand(), a.diffCommand(), a.publishCommand(), a.installCommand(), a.updateCommand(), a.uninstallCommand(),
		a.searchCommand(), a.serveCommand(), a.doctorCommand(), a.workersCommand(), a.schemaCommand())
	return root
}

// work wraps the body of a command, applying the shared flags first.
func (a *app) work(body func(command *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a.working = true
		if err := a.applySharedFlags(command.Annotations["formats"]); err != nil {
			return err
		}
		return body(command, args)
	}
}

// applySharedFlags checks --format against the command's formats, given as "text|json", and applies -C once.
func (a *app) applySharedFlags(formats string) error {
	if formats != "" && a.format != "" && !slices.Contains(strings.Split(formats, "|"), a.format) {
		return fault.New(fault.Usage, "--format takes %s, not %q", strings.ReplaceAll(formats, "|", " or "), a.format)
	}
	directory := a.directory
	a.directory = ""
	if directory != "" {
		a.startedIn = absolute(".")
		if err := os.Chdir(directory); err != nil {
			return fault.New(fault.Usage, "cannot use -C: %v", err)
		}
		a.entered = directory
	}
	return nil
}

func (a *app) addFormatFlag(command *cobra.Command, more ...string) {
	formats := append([]string{"text", "json"}, more...)
	command.Annotations = map[string]string{"formats": strings.Join(formats, "|")}
	command.Flags().StringVar(&a.format, "format", "text", "print as `"+command.Annotations["formats"]+"`")
	completeFlag(command, "format", formats)
}

func completeFlag(command *cobra.Command, flag string, choices []string) {
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// noticeFormat looks for --format json in words that could not be parsed.
func (a *app) noticeFormat(words []string) {
	i := slices.Index(words, "--format")
	if slices.Contains(words, "--format=json") || i >= 0 && i+1 < len(words) && words[i+1] == "json" {
		a.format = "json"
	}
}

func (a *app) wantsJSON() bool { return a.format == "json" }

func (a *app) stdinIsTerminal() bool { return term.IsTerminal(int(a.stdin.Fd())) }

func (a *app) canAsk() bool { return a.stdinIsTerminal() && a.err.IsTerminal() }

func (a *app) note(format string, args ...any) {
	a.err.Styled(console.Cyan, "note: ")
	a.err.Printf("%s\n", a.pasteable(fmt.Sprintf(format, args...)))
}

func (a *app) warn(format string, args ...any) {
	a.err.Batch(func(line *console.Stream) {
		line.Styled(console.Yellow, "warning: ")
		line.Printf("%s\n", a.pasteable(fmt.Sprintf(format, args...)))
	})
}

// noteOnce gives a function that prints each distinct note once.
func (a *app) noteOnce() func(string) {
	said := map[string]bool{}
	return func(note string) {
		if !said[note] {
			said[note] = true
			a.note("%s", note)
		}
	}
}

func (a *app) noteAll(notes []string) {
	for _, note := range notes {
		a.note("%s", note)
	}
}

func atMostOneArgument(command *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("%s takes one argument, not %d; put quotes around one that has spaces", command.Name(), len(args))
	}
	return nil
}

func oneArgument(advice string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New(advice)
		}
		return atMostOneArgument(command, args)
	}
}
