package cmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"toolkit/discover"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec/mcpclient"
	"toolkit/internal/framework"
	"toolkit/internal/framework/toollist"
	"toolkit/internal/tool/present"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// remoteOptions point a command at an MCP server, in place of a toolkit.
type remoteOptions struct {
	reference, server string
	headers           []string
	filter            toolname.Filter
	// set has the values of --set. laterSet has those after a tool's name, which may be for a parameter called set.
	set, laterSet map[string]string
	answers       answerOptions
	// ask takes the server's questions, or is nil for a command that takes none.
	ask mcpclient.Asker
	// root is the folder with the settings, cases and evals, or "" for that of the working directory.
	root string
	// mayBeEmpty is set by a command for which a server with no tools is an answer, and no error.
	mayBeEmpty bool
	// all has the server's tools before the filter.
	all []*spec.Tool
	// client is nil until the server is needed.
	client *mcpclient.Client
}

var (
	// remoteFlags mean nothing without the first.
	remoteFlags = []string{"mcp", "server", "header", "include", "exclude"}
	// localFlags need the tool's source, or a worker of ours.
	localFlags = []string{
		"record", "drill-all", "watch", "python", "allow-host", "env-file", "fix", "diff", "installed", "load",
		"sandbox", "allow-write",
	}
)

const remoteHelp = "\n\nWith --mcp, it starts or contacts that server for real, and nothing is mocked."

func (a *app) addRemoteFlags(flags *pflag.FlagSet) {
	flags.StringVar(&a.remote.reference, "mcp", "",
		"start or contact this MCP `SERVER` for real: a command line, a URL, or a client's JSON config")
	flags.StringVar(&a.remote.server, "server", "", "with --mcp, the `NAME` of the server in the config")
	flags.StringArrayVar(&a.remote.headers, "header", nil, "with --mcp, send this `'NAME: VALUE'` to the URL")
	addFilterFlags(flags, &a.remote.filter, "with --mcp, take")
}

// isRemote also refuses the flags that do not go with the answer.
func isRemote(flags *pflag.FlagSet) (bool, error) {
	remote := flags.Changed("mcp")
	err := checkLoadFlags(flags)
	flags.Visit(func(flag *pflag.Flag) {
		if !remote && slices.Contains(slices.Concat(remoteFlags, answerFlags), flag.Name) {
			err = fault.New(fault.Usage, "--%s goes with --mcp SERVER", flag.Name)
		} else if remote && slices.Contains(localFlags, flag.Name) {
			err = fault.New(fault.Usage, "--%s is for a toolkit's source, and does not go with --mcp", flag.Name)
		}
	})
	return remote, err
}

func (r *remoteOptions) prepare(flags *pflag.FlagSet) error {
	timeout, err := parseTimeout(flags.Lookup("timeout").Value.String())
	if err != nil {
		return err
	}
	target, err := r.target(flags, r.laterSet)
	if err != nil {
		return err
	}
	r.client = &mcpclient.Client{Target: target, Timeout: timeout, Ask: r.ask}
	return nil
}

// target reads the flags that say where the server is. The values in perhaps may turn out not to be ours.
func (r *remoteOptions) target(flags *pflag.FlagSet, perhaps map[string]string) (target mcpclient.Target, err error) {
	assignments, _ := flags.GetStringArray("set")
	if r.set, err = parseAssignments(assignments); err != nil {
		return target, err
	}
	set := maps.Clone(r.set)
	maps.Copy(set, perhaps)
	target, err = mcpclient.Parse(r.reference, r.server, set)
	for i := 0; err == nil && i < len(r.headers); i++ {
		err = target.AddHeader(r.headers[i])
	}
	for _, key := range target.Unused {
		if _, isOurs := r.set[key]; isOurs && err == nil {
			err = fault.New(fault.Usage, "--set %s does nothing, since the server is at a URL and no ${%[1]s} stands for it\n"+
				"Send it a header with --header.", key)
		}
	}
	return target, err
}

