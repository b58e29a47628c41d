package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/runner/internal/worker"
)

// raised notes an exception that left the tool, and words it with what to do about it.
func (c *call) raised(outcome *worker.Outcome) *fault.Error {
	e := outcome.Exception
	c.exception = e
	evidence := &c.result.Evidence
	evidence.Exception = &exec.Exception{
		Name: e.Name, Text: e.Text, Intended: outcome.Intended, Private: outcome.Private, NeedsHost: e.NeedsHost,
	}
	c.classify(e)
	var chain, ownChain []string
	for link := e; link != nil; link = link.Cause {
		frames := c.showFrames(link.Frames)
		chain = append(chain, headline(link)+frames)
		// The causes within a library only repeat what it raised.
		if link == e || frames != "" {
			ownChain = append(ownChain, headline(link)+frames)
		}
		evidence.Place = cmp.Or(evidence.Place, c.place(link.Frames))
	}
	evidence.Exception.Trace = strings.Join(ownChain, "\ncaused by ")
	if !c.framework.Hosted {
		c.result.ModelSees = headline(e)
	}
	if e.NeedsHost {
		return c.withFrames(fault.Environment, e.Text, e.Frames)
	}
	c.raisedOutsideTool = e.Name == "TypeError" && strings.Contains(e.Text, " argument") && c.showFrames(e.Frames) == ""
	kind, advice := c.adviceFor(e)
	return fault.New(kind, "%s%s", strings.Join(chain, "\ncaused by "), advice)
}

// classify tells the toolkit's own ways to report a failure from errors that only passed through it.
func (c *call) classify(e *worker.Exception) {
	exception := c.result.Evidence.Exception
	exception.Deliberate = e.FromRaise && len(c.ownFrames(e.Frames[max(len(e.Frames)-1, 0):])) > 0
	for _, class := range e.Classes {
		exception.Classes = append(exception.Classes, class.Name)
		if file := c.place([]worker.Frame{{File: class.File}}).File; file != "" {
			exception.OwnClass = class.Name[strings.LastIndexByte(class.Name, '.')+1:]
			module := strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")
			exception.Classes = append(exception.Classes, module+"."+exception.OwnClass)
		}
	}
}

// withFrames puts the author's frames between a text's first line and its advice.
func (c *call) withFrames(kind fault.Kind, text string, frames []worker.Frame) *fault.Error {
	cause, advice, _ := strings.Cut(text, "\n")
	return fault.New(kind, "%s%s\n%s", cause, c.showFrames(frames), advice)
}

func (c *call) adviceFor(e *worker.Exception) (fault.Kind, string) {
	python := c.worker.Python
	whichPython := fmt.Sprintf("\nPython is %s (%d.%d, %s).",
		python.Path, python.Version[0], python.Version[1], python.Origin)
	missing := e.MissingModule
	if e.Name == "ImportError" && e.Cause != nil {
		missing = e.Cause.MissingModule // The tool has put the same thing in its own words.
	}
	top, _, _ := strings.Cut(missing, ".")
	isInstalled := e.Installed
	if part := c.missingFromNamespace(missing); part != "" {
		top, isInstalled = part, false
	}
	isFramework := c.method == worker.Prepare && slices.Contains(c.framework.Host.Modules, top)
	isPackage := c.isPackage(top)
	switch {
	case isFramework && isInstalled && !isPackage:
		return fault.Environment, "\nThe toolkit has a " + top + " of its own, which hides the installed package. " +
			"Rename it, or work in it with -C."
	case isPackage && isInstalled:
		return fault.Environment,
			whichPython + "\nThe package is installed, but has no such module. Check the import against its version."
	case isFramework || isPackage:
		return fault.Environment, whichPython + "\n" + python.InstallAdvice(c.pythonRequest(), top)
	case e.Name == "SyntaxError":
		return fault.Exception, whichPython + " If the code needs a newer one, name it with --python PATH."
	case e.Name == "SystemExit":
		return fault.Exception, "\nExiting would end the agent's process too; return an error message instead."
	case e.Name == "EOFError":
		return fault.Exception, "\nA tool has no standard input; take what it needs as a parameter."
	case e.MissingVariable != "":
		return fault.Config,
			fmt.Sprintf("\nThe config key %s is not set; pass %s.", e.MissingVariable, setFlags([]string{e.MissingVariable}))
	}
	return fault.Exception, ""
}

func headline(e *worker.Exception) string { return strings.TrimSuffix(e.Name+": "+e.Text, ": ") }

// isPackage tells a top-level module that an install would give from a wrong import of the toolkit's own code.
func (c *call) isPackage(top string) bool {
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

// missingFromNamespace gives the module to install, such as google.adk, if the missing one is in a namespace that
// packages share. It gives "" for any other.
func (c *call) missingFromNamespace(missing string) string {
	for _, module := range c.framework.Host.Modules {
		if c.method == worker.Prepare && strings.HasPrefix(module, missing+".") {
			return module
		}
	}
	top, _, isPart := strings.Cut(missing, ".")
	if isPart && (top == "opentelemetry" || top == "azure" || pydeps.Root(missing+".part") == missing) {
		return missing
	}
	return ""
}
