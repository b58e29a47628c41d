package runner

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"
	"sync"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/parallel"
	"toolkit/internal/exec"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// NewPool makes the persistent executor, whose workers keep the toolkit loaded. It takes so many calls at once, and
// leaves it to the caller to check their arguments. It is for this module's commands, and may change.
func NewPool(toolkit *spec.Toolkit, options Options, size int) exec.Executor {
	p := &pool{toolkit: toolkit, options: options, inUse: make(chan struct{}, size)}
	for range size {
		p.idle = append(p.idle, &slot{started: notStarted, workers: map[string]*loadedWorker{}})
	}
	return p
}

type pool struct {
	toolkit *spec.Toolkit
	options Options
	mocks   mockCache
	// configs holds a *config for each *spec.Tool that has been called, and pythonKeys its pythonKey.
	configs, pythonKeys sync.Map
	// inUse holds a token for each slot that is taken.
	inUse chan struct{}

	mutex sync.Mutex
	// idle has the oldest first, so that calls that do not overlap all go to one worker and see its state.
	idle   []*slot
	starts int
}

// slot takes one call at a time. It has a worker for each framework, and none until its first call.
type slot struct {
	workers map[string]*loadedWorker
	// started orders the slots by the age of their workers.
	started int
}

const notStarted = math.MaxInt

type loadedWorker struct {
	*worker.Worker
	// prepared marks the tools whose framework it has loaded.
	prepared    map[*spec.Tool]bool
	filesFolder string
	background  *background
}

func (p *pool) Warm(ctx context.Context, request exec.Request) (*Result, error) {
	return p.do(ctx, worker.Prepare, request)
}

func (p *pool) Describe(ctx context.Context, request exec.Request) (*Result, error) {
	return p.do(ctx, worker.Describe, request)
}

func (p *pool) Call(ctx context.Context, request exec.Request) (*Result, error) {
	return p.do(ctx, worker.Call, request)
}

func (p *pool) do(ctx context.Context, method string, request exec.Request) (*Result, error) {
	c := newCall(p.toolkit, p.options, request)
	known, _ := p.configs.Load(request.Tool)
	c.config, _ = known.(*config)
	if err := c.configure(p.toolkit); err != nil {
		return nil, err
	}
	key, _ := p.pythonKeys.Load(request.Tool)
	c.environmentKey, _ = key.(string)
	p.pythonKeys.Store(request.Tool, c.pythonKey())
	c.options.Unchecked = c.options.Unchecked && c.framework.Hosted
	if err := c.readMocks(&p.mocks, p.toolkit); err != nil {
		return nil, err
	}
	if known == nil {
		c.fitConfigToRecordings(c.recordings.all()) // All tools share a worker, and its environment.
		p.configs.Store(request.Tool, c.config)
	}
	s, err := p.take(ctx)
	if err != nil {
		return nil, err
	}
	defer p.giveBack(s)
	failure, err := s.run(ctx, c, method)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	mask := func() *Result { return c.masked(c.explain(failure), c.config.mask) }
	if len(c.result.Text) < quicklyMasked {
		return mask(), nil
	}
	return parallel.UnlessCancelled(ctx, mask)
}

// quicklyMasked is the size up to which a result takes less time to mask than a cancellation could save.
const quicklyMasked = 64 << 10

func (s *slot) run(ctx context.Context, c *call, method string) (failure *fault.Error, err error) {
	s.dropLostWorkers()
	w := s.workers[c.pythonKey()]
	if w == nil {
		mode := worker.Mode{Folder: c.options.Root, Persistent: true, TracksOwners: true, FilesFolder: c.keptFilesFolder()}
		started, err := worker.Start(ctx, c.launch(), mode)
		if err != nil {
			return nil, err
		}
		c.worker = started
		w = &loadedWorker{Worker: started, prepared: map[*spec.Tool]bool{}, background: newBackground(c)}
		w.Intercept(w.background.intercept)
		if c.framework.Hosted {
			w.filesFolder = cmp.Or(mode.FilesFolder, filepath.Join(w.Scratch, "files"))
		}
		s.workers[c.pythonKey()] = w
	}
	w.background.hear(w.GuardEvents(false)...) // These came between calls.
	w.background.shareSecrets(c)
	c.attach(w.Worker)
	c.filesFolder, c.background = w.filesFolder, w.background
	if !w.prepared[c.tool] {
		failure = c.prepare(ctx)
		w.prepared[c.tool] = failure == nil
	}
	if failure == nil && method != worker.Prepare {
		failure = c.perform(ctx, method)
	}
	c.result.Logs = w.Logs.Take()
	w.background.shareSecrets(c)
	return failure, nil
}

// dropLostWorkers ends those whose call was cancelled, got stuck or crashed.
func (s *slot) dropLostWorkers() {
	for key, w := range s.workers {
		if !w.IsAlive() {
			w.Close()
			delete(s.workers, key)
		}
	}
}

func (p *pool) take(ctx context.Context) (*slot, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	select {
	case p.inUse <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	oldest := p.idle[0]
	p.idle = slices.Delete(p.idle, 0, 1)
	if oldest.started == notStarted {
		p.starts++
		oldest.started = p.starts
	}
	return oldest, nil
}

func (p *pool) giveBack(s *slot) {
	s.dropLostWorkers()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(s.workers) == 0 {
		s.started = notStarted
	}
	i, _ := slices.BinarySearchFunc(p.idle, s, func(a, b *slot) int { return cmp.Compare(a.started, b.started) })
	p.idle = slices.Insert(p.idle, i, s)
	<-p.inUse
}

// Close waits for the calls under way.
func (p *pool) Close() {
	var slots []*slot
	var closing sync.WaitGroup
	for range cap(p.inUse) {
		s, _ := p.take(context.Background())
		slots = append(slots, s)
		for _, w := range s.workers {
			closing.Go(w.Close)
		}
		clear(s.workers)
	}
	closing.Wait()
	for _, s := range slots {
		p.giveBack(s)
	}
}