// openRemote lists a server's tools as a toolkit with no code. Main closes the connection.
func (a *app) openRemote(flags *pflag.FlagSet, paths ...string) (*workspace.Workspace, error) {
	if len(paths) > 0 {
		return nil, serverOrPathError()
	} else if err := a.remote.prepare(flags); err != nil {
		return nil, err
	}
	return a.connectRemote()
}

func serverOrPathError() error {
	return fault.New(fault.Usage,
		"give --mcp or a path, not both\nPut quotes around the server's command line, as in --mcp \"python server.py\".")
}

// connectRemote is openRemote for options that have been prepared.
func (a *app) connectRemote() (*workspace.Workspace, error) {
	ctx, stop := interruptible()
	defer stop()
	a.noteAll(a.remote.client.Target.Notes)
	a.err.Status("Waiting for the server " + a.remote.client.Target.String())
	defer a.err.Status("")
	w, notes, err := a.remote.list(ctx)
	for _, note := range notes {
		a.warn("%s", note)
	}
	return w, err
}

func (r *remoteOptions) list(ctx context.Context) (w *workspace.Workspace, notes []string, err error) {
	if w, err = workspace.Locate("."); err != nil {
		return nil, nil, err
	}
	w.Root = cmp.Or(r.root, w.Root)
	listing, err := r.client.List(ctx)
	if err != nil {
		return nil, nil, err
	}
	w.Part, w.Remote = "mcp:"+cmp.Or(present.LegalName(listing.Name), "server"), r.client
	toolkit, code, err := toollist.Parse(os.DirFS(w.Root), w.Part, w.Part, listing.Document)
	if err != nil {
		return nil, listing.Notes, err
	}
	if len(toolkit.Tools) == 0 && r.mayBeEmpty {
		listing.Notes = append(listing.Notes, fmt.Sprintf("the server %s offers no tools", r.client.Target))
	} else if len(toolkit.Tools) == 0 {
		return nil, listing.Notes, fault.New(fault.Usage, "the server %s offers no tools", r.client.Target)
	}
	r.all = toolkit.Tools
	if toolkit.Tools, err = r.filter.Apply(toolkit.Tools); err != nil {
		return nil, listing.Notes, err
	}
	kept := map[*spec.Tool]bool{}
	for _, tool := range toolkit.Tools {
		kept[tool] = true
	}
	code.Tools = slices.DeleteFunc(code.Tools, func(tool framework.Tool) bool { return !kept[tool.Tool] })
	w.Tree, toolkit.Name, toolkit.Version = &discover.Tree{Toolkit: toolkit, Code: code}, listing.Name, listing.Version
	// It has the lint settings.
	toolkit.Manifest, err = spec.ReadManifest(os.DirFS(w.Root), buildinfo.Version)
	return w, listing.Notes, w.RelativeError(err)
}

// restart lists the tools of a server whose source may have changed.
func (r *remoteOptions) restart() (*workspace.Workspace, error) {
	r.client.Close()
	w, _, err := r.list(context.Background())
	return w, err
}

// words are the flags that reach the same server, less its headers, which may be secret.
func (r *remoteOptions) words() []string {
	words := []string{"--mcp", r.client.Target.Hide(r.reference)}
	if r.server != "" {
		words = append(words, "--server", r.server)
	}
	for _, key := range slices.Sorted(maps.Keys(r.set)) {
		words = append(words, "--set", r.showAssignment(key, r.set[key]))
	}
	return words
}

func (r *remoteOptions) showAssignment(key, value string) string {
	if isSecretSetting(key, value) {
		value = secrets.Hidden
	}
	return key + "=" + r.client.Target.Hide(value)
}

// findAnyTool is workspace.FindTool, unless the flags name a server.
func (a *app) findAnyTool(flags *pflag.FlagSet, name string) (*workspace.Workspace, *spec.Tool, error) {
	remote, err := isRemote(flags)
	if err != nil {
		return nil, nil, err
	}
	if !remote {
		return workspace.FindTool(name)
	}
	w, err := a.openRemote(flags)
	if err != nil {
		return nil, nil, err
	}
	tool, err := toolname.Find(w.Tools, name)
	return w, tool, err
}
