//go:build unix

package bench

import (
	"os"
	"runtime"
	"syscall"
)

// peakMB is the most memory that a finished process had resident.
func peakMB(process *os.ProcessState) float64 {
	peak := float64(process.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" { // It counts bytes, and the others kilobytes.
		return peak / (1 << 20)
	}
	return peak / (1 << 10)
}
