// Package resident starts, finds and ends the processes that keep a framework loaded between runs. What such a worker
// does for a run is in runner/internal/worker.
//
// Each has a socket and a record in a folder of the cache that only its user can enter. It holds a lock on the record
// for as long as it lives.
package resident

import (
	"os"
	"runtime"
	"time"
)

const (
	// IdleLimit is how long a worker waits for another run.
	IdleLimit = 10 * time.Minute
	// MaxWorkers is how many stay. The one that was used longest ago makes room.
	MaxWorkers = 4
)

// Arguments make this program a resident worker.
var Arguments = []string{"workers", "serve"}

// Worker is a resident worker, as "toolkit workers" lists it.
type Worker struct {
	// Process is its id, which is 0 for one in another container.
	Process   int    `json:"pid"`
	Framework string `json:"framework"`
	Root      string `json:"toolkit"`
	// Memory is that of all its processes, with shared pages counted once.
	Memory      int64 `json:"memory_bytes"`
	IdleSeconds int   `json:"idle_seconds"`
	// Unusable says why runs start cold all the same, or is "".
	Unusable string `json:"unusable,omitempty"`
}

// WhyOff says why runs use no resident worker, or is "".
func WhyOff() string {
	isOff := func(value string) bool { return value == "0" || value == "false" }
	switch ci := os.Getenv("CI"); {
	case runtime.GOOS != "linux":
		return "they need Linux"
	case isOff(os.Getenv("TOOLKIT_RESIDENT")):
		return "TOOLKIT_RESIDENT is " + os.Getenv("TOOLKIT_RESIDENT")
	case ci != "" && !isOff(ci):
		return "CI is set"
	}
	return ""
}
