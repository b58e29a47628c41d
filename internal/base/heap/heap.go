// Package heap tunes the garbage collector for a short process that keeps most of what it allocates.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	// firstCollectionMB is more than a tree of 100,000 lines needs.
	firstCollectionMB = 128
	// The runtime first collects at this size, scaled by the GC percentage.
	runtimeMinimumMB = 4
)

// delay is the state of DelayCollection. Its restore is nil unless the first collection is still put off.
var delay struct {
	sync.Mutex
	restore    func()
	cleanup    runtime.Cleanup
	smallPages func()
}

// DelayCollection puts off the first collection, which would find little but syntax trees in use.
// Later ones come at the usual pace, so a huge tree takes no more memory for it. GOGC overrides it.
func DelayCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	delay.Lock()
	defer delay.Unlock()
	usual := debug.SetGCPercent(100 * firstCollectionMB / runtimeMinimumMB)
	delay.restore = func() { debug.SetGCPercent(usual) }
	endDelayAtCollection()
}

func endDelayAtCollection() {
	// An object with a pointer is never batched with others, so the next collection frees it.
	delay.cleanup = runtime.AddCleanup(new(*byte), func(struct{}) { endDelay() }, struct{}{})
}

func endDelay() {
	delay.Lock()
	defer delay.Unlock()
	if delay.restore != nil {
		delay.restore()
		delay.restore = nil
	}
	if delay.smallPages != nil {
		delay.smallPages()
	}
}

// ExpectGrowth saves most of the page faults of a heap that is about to grow by tens of megabytes. It acts only once,
// and only after DelayCollection, so a program that uses this module as a library is left alone.
func ExpectGrowth() {
	delay.Lock()
	defer delay.Unlock()
	if delay.restore != nil && delay.smallPages == nil {
		delay.cleanup.Stop()
		delay.smallPages = useHugePages()
		endDelayAtCollection()
	}
}

// CollectAsUsual undoes DelayCollection, for a command that goes on making garbage.
func CollectAsUsual() { runtime.GC() }

// CollectOften keeps the peak low for a command that parses one large file, at some cost in time. GOGC overrides it.
func CollectOften() {
	const percent = 40
	delay.Lock()
	defer delay.Unlock()
	if delay.restore != nil {
		delay.restore = func() { debug.SetGCPercent(percent) }
	}
}

// ballast raises the heap size at which the collector runs. It is never written to, so it takes no real memory.
var ballast []byte

// CollectSeldom is CollectAsUsual for a server. Its heap is small and each request leaves 100 KB of garbage, so
// without the ballast it would collect every few requests.
func CollectSeldom() {
	ballast = make([]byte, 16<<20)
	runtime.KeepAlive(ballast)
	CollectAsUsual()
}
