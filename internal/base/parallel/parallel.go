// Package parallel spreads independent pieces of work over all cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work with each number below count, and returns when all are done.
func Each(count int, work func(i int)) {
	var taken atomic.Int64
	drain := func() {
		for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
			work(i)
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
}

// Map gives the result of work for each item, in the items' order.
func Map[Item, Result any](items []Item, work func(Item) Result) []Result {
	results := make([]Result, len(items))
	Each(len(items), func(i int) { results[i] = work(items[i]) })
	return results
}

// UnlessCancelled does some work that cannot be stopped, and gives up waiting for it when the context ends.
func UnlessCancelled[T any](ctx context.Context, work func() T) (result T, err error) {
	finished := make(chan T, 1)
	go func() { finished <- work() }()
	select {
	case result = <-finished:
	case <-ctx.Done():
	}
	return result, ctx.Err()
}
