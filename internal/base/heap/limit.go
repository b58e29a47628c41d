package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// softLimit leaves room under "ulimit -v" of 2 GB, where the heap can have about 700 MB.
const softLimit = 384 << 20

// LimitGarbage has a large heap collected once it has grown by a quarter, and not when it has doubled. The limit rises
// with what is in use, so a huge tree is not collected without end. GOMEMLIMIT overrides it.
func LimitGarbage() {
	if os.Getenv("GOMEMLIMIT") == "" {
		setLimit(0)
	}
}

func setLimit(inUse int64) {
	debug.SetMemoryLimit(max(softLimit, inUse+inUse/4))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		setLimit(int64(live[0].Value.Uint64()))
	}, struct{}{})
}
