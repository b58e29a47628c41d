// Package heap tunes the garbage collector for a short process that keeps most of what it allocates.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollectionMB is more than a tree of 100,000 lines needs.
	firstCollectionMB = 128
	// The runtime first collects at this size, scaled by the GC percentage.
	runtimeMinimumMB = 4
)

// DelayCollection puts off the first collection, which would find little but syntax trees in use.
// Later ones come at the usual pace, so a huge tree takes no more memory for it. GOGC overrides it.
func DelayCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(100 * firstCollectionMB / runtimeMinimumMB)
	// An object with a pointer is never batched with others, so the first collection frees it.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// CollectAsUsual undoes DelayCollection, for a command that goes on making garbage.
func CollectAsUsual() { runtime.GC() }

// ballast raises the heap size at which the collector runs. It is never written to, so it takes no real memory.
var ballast []byte

// CollectSeldom is CollectAsUsual for a server. Its heap is small and each request leaves 100 KB of garbage, so
// without the ballast it would collect every few requests.
func CollectSeldom() {
	ballast = make([]byte, 16<<20)
	runtime.KeepAlive(ballast)
	CollectAsUsual()
}
