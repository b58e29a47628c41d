package bench

import "os"

// peakMB is 0, as Windows does not report it for a finished process.
func peakMB(*os.ProcessState) float64 { return 0 }
