package runner

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"toolkit/internal/exec/mockhttp"
	"toolkit/runner/internal/sandbox"
	"toolkit/runner/internal/worker"
)

// maxRemembered bounds the warnings and the thread ids that a long-lived worker leaves in memory.
const maxRemembered = 100_000

// background serves the work that belongs to no call under way: what a call that has ended left running, and a
// server's own tasks. Mocks answer it. A miss or a refusal is a warning, since there is no call to fail.
type background struct {
	mutex sync.Mutex
	call  *call
	// owners has the request that each thread or child process works for, by its id.
	owners map[int]int
	warned map[string]bool
}

func newBackground(first *call) *background {
	return &background{call: first.sibling(), owners: map[int]int{}, warned: map[string]bool{}}
}

// sibling makes another call with the same worker, config and mocks, and nothing done yet.
func (c *call) sibling() *call {
	other := &call{
		tool: c.tool, framework: c.framework, manifest: c.manifest, toolkitTools: c.toolkitTools, request: c.request,
		options: c.options, config: c.config, loadedSecrets: c.loadedSecrets, worker: c.worker, method: worker.Call,
	}
	other.answers = &answers{mocks: c.mocks, recordings: c.recordings, replay: mockhttp.Replay{}, calls: []*call{other}}
	return other
}

// intercept is for a worker that takes one request at a time.
func (b *background) intercept(message worker.Message, answered int, isIdle bool) bool {
	e := message.Params
	// Secrets that are loaded during a call must be masked in its result, whoever loads them.
	isLeftOver := e.Owner != 0 && e.Owner <= answered && message.Method != "dotenv" && e.Type != "dotenv"
	if !isIdle && !isLeftOver && e.Type != "spawned" {
		return false
	}
	b.serve(message)
	return true
}

func (b *background) serve(message worker.Message) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	deadline := time.Now().Add(b.call.options.Timeout)
	switch e := message.Params; {
	case e.Type == "spawned":
		remember(b.owners, e.NativeID, e.Owner)
	case message.Method == "chat": // A model is slow, and the worker's other messages must not wait for it.
		go b.call.sibling().serve(context.Background(), message, deadline)
	default:
		b.call.serve(context.Background(), message, deadline)
		b.warn()
	}
}

// ownerOf gives the request whose thread or child caused an event of the kernel's guard, or 0 if that is not known.
func (b *background) ownerOf(e sandbox.Event) int {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, id := range e.Lineage {
		if owner, isKnown := b.owners[id]; isKnown {
			return owner
		}
	}
	return 0
}

func (b *background) hear(events ...sandbox.Event) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, e := range events {
		b.call.hear(e)
		b.warn()
	}
}

// shareSecrets gives a call those that the worker has loaded so far, and takes the call's own.
func (b *background) shareSecrets(c *call) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(c.loadedSecrets)+len(b.call.loadedSecrets) > 0 {
		c.hideLoaded(b.call.loadedSecrets)
		b.call.hideLoaded(c.loadedSecrets)
	}
}

// warn shows each warning once, and forgets what led to it.
func (b *background) warn() {
	c := b.call
	warnings := c.result.Notes
	if c.interference != nil {
		warnings = append(warnings, "in the background, outside any call: "+c.interference.Message)
	}
	for _, warning := range warnings {
		if first, _, _ := strings.Cut(warning, "\n"); !b.warned[first] {
			remember(b.warned, first, true)
			fmt.Fprintln(c.options.Logs, "warning: "+c.config.mask.Text(warning))
		}
	}
	b.call = c.sibling()
	b.call.replay = c.replay
}

func remember[K comparable, V any](known map[K]V, key K, value V) {
	if len(known) >= maxRemembered {
		clear(known)
	}
	known[key] = value
}
