package cmd

import (
	"cmp"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/internal/app/mcpserve"
	"toolkit/internal/app/watch"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/heap"
	"toolkit/internal/base/words"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

type serveOptions struct {
	callOptions
	filter   toolname.Filter
	endpoint mcpserve.Endpoint
	workers  int
	client   string
	portable bool
	watch    bool
}

const maxWorkers = 256

func (a *app) serveCommand() *cobra.Command {
	var options serveOptions
	command := &cobra.Command{
		Use:   "serve [FILE.py | NAME/]",
		Short: "Offer the tools as an MCP server, with mocked config and HTTP unless --live",
		Long: `Offer the tools as an MCP server, whatever their framework, with mocked config and HTTP unless --live.
A toolkit that is an MCP server is passed through whole, with its resources, prompts and the rest.
It uses stdio, or with --http streamable HTTP at /mcp and SSE at /sse. An address other than
loopback needs a bearer token in ` + mcpserve.TokenVariable + `. NAME/ is an installed toolkit.`,
		Example: `  toolkit serve --print-config claude-desktop
  toolkit serve --live --http 8000
  toolkit serve --watch
  toolkit serve --exclude 'delete_*'`,
		Args: atMostOneArgument,
		RunE: func(command *cobra.Command, args []string) error {
			args, err := flagsFromEnvironment(command, args)
			if err != nil {
				return err
			}
			return a.work(func(*cobra.Command, []string) error {
				return a.serve(command.Flags(), append(args, "")[0], &options)
			})(command, args)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.endpoint.Address, "http", "", "listen on `ADDR`, a PORT on loopback or HOST:PORT")
	flags.BoolVar(&options.endpoint.Stateless, "stateless", false,
		"keep no sessions, so that copies can share a load balancer; there is then no /sse")
	flags.StringVar(&options.endpoint.Token, "token", "",
		"demand this bearer `TOKEN`; "+mcpserve.TokenVariable+" keeps it out of the list of processes")
	flags.StringArrayVar(&options.endpoint.Origins, "allow-origin", nil, "let in the web page or proxy at this `URL`")
	flags.IntVar(&options.workers, "workers", 8, "run at most `N` workers; with 1, every call sees the same state")
	flags.BoolVar(&options.watch, "watch", false, "reload after each save, and tell clients that the lists have changed")
	flags.StringVar(&options.client, "print-config", "",
		"print a live entry for a `CLIENT`: "+strings.Join(mcpserve.Clients, ", "))
	_ = command.RegisterFlagCompletionFunc("print-config",
		cobra.FixedCompletions(mcpserve.Clients, cobra.ShellCompDirectiveNoFileComp))
	flags.BoolVar(&options.portable, "portable", false,
		"with --print-config, name no path of this machine, so that a team can commit the entry")
	addFilterFlags(flags, &options.filter, "offer")
	options.addLiveFlags(flags)
	flags.Lookup("timeout").Usage = "stop a call after this `DURATION`; for an MCP server, only if it is given"
	return command
}

func addFilterFlags(flags *pflag.FlagSet, filter *toolname.Filter, verb string) {
	flags.StringSliceVar(&filter.Include, "include", nil,
		verb+" only this `TOOL`, or those that fit a pattern such as 'get_*'")
	flags.StringSliceVar(&filter.Exclude, "exclude", nil, "leave out this `TOOL` or pattern")
}

// flagsFromEnvironment applies to a bare "toolkit serve" only.
func flagsFromEnvironment(command *cobra.Command, args []string) ([]string, error) {
	given, err := shellquote.Split(os.Getenv(mcpserve.FlagsVariable))
	if command.Flags().NFlag()+len(args) > 0 {
		return args, nil
	} else if err == nil {
		err = command.Flags().Parse(given)
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot read %s: %v", mcpserve.FlagsVariable, err)
	}
	return command.Flags().Args(), nil
}

func (o *serveOptions) check(flags *pflag.FlagSet) error {
	if o.workers < 1 || o.workers > maxWorkers {
		return fault.New(fault.Usage, "--workers takes a number from 1 to %d, not %d", maxWorkers, o.workers)
	}
	if o.portable && !flags.Changed("print-config") {
		return fault.New(fault.Usage, "--portable is for a client's entry; add --print-config CLIENT")
	}
	o.endpoint.Token = cmp.Or(o.endpoint.Token, os.Getenv(mcpserve.TokenVariable))
	o.Live = o.Live || flags.Changed("print-config")
	// Live tools inherit the environment, and have no business with these.
	err := cmp.Or(os.Unsetenv(mcpserve.TokenVariable), os.Unsetenv(mcpserve.FlagsVariable))
	if err != nil || flags.Changed("http") {
		return cmp.Or(err, o.endpoint.Check())
	}
	for _, name := range []string{"stateless", "token", "allow-origin"} {
		if flags.Changed(name) {
			return fault.New(fault.Usage, "--%s is for HTTP; add --http PORT", name)
		}
	}
	return nil
}

func (a *app) serve(flags *pflag.FlagSet, name string, options *serveOptions) (err error) {
	if err := options.check(flags); err != nil {
		return err
	}
	w, err := workspace.OpenNamed(name)
	if err != nil {
		return err
	}
	if name != "" && !workspace.IsPythonFile(name) && name != w.InstalledAs+"/" {
		return fault.New(fault.Usage, "serve takes FILE.py, or NAME/ for an installed toolkit, not %q\n"+
			"Choose a folder with -C, and tools with --include.", name)
	}
	var watcher *watch.Watcher
	if options.watch {
		watcher = watch.New(w.Root, true, options.EnvFile)
	}
	serving, err := a.readServed(w, options)
	if err != nil {
		return err
	}
	if flags.Changed("print-config") {
		return a.printConfig(flags, w, name, serving, options)
	}
	var listener net.Listener
	if flags.Changed("http") {
		if listener, err = options.endpoint.Listen(); err != nil {
			return err
		}
		defer func() { _ = listener.Close() }()
	}
	heap.CollectSeldom()
	ctx, stop := interruptible()
	defer stop()
	server, offered, err := mcpserve.New(ctx, serving)
	if err != nil {
		return w.RelativeError(err)
	}
	defer server.Close()
	if watcher != nil {
		var reloading sync.WaitGroup
		defer reloading.Wait()
		defer stop()
		reloading.Go(func() { a.reloadOnSave(ctx, watcher, server, w, name, options) })
	}
	a.announce(offered, listener, options)
	if listener != nil {
		return server.Serve(ctx, listener, options.endpoint)
	}
	// A client that has gone must not end us before the workers are.
	signal.Ignore(syscall.SIGPIPE)
	// One client leaves little to do at once, and waking a second core takes a third of a quick call.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	return server.ServeStdio(ctx, a.stdin, a.stdout)
}

// readServed finds the tools that reading could not, and says what is left out.
func (a *app) readServed(w *workspace.Workspace, options *serveOptions) (serving mcpserve.Options, err error) {
	standIn, err := serverWithNoTools(w)
	if err != nil {
		return serving, err
	}
	if standIn == nil && len(servedTools(w))+len(w.Gaps()) == 0 {
		return serving, w.NoToolsError()
	}
	if err := a.completeOptions(w, &options.callOptions); err != nil {
		return serving, err
	}
	// Printing a client's entry must not run the toolkit live.
	if options.flags.Changed("print-config") {
		a.noteGaps(w)
	} else if err := a.loadGaps(w, options.Options); err != nil {
		return serving, err
	}
	for _, problem := range w.Problems() {
		a.warn("not read: %s", problem)
	}
	tools := servedTools(w)
	if standIn == nil {
		a.noteOmissions(w, tools)
		a.warnIfServerIsMissed(w, tools)
	} else {
		tools = []*spec.Tool{standIn}
	}
	return mcpserve.Options{
		Options: options.Options, Name: cmp.Or(w.InstalledAs, w.Name, filepath.Base(w.Root)), Tree: w.Tree, Tools: tools,
		Filter: options.filter, Workers: options.workers, IsTimeoutChosen: options.flags.Changed("timeout"),
		Reloads: options.watch, Warn: a.warn, HasNoTools: standIn != nil,
	}, nil
}

// warnIfServerIsMissed is for a file that starts an MCP server in a way that reading cannot follow.
func (a *app) warnIfServerIsMissed(w *workspace.Workspace, served []*spec.Tool) {
	if len(served) == 0 || slices.ContainsFunc(served, func(tool *spec.Tool) bool { return !isTakenForTool(w, tool) }) {
		return
	}
	for _, tool := range w.Tools {
		if file := tool.Recipe.Text("made_in"); file != "" {
			a.warn("%s is not seen to start an MCP server, so its own functions are the tools\n"+
				"To serve a server, name the file that makes it: toolkit serve %s", w.Show(served[0].File), w.Show(file))
			return
		}
	}
}

// servedTools takes the file of an MCP server to mean that whole server.
func servedTools(w *workspace.Workspace) []*spec.Tool {
	tools, ofServer := slices.Clone(w.NamedTools()), mcpserve.ToolsOfServer(w.Tools, w.Reference())
	if len(ofServer) > 0 {
		// A file that only starts the server has had its functions, such as main, taken for tools.
		tools = slices.DeleteFunc(tools, func(tool *spec.Tool) bool { return isTakenForTool(w, tool) })
	}
	for _, tool := range ofServer {
		if !slices.Contains(tools, tool) {
			tools = append(tools, tool)
		}
	}
	return tools
}

func (a *app) announce(offered mcpserve.Offered, listener net.Listener, options *serveOptions) {
	a.noteAll(offered.Renamings)
	place := "on stdio"
	if e := options.endpoint; listener != nil && e.Stateless {
		place = "at " + e.URL("/mcp") + ", stateless"
	} else if listener != nil {
		place = "at " + e.URL("/mcp") + " and, for SSE, " + e.URL("/sse")
	}
	if options.Live {
		a.err.Styled(console.Red, "live: the tools get real config and the network\n")
	} else {
		a.err.Styled(console.Dim, "mocked: config and HTTP; --live uses real config and network\n")
	}
	a.err.Printf("Serving %s %s\n", words.Count(offered.Tools, "tool"), place)
	if offered.IsProxied {
		a.err.Styled(console.Dim, "through the toolkit's own MCP server, with all else that it offers\n")
	}
	if listener == nil && a.stdinIsTerminal() {
		a.note("a client starts this command itself; for its entry, see --print-config. Ctrl-C ends it.")
	}
}
