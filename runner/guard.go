package runner

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/exec"
	"toolkit/runner/internal/sandbox"
)

// KernelGuard says why the kernel cannot hold mock mode's limit on the network, and why not the sandbox. Each is nil if
// it can.
func (*Session) KernelGuard() (network, sandboxing error) {
	support := sandbox.Supported()
	return support.Network, support.Files
}

// chooseSandbox settles options.Sandbox. The manifest asks for one where that is possible, and the option demands it.
func (c *call) chooseSandbox() error {
	c.options.AllowWrite = slices.Clone(c.options.AllowWrite)
	for i, path := range c.options.AllowWrite {
		absolute, err := filepath.Abs(path)
		if err != nil || path == "" {
			return fault.New(fault.Usage, "--allow-write takes the path of a file or folder, not %q", path)
		}
		c.options.AllowWrite[i] = absolute
	}
	if !c.options.Sandbox && (!c.manifest.Sandbox || c.options.Live) {
		return nil
	}
	err := sandbox.Supported().Files
	if err != nil && c.options.Sandbox {
		return exec.NoSandbox(err)
	}
	c.options.Sandbox = err == nil
	return nil
}

// hearGuard takes in what the kernel has refused the worker's processes, or let them reach.
func (c *call) hearGuard(isUnderWay bool) {
	for _, e := range c.worker.GuardEvents(isUnderWay) {
		if c.isLeftOver(e) {
			c.background.hear(e)
		} else {
			c.hear(e)
		}
	}
}

// isLeftOver reports whether an event comes from a thread or a process of an earlier call.
func (c *call) isLeftOver(e sandbox.Event) bool {
	if c.background == nil {
		return false
	}
	owner := c.background.ownerOf(e)
	return owner != 0 && owner != c.requestID
}

func (c *call) hear(e sandbox.Event) {
	refusal := c.refusalOf(e)
	switch {
	case refusal == nil:
		c.noteUnrefused(e)
	case e.Optional:
		c.optionalWrite = refusal
		c.noteOfGuard(fmt.Sprintf("the sandbox refused a write to %s, which reading does not need; to allow it, add "+
			"--allow-write %s", e.Subject, shell.Quote(e.Remedy)))
	case e.Kind == sandbox.Write, e.Kind == sandbox.Deletion:
		c.refuseChange(refusal, e.Kind == sandbox.Deletion)
	default:
		c.refuseConnection(refusal, e.Subject)
	}
}

// hearGuardAtExit is for exit handlers, which run when the call already has its result.
func (c *call) hearGuardAtExit() {
	for _, e := range c.worker.GuardEvents(false) {
		if refusal := c.refusalOf(e); refusal == nil {
			c.noteUnrefused(e)
		} else if !e.Optional && c.interference == nil {
			c.noteOfGuard("as the tool's process ended, " + strings.ReplaceAll(refusal.Message, "\n", ". "))
		}
	}
}

// noteOfGuard tells of something that the kernel withheld without failing the call.
func (c *call) noteOfGuard(text string) {
	c.note(text)
	c.result.Evidence.Withheld = append(c.result.Evidence.Withheld, c.config.mask.Text(text))
}

func (c *call) noteUnrefused(e sandbox.Event) {
	if e.Kind == sandbox.Hidden {
		c.noteOfGuard("the sandbox gave nothing of " + e.Subject + ", which may hold secrets")
		return
	}
	if e.Kind == sandbox.Opened {
		c.forgive(e.Subject)
		return
	}
	if e.Kind == sandbox.Reached && !slices.Contains(c.result.Reached, e.Subject) {
		c.result.Reached = append(c.result.Reached, e.Subject)
	}
	if sockets := &c.result.Evidence.Sockets; !slices.Contains(*sockets, e.Subject) {
		*sockets = append(*sockets, e.Subject)
	}
}

// refusalOf is nil for an event that is no refusal.
func (c *call) refusalOf(e sandbox.Event) *fault.Error {
	actor, origin := e.Program, " from "+e.Program+", which mocks do not reach"
	if strings.HasPrefix(e.Program, "python") || e.Program == "" {
		actor, origin = "the tool", " from a C library or a child process, which mocks do not reach"
	}
	switch {
	case e.Kind == sandbox.Connection && e.Remedy == "":
		return fault.New(fault.Blocked, "mock mode refused to open %s%s\nOnly a run with --live can.", e.Subject, origin)
	case e.Kind == sandbox.Connection:
		return c.blocked(e.Subject, origin)
	case e.Kind == sandbox.Lookup:
		return c.blockedLookup(e, origin)
	case e.Kind == sandbox.Write:
		return withAllowWrite(fmt.Sprintf("the sandbox did not let %s write to %s", actor, e.Subject), e.Remedy)
	case e.Kind == sandbox.Deletion:
		return withAllowWrite(fmt.Sprintf("the sandbox did not let %s delete or move %s", actor, e.Subject), e.Remedy)
	}
	return nil
}

func (c *call) blockedLookup(e sandbox.Event, origin string) *fault.Error {
	subject, ifGuess := "at "+e.Remedy, ""
	if e.Subject != "" {
		subject = "of " + e.Subject
	}
	if strings.HasPrefix(e.Remedy, e.Subject+":") {
		ifGuess = " (if that is its port)"
	}
	return fault.New(fault.Blocked, "mock mode refused a DNS lookup %s%s\nLet it through with --allow-host %s%s%s.",
		subject, origin, shell.Quote(e.Remedy), ifGuess, c.orLive())
}

func (c *call) blocked(address, origin string) *fault.Error {
	return fault.New(fault.Blocked, "mock mode refused a connection to %s%s\nLet it through with --allow-host %s%s.",
		address, origin, shell.Quote(address), c.orLive())
}

// orLive is "" for a drill, which is always mocked.
func (c *call) orLive() string {
	if c.request.Drill != nil {
		return ""
	}
	return ", or run with --live"
}

// withAllowWrite takes no path for a file of secrets. It reads as empty, so a change would lose what is in it.
func withAllowWrite(problem, path string) *fault.Error {
	advice := "It may hold secrets, so only a run with --live, or outside the sandbox, can change it."
	if path != "" {
		advice = "Let it with --allow-write " + shell.Quote(path)
	}
	return fault.New(fault.Blocked, "%s\n%s", strings.TrimSpace(problem), advice)
}
