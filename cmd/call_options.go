package cmd

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/dotenv"
	"toolkit/internal/exec"
	"toolkit/internal/tool/toolargs"
	"toolkit/runner"
	"toolkit/spec"
)

// callOptions are the flags of every command that executes tools.
type callOptions struct {
	runner.Options
	timeout string
	set     []string
	flags   *pflag.FlagSet
	// sparesData keeps even live calls from an installed toolkit's data.
	sparesData bool
}

func (o *callOptions) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.Record, "record", false,
		"run live, and save the HTTP exchanges without their secrets, for the case or else to mocks/")
	o.addLiveFlags(flags)
}

func (o *callOptions) addLiveFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.Live, "live", false, "use the real environment, .env and network")
	flags.StringVar(&o.EnvFile, "env-file", "", "with --live, read this `FILE` instead of .env")
	o.addMockedFlags(flags)
}

func (o *callOptions) addMockedFlags(flags *pflag.FlagSet) {
	o.flags = flags
	flags.StringArrayVar(&o.set, "set", nil, "give a config key a value, as `KEY=VALUE`")
	flags.StringVar(&o.Python, "python", "", "the `PATH` of the Python to use")
	flags.StringArrayVar(&o.AllowHosts, "allow-host", nil, "let mock mode connect to `HOST:PORT`")
	flags.BoolVar(&o.Sandbox, "sandbox", false,
		"allow writes only in the toolkit's folder and, unless --live, hide credentials and local services")
	flags.StringArrayVar(&o.AllowWrite, "allow-write", nil, "let the sandbox and drills change this `PATH`")
	for _, name := range []string{"sandbox", "allow-write"} {
		_ = flags.SetAnnotation(name, toolargs.Yields, nil)
	}
	flags.StringVar(&o.timeout, "timeout", "30s", "stop a call after this `DURATION`")
}

func (a *app) completeOptions(w *workspace.Workspace, options *callOptions) (err error) {
	options.Logs = a.err
	if options.Timeout, err = parseTimeout(options.timeout); err != nil {
		return err
	} else if options.Set, err = parseAssignments(options.set); err != nil {
		return err
	}
	var known []string
	for _, key := range w.Config {
		known = append(known, key.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(options.Set)) {
		isRead := slices.ContainsFunc(w.Config, func(k spec.ConfigKey) bool { return k.IsNamed(key) })
		if nearest := words.Nearest(key, known); nearest != "" && !isRead {
			a.note("no tool is known to read %s; did you mean %s?", key, nearest)
		}
	}
	if w.Installed != nil && options.Record {
		return notInInstalled("--record")
	}
	options.Live = options.Live || options.Record || w.Remote != nil
	if err := a.checkSandbox(w.Manifest, options); err != nil {
		return err
	}
	if options.Root, err = a.callFolder(w, options.Live && !options.sparesData); err != nil {
		return err
	}
	if options.EnvFile != "" && !options.Live {
		a.note("--env-file is read only with --live")
	}
	// The user's keys are in the working directory, not among a stranger's files.
	if w.Installed != nil && options.EnvFile == "" {
		options.EnvFile = os.DevNull
		if !dotenv.IsAbsent(".env") {
			options.EnvFile = ".env"
		}
	}
	return nil
}

func (a *app) callFolder(w *workspace.Workspace, live bool) (string, error) {
	folder, notes, err := w.CallFolder(live)
	a.noteAll(notes)
	// Whoever names the folder may have changed a file in it, and would expect that to count.
	if w.Installed != nil && w.InstalledAs == "" && !live {
		a.note("%s is installed, so this runs in a copy of it, without its data or any edits", w.Installed.Name)
	}
	return folder, err
}

// checkSandbox tells, before any call, if the sandbox that is asked for cannot be held.
func (a *app) checkSandbox(manifest *spec.Manifest, options *callOptions) error {
	if manifest != nil && options.flags != nil && options.flags.Changed("sandbox") {
		manifest.Sandbox = options.Sandbox // --sandbox=false turns the manifest's off.
	}
	if !options.Sandbox && (manifest == nil || !manifest.Sandbox || options.Live || a.notedSandbox) {
		return nil
	}
	_, cause := new(runner.Session).KernelGuard()
	if cause != nil && options.Sandbox {
		return exec.NoSandbox(cause)
	} else if cause != nil {
		a.note("sandbox: true is not in force here, so files and credentials are not protected: %v", cause)
		a.notedSandbox = true
	}
	return nil
}

func parseTimeout(text string) (time.Duration, error) {
	if timeout, _ := time.ParseDuration(text); timeout > 0 {
		return timeout, nil
	}
	return 0, fault.New(fault.Usage, "--timeout takes a time with its unit, such as 10s or 2m, not %q", text)
}

func parseAssignments(assignments []string) (map[string]string, error) {
	values := map[string]string{}
	for _, assignment := range assignments {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok || key == "" {
			// What was typed may be the secret itself, so it is not repeated.
			return nil, fault.New(fault.Usage, "--set takes KEY=VALUE, as in --set API_URL=https://api.test")
		}
		values[key] = value
	}
	return values, nil
}

func notInInstalled(flag string) error {
	return fault.New(fault.Usage, "%s writes to the toolkit, and an installed one is replaced by its next version\n"+
		"Clone its repository, and work there.", flag)
}
