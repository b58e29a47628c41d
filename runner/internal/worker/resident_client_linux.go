package worker

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"toolkit/internal/base/proctree"
	"toolkit/internal/exec/resident"
	"toolkit/internal/python/pyenv"
	"toolkit/runner/internal/sandbox"
	"toolkit/spec"
)

// silenceLimit is how long a resident worker may say nothing before it counts as stuck.
const silenceLimit = 2 * time.Second

// forkRequest opens a run's connection to a resident worker, after the files that the fork is to have.
type forkRequest struct {
	Interpreters []pyenv.Interpreter
	// Setup and Mode have fields that Python is not sent, so those come beside them.
	Setup                  Setup
	HomeVariables, Secrets []string
	Sandbox                bool
	Mode                   Mode
	FilesFolder            string
	// These are the parts of the Order that decide what a server imports. It learns nothing else of the call.
	Framework, File   string
	ImportRoots       []string
	Library, Tutorial any
}

func (r forkRequest) order() Order {
	recipe := spec.Object{{Key: "library", Value: r.Library}, {Key: "tutorial", Value: r.Tutorial}}
	return Order{Framework: r.Framework, File: r.File, ImportRoots: r.ImportRoots, Recipe: recipe}
}

// forkAnswer with Loading comes now and then until the real one. That has no Process if the run must start its own.
type forkAnswer struct {
	Loading, Stuck bool
	Process        int
	Mark           proctree.Mark
	Python         Python
	LogMarker      string
	// Printed is what the framework printed as it was imported.
	Printed    string
	LogImports bool
}

// followUp is a run's question about its fork.
type followUp struct {
	// Asks is "events", "ending" or "done".
	Asks       string
	IsUnderWay bool
	Imports    *Imports
	Method     string
}

type followUpAnswer struct {
	Events []sandbox.Event
	Ending Ending
}

// ForkFromResident is Forker.Fork for a single call, with servers that outlive this program. Whatever is wrong with
// those only means that the call needs a new process.
func ForkFromResident(ctx context.Context, key string, launch Launch, order Order, mode Mode) (*Fork, error) {
	interpreters, err := launch.Interpreters(ctx)
	if err != nil {
		return nil, err
	}
	request := forkRequest{
		Interpreters: slices.Collect(interpreters), Setup: launch.Setup, HomeVariables: launch.HomeVariables,
		Secrets: launch.Secrets, Sandbox: launch.Sandbox, Mode: mode, FilesFolder: mode.FilesFolder,
		Framework: order.Framework, File: order.File, ImportRoots: order.ImportRoots,
		Library: order.Recipe.Get("library"), Tutorial: order.Recipe.Get("tutorial"),
	}
	key = fmt.Sprintf("%s %#v %v %v", key, launch.Setup, request.Interpreters, request.order().Recipe)
	about := resident.Worker{Framework: order.Framework, Root: launch.Root}
	conn, err := resident.Connect(key, about, launchEnvironment(false))
	if err != nil {
		return nil, nil //nolint:nilerr // The call then gets a new process.
	}
	client := &residentClient{conn: conn, lost: make(chan struct{})}
	fork := client.fork(ctx, request)
	if fork == nil {
		conn.Close()
	}
	return fork, ctx.Err()
}

type residentClient struct {
	conn *resident.Conn
	lost chan struct{}
}

func (c *residentClient) fork(ctx context.Context, request forkRequest) *Fork {
	theirs, ours, err := socketAndPipes(&exec.Cmd{})
	var answer forkAnswer
	if err == nil {
		answer = c.awaitFork(ctx, theirs, request)
	}
	proctree.CloseAll(theirs)
	if answer.Process == 0 {
		proctree.CloseAll(ours)
		return nil
	}
	python := &answer.Python
	python.logMarker, python.setup, request.Mode.LogImports = answer.LogMarker, request.Setup, answer.LogImports
	reap := func() Ending { return c.ask(followUp{Asks: "ending"}).Ending }
	w := newFork(python, ours, answer.Process, answer.Mark, reap)
	w.Logs.inherited = answer.Printed
	w.GuardEvents = func(isUnderWay bool) []sandbox.Event {
		return c.ask(followUp{Asks: "events", IsUnderWay: isUnderWay}).Events
	}
	if w.begin(request.Mode) != nil {
		return nil
	}
	return &Fork{Worker: w, Lost: c.lost, Done: func(imports *Imports, method string) {
		w.Close()
		c.ask(followUp{Asks: "done", Imports: imports, Method: method})
		c.conn.Close()
	}}
}

func (c *residentClient) awaitFork(ctx context.Context, files []*os.File, request forkRequest) (answer forkAnswer) {
	defer context.AfterFunc(ctx, c.conn.Close)()
	c.conn.SetLimit(silenceLimit)
	err := c.conn.SendFiles(files)
	if err == nil {
		err = c.conn.Send(request)
	}
	for answer.Loading = true; answer.Loading && err == nil; {
		answer = forkAnswer{}
		err = c.conn.Receive(&answer, silenceLimit)
	}
	if answer.Stuck || os.IsTimeout(err) {
		c.conn.KillWorker()
	}
	return answer
}

func (c *residentClient) ask(question followUp) (answer followUpAnswer) {
	select {
	case <-c.lost:
		return answer
	default:
	}
	c.conn.SetLimit(silenceLimit)
	err := c.conn.Send(question)
	if err == nil {
		err = c.conn.Receive(&answer, silenceLimit)
	}
	if err != nil {
		c.conn.KillWorker()
		close(c.lost)
	}
	return answer
}
