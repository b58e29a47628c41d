package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"toolkit/internal/base/proctree"
	"toolkit/internal/python"
)

// Without fork, each call gets a new worker.
const canFork = runtime.GOOS != "windows"

// endLimit is for a worker to notice that its fork was killed.
const endLimit = 5 * time.Second

// warmWorker is a worker that imports libraries once, and gives each call a fork of itself.
type warmWorker struct {
	worker *worker
	// setbacks counts the times that its libraries made it unfit to fork.
	// After one it takes only the framework and the standard library, and after two it gives up.
	setbacks int
}

func (w *warmWorker) close() {
	if w.worker != nil {
		w.worker.close()
		w.worker = nil
	}
}

// fork returns nil, and no error, if this call needs a worker of its own.
func (w *warmWorker) fork(
	ctx context.Context, c *call, start func(forks bool) (*worker, error),
) (_ *worker, err error) {
	if w.worker != nil && w.worker.isStopped() {
		w.close()
	}
	for ; w.setbacks < 2; w.setbacks++ {
		if w.worker == nil {
			if w.worker, err = start(true); err != nil {
				return nil, err
			}
			if c.hosted {
				w.worker.send(c.orderFor("warm", 0))
			}
		}
		switch outcome, err := w.worker.startFork(ctx, c, w.setbacks == 0); {
		case err != nil:
			w.close()
			return nil, err
		case outcome == "forked":
			return w.worker, nil
		case outcome == "stale":
			return nil, nil // A library has kept a value that differs in this call's config.
		}
		w.close()
	}
	return nil, nil
}

// startFork returns the worker's answer, or "" if it gave none.
func (w *worker) startFork(ctx context.Context, c *call, installedToo bool) (string, error) {
	home := filepath.Join(w.scratch, "call")
	if err := os.RemoveAll(home); err != nil {
		home, _ = os.MkdirTemp(w.scratch, "call") // The last tool locked its own folder.
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return "", err
	}
	setup := w.setupFor(c, home)
	if !reflect.DeepEqual(setup, w.forkSetup) {
		w.dismiss()
	}
	w.logs.direct(c.logsOutput(), c.config.mask)
	if w.wiped {
		w.wiped = false
		return "forked", nil
	}
	preload := slices.DeleteFunc(w.imported, func(name string) bool {
		top, _, _ := strings.Cut(name, ".")
		return !installedToo && !python.IsStandardModule(top)
	})
	w.imported, w.idle, w.forkSetup = nil, false, setup
	w.send(forkOrder{"fork", preload, setup})
	limit := time.NewTimer(frameworkLimit)
	defer limit.Stop()
	for {
		select {
		case e, ok := <-w.events:
			if !ok || e.Type == "forked" || e.Type == "stale" || e.Type == "threaded" {
				w.fork, w.idle = e.Process, ok
				return e.Type, nil
			}
		case <-limit.C:
			return "", nil
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// endCall ends the process that ran the tool and what that started, unless it is a fork that can be wiped clean.
func (w *worker) endCall() {
	if !w.forks {
		w.stop()
	} else if w.fork != 0 && !w.wiped {
		w.endFork("wipe")
	}
}

// dismiss ends a fork that waits for another call.
func (w *worker) dismiss() {
	if w.wiped {
		w.wiped = false
		w.endFork("leave")
		w.logs.take()
	}
}

func (w *worker) endFork(order string) {
	grace := time.Duration(0)
	if w.idle {
		grace = quitLimit
		w.send(map[string]string{"type": order})
	}
	kill, giveUp := time.NewTimer(grace), time.NewTimer(grace+endLimit)
	defer kill.Stop()
	defer giveUp.Stop()
	for w.fork != 0 && !w.wiped {
		select {
		case e, ok := <-w.events:
			w.notice(e)
			if !ok {
				w.stop()
			}
		case <-kill.C:
			proctree.KillGroup(w.fork)
		case <-w.tree.Exited:
			w.stop()
		case <-giveUp.C:
			w.stop()
		}
	}
}

// notice takes in what a worker says of its forks.
func (w *worker) notice(e event) {
	switch e.Type {
	case "wiped":
		w.wiped = true
	case "imported":
		w.imported = e.Modules
	case "ended":
		w.fork, w.idle, w.forkEnding = 0, true, fmt.Sprint("exit status ", e.Status)
		if e.Status < 0 {
			w.forkEnding = fmt.Sprint("signal: ", syscall.Signal(-e.Status))
		}
	}
}
