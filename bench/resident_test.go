package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"toolkit/internal/testing/testenv"
)

// BenchmarkResident runs each framework's sample cold, then with a new resident worker, then twice more. The first
// ratio should be at most 1, and the later one at most 0.1.
func BenchmarkResident(b *testing.B) {
	for _, framework := range []string{"crewai", "mcp", "langchain", "agentica", "openmanus", "superagi"} {
		b.Run(framework, func(b *testing.B) {
			folder := filepath.Join(b.TempDir(), "sample")
			elapsed := func(resident string, words ...string) float64 {
				command := exec.Command(testenv.Binary(b), words...)
				command.Env = append(os.Environ(), "CI=", "TOOLKIT_RESIDENT="+resident)
				start := time.Now()
				if out, err := command.CombinedOutput(); err != nil {
					b.Fatalf("%v: %v\n%s", words, err, out)
				}
				return time.Since(start).Seconds() * 1000
			}
			run := func(resident string) float64 {
				return elapsed(resident, "-C", folder, "run", "weather", "--city", "London")
			}
			elapsed("0", "new", folder, "--framework", framework, "--no-git")
			run("0") // This builds the environment.
			var cold, first, second, later []float64
			for b.Loop() {
				cold, first = append(cold, run("0")), append(first, run("1"))
				second, later = append(second, run("1")), append(later, run("1"))
				elapsed("1", "workers", "stop")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(cold), "cold-ms")
			b.ReportMetric(median(later), "later-ms")
			b.ReportMetric(median(first)/median(cold), "first-ratio")
			b.ReportMetric(median(second)/median(cold), "second-ratio")
			b.ReportMetric(median(later)/median(cold), "later-ratio")
		})
	}
}
