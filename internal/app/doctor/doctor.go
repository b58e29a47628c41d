// Package doctor finds out what commands would use on this machine, and what stands in their way.
// Unless it is asked to install, it runs none of a toolkit's code and makes no connection.
package doctor

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/app/llm"
	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/home"
	"toolkit/internal/exec/resident"
	"toolkit/runner"
)

// Status is OK, Warning or Error.
type Status string

// An Error stops tools from running. A Warning stops only some commands, or may.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Error   Status = "error"
)

// Check is one finding.
type Check struct {
	Topic   string `json:"topic"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	Advice  string `json:"advice"`
}

// Subject is a toolkit, and the options that a run of it would have.
type Subject struct {
	runner.Options
	// Tree is nil if the toolkit cannot be read. Trouble says why, or why it has no tools.
	Tree    *discover.Tree
	Trouble error
	// Install has the cached environments built first, with progress going to Logs.
	Install bool
	// Show gives a file of the toolkit as output names it.
	Show func(file string) string
}

type examination struct {
	Subject
	topic  string
	checks []Check
}

// Examine makes every check.
func Examine(ctx context.Context, subject Subject) []Check {
	e := &examination{Subject: subject}
	for _, topic := range []struct {
		name    string
		examine func()
	}{
		{"program", e.program}, {"toolkit", e.toolkit}, {"python", func() { e.python(ctx) }}, {"config", e.config},
		{"guard", e.guard}, {"model", e.model}, {"git", e.git},
	} {
		e.topic = topic.name
		topic.examine()
	}
	return e.checks
}

// say records a check of the current topic. The lines after the first are its advice.
func (e *examination) say(status Status, format string, args ...any) {
	message, advice, _ := strings.Cut(fmt.Sprintf(format, args...), "\n")
	check := Check{e.topic, status, message, advice}
	// Frameworks that share an environment would repeat its checks.
	if !slices.Contains(e.checks, check) {
		e.checks = append(e.checks, check)
	}
}

func (e *examination) program() {
	e.say(OK, "toolkit %s on %s/%s", buildinfo.Version, runtime.GOOS, runtime.GOARCH)
	if cache, err := home.Cache(""); err != nil {
		e.say(Error, "%v", err)
	} else if probe, err := os.MkdirTemp(cache, ""); err != nil {
		e.say(Error, "cannot write to the cache folder: %v\nSet TOOLKIT_HOME to a folder that you can write to.", err)
	} else {
		_ = os.Remove(probe)
		e.say(OK, "caches are in %s", cache)
	}
}

func (e *examination) guard() {
	network, sandbox := new(runner.Session).KernelGuard()
	if network == nil {
		e.say(OK, "the kernel holds mock mode's limit on the network (seccomp)")
	} else {
		e.say(Warning, "only patches inside Python hold mock mode, since the kernel cannot: %v\n"+
			"C libraries and child processes can reach the network.", network)
	}
	if sandbox == nil {
		e.say(OK, "the kernel holds the sandbox, for --sandbox and drills (Landlock)")
	} else {
		e.say(Warning, "there is no sandbox: %v\n--sandbox refuses to run, and a drill can write outside its copy.", sandbox)
	}
	if reason := resident.WhyOff(); reason != "" {
		e.say(OK, "run keeps no resident workers: %s", reason)
	} else if network != nil {
		e.say(OK, "run keeps no resident workers, since they need the kernel's guard")
	} else {
		e.say(OK, "run keeps frameworks loaded in resident workers; see: toolkit workers")
	}
}

func (e *examination) model() {
	endpoint, err := llm.Resolve(llm.Endpoint{}, os.DirFS(e.Root))
	switch {
	case err == nil:
		e.say(OK, "eval asks %s at %s", endpoint.Model, endpoint)
	case endpoint.Model == "" && endpoint.URL != "":
		e.say(OK, "none is set up, and only eval needs one")
	default:
		e.say(Warning, "%v", err)
	}
	for _, note := range endpoint.Notes {
		e.say(Warning, "%s", note)
	}
}
