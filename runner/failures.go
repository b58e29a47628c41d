package runner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
	"toolkit/runner/internal/mockhttp"
)

func (c *call) returned(e event) *fault.Error {
	c.result.Evidence.Place, c.result.Evidence.Content = c.place(e.Frames), c.config.mask.JSON(e.Content)
	c.result.Output, c.result.Text = e.Output, e.Text
	if e.ModelSees == nil {
		c.result.ModelSees = e.Text
	}
	if e.Failed || len(e.Output) > 0 && e.Output[0] == '"' && opensLikeError(e.Text, c.failurePrefixes) {
		return fault.New(fault.ToolError, "%s", e.Text)
	}
	return nil
}

// opensLikeError applies the manifest's prefixes or, when they are nil, our guess.
func opensLikeError(text string, prefixes []string) bool {
	text = strings.TrimSpace(text)
	if prefixes != nil {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
	}
	opening := fmt.Sprintf("%.10s", text)
	if _, after, found := strings.Cut(opening, "错误"); found && strings.ContainsAny(after, ":：") {
		return true
	}
	return strings.HasPrefix(text, "Error") && regexp.MustCompile(`^Error(:| [a-z-]{2,}ing\b)`).MatchString(text)
}

func (c *call) raised(ending event) *fault.Error {
	// A framework that fails to load a tool tells the model nothing.
	e := ending.Exception
	evidence := &c.result.Evidence
	evidence.Exception = &exec.Exception{
		Name: e.Name, Text: e.Text, Intended: ending.Intended, Private: ending.Private, NeedsHost: e.NeedsHost,
	}
	for link := e; link != nil; link = link.Cause {
		// The causes within a library only repeat what it raised.
		frames := c.showFrames(link.Frames)
		if link == e {
			evidence.Exception.Trace = link.headline() + frames
		} else if frames != "" {
			evidence.Exception.Trace += "\ncaused by " + link.headline() + frames
		}
		evidence.Place = cmp.Or(evidence.Place, c.place(link.Frames))
	}
	if !c.hosted {
		c.result.ModelSees = e.headline()
	}
	if e.NeedsHost {
		cause, advice, _ := strings.Cut(e.Text, "\n")
		return fault.New(fault.Environment, "%s%s\n%s", cause, c.showFrames(e.Frames), advice)
	}
	c.raisedOutsideTool = e.Name == "TypeError" && strings.Contains(e.Text, " argument") && c.showFrames(e.Frames) == ""
	var message strings.Builder
	for link, lead := e, ""; link != nil; link, lead = link.Cause, "\ncaused by " {
		message.WriteString(lead + link.headline() + c.showFrames(link.Frames))
	}
	interpreter := c.worker.interpreter
	whichPython := fmt.Sprintf("\nPython is %s (%d.%d, %s).", interpreter.Path, c.worker.version[0], c.worker.version[1],
		interpreter.Origin)
	culprit := slices.IndexFunc(c.config.placeholders,
		func(key string) bool { return strings.Contains(e.Text, secrets.Placeholder(key)) })
	missing := e.MissingModule
	if e.Name == "ImportError" && e.Cause != nil {
		missing = e.Cause.MissingModule // The tool has put the same thing in its own words.
	}
	top, _, _ := strings.Cut(missing, ".")
	framework := c.underWay == "prepare" && slices.Contains(catalog.Find(c.tool.Framework).Host.Modules, top)
	switch {
	case framework && e.Installed && !c.isMissingPackage(missing):
		return fault.New(fault.Environment, "%s\nThe toolkit has a %s of its own, which hides the installed package. "+
			"Rename it, or work in it with -C.", message.String(), top)
	case e.Installed && c.isMissingPackage(missing):
		return fault.New(fault.Environment, "%s%s\nThe package is installed, but has no such module. "+
			"Check the import against its version.", message.String(), whichPython)
	case framework, c.isMissingPackage(missing):
		return fault.New(fault.Environment, "%s%s\n%s", message.String(), whichPython,
			interpreter.InstallAdvice(c.options.Root, top))
	case e.Name == "SyntaxError":
		message.WriteString(whichPython + " If the code needs a newer one, name it with --python PATH.")
	case e.Name == "SystemExit":
		message.WriteString("\nExiting would end the agent's process too; return an error message instead.")
	case e.Name == "EOFError":
		message.WriteString("\nA tool has no standard input; take what it needs as a parameter.")
	case e.MissingVariable != "":
		return fault.New(fault.Config, "%s\nThe config key %s is not set; pass --set %[2]s=VALUE, or declare it "+
			"in toolkit.yaml.", message.String(), e.MissingVariable)
	case culprit >= 0:
		fmt.Fprintf(&message, "\n%s has only a placeholder; give it a mock in toolkit.yaml, or pass --set %[1]s=VALUE.",
			c.config.placeholders[culprit])
	}
	return fault.New(fault.Exception, "%s", message.String())
}

