package bench

import (
	"flag"
	"os/exec"
	"testing"

	"toolkit/internal/testing/testenv"
)

var tree = flag.String("tree", "", "the source tree that BenchmarkAgainstRuff lints, as an absolute `PATH`")

// BenchmarkAgainstRuff should give a ratio of at most 0.5 on Agentica's repository and 0.9 on its package, and a peak
// under 150 MB.
func BenchmarkAgainstRuff(b *testing.B) {
	if *tree == "" {
		b.Skip("name a source tree with -tree PATH")
	}
	ruff, err := exec.LookPath("ruff")
	if err != nil {
		b.Skip("ruff is not on PATH")
	}
	ours := &check{folder: *tree, words: []string{testenv.Binary(b), "lint"}}
	theirs := &check{folder: *tree, words: []string{ruff, "check", "--no-cache", "--isolated", "--select", "E4,E7,E9,F"}}
	inTurn(b, ours, theirs)
	b.ReportMetric(median(ours.milliseconds), "toolkit-ms")
	b.ReportMetric(median(theirs.milliseconds), "ruff-ms")
	b.ReportMetric(median(ours.milliseconds)/median(theirs.milliseconds), "ratio")
	if ours.peakMB > 0 {
		b.ReportMetric(ours.peakMB, "peak-MB")
	}
}