func (e *exception) headline() string { return strings.TrimSuffix(e.Name+": "+e.Text, ": ") }

// isMissingPackage tells what an install would mend from a wrong import of the toolkit's own code.
func (c *call) isMissingPackage(module string) bool {
	top, _, _ := strings.Cut(module, ".")
	if top == "" || top == "toolkit_root" || python.IsStandardModule(top) {
		return false
	}
	return !slices.ContainsFunc(c.tool.ImportRoots, func(folder string) bool {
		path := filepath.Join(c.options.Root, folder, top)
		_, folderErr := os.Stat(path)
		_, fileErr := os.Stat(path + ".py")
		return folderErr == nil || fileErr == nil
	})
}

func (c *call) timedOut() *fault.Error {
	c.worker.endCall()
	where := c.showStacks(append(readStacks(c.worker.stackFile()), c.waiting...))
	if where != "" {
		where = "; it was stuck here:" + where
	}
	return fault.New(fault.Timeout, "%s timed out after %s%s\nAllow more time with --timeout, as in --timeout %s.",
		c.tool.Name, c.limit, where, max(2*c.options.Timeout, time.Minute).Round(time.Second))
}

// overdue is timedOut for a drill, in which the pauses between retries are counted but not waited for.
func (c *call) overdue(e event) *fault.Error {
	c.worker.endCall()
	return fault.New(fault.Timeout,
		"%s would still be retrying after %s and %s%s\nGive up after a few tries, and tell the model what failed.",
		c.tool.Name, c.limit, words.Count(c.connections, "request"), c.showStacks([][]frame{e.Frames}))
}

func (c *call) crashed() *fault.Error {
	ending := c.worker.forkEnding
	if !c.worker.forks || c.worker.fork != 0 {
		// Its pipes close a moment before it has an exit status.
		select {
		case <-c.worker.tree.Exited:
		case <-time.After(quitLimit):
		}
		c.worker.stop()
		ending = c.worker.command.ProcessState.String()
	}
	return fault.New(fault.Crash, "Python ended in the middle of the call (%s)%s\n"+
		"Look for os._exit, a crash in a C extension, or a lack of memory.", ending,
		c.showStacks(readStacks(c.worker.stackFile())))
}

func oversize(size int) *fault.Error {
	return fault.New(fault.ToolError, "the tool returned %.0f MB, and the limit is %d MB\n"+
		"No model can read that much; return a summary, or one page at a time.", float64(size)/(1<<20), maxOutput>>20)
}

func blocked(e event) *fault.Error {
	origin := ""
	if e.Forked {
		origin = " from a forked process, which mocks do not reach"
	}
	return fault.New(fault.Blocked, "mock mode refused a connection to %s%s\n"+
		"Let it through with --allow-host %s, or run with --live.", e.Address, origin, shell.Quote(e.Address))
}

func (c *call) missed(request mockhttp.Request, address string) *fault.Error {
	var message strings.Builder
	fmt.Fprintf(&message, "no mock matches %s %s\n", request.Method, address)
	// The reasons cut long values short, which could leave half a secret unmasked.
	request.Body = []byte(c.config.mask.Text(string(request.Body)))
	nearest, reasons := mockhttp.Nearest(c.mocks, request)
	if nearest != nil {
		fmt.Fprintf(&message, "The nearest is %s:%d:\n  %s\nAdd a mock for this request",
			c.showPath(filepath.Join(c.options.Root, nearest.File)), nearest.Line, strings.Join(reasons, "\n  "))
	} else {
		endpoint, _, _ := strings.Cut(address, "?")
		quoted, _ := json.Marshal(endpoint)
		fmt.Fprintf(&message, "The toolkit has no mocks. Start mocks/api.yaml with:\n"+
			"  - request: {method: %s, url: %s}\n    response: {status: 200, json: {}}\nFill in the response",
			request.Method, quoted)
	}
	host := request.URL.Hostname()
	if (host == "localhost" || net.ParseIP(host).IsLoopback()) && request.URL.Port() != "" {
		fmt.Fprintf(&message, ", let it through with --allow-host %s", request.URL.Host)
	}
	return fault.New(fault.MockMiss, "%s, or call the real service with --live; --record also saves its answer.",
		message.String())
}
