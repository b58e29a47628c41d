package bench

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"testing"
	"time"

	"toolkit/internal/testing/testenv"
)

// check is a command, and the measurements of its runs.
type check struct {
	folder string
	words  []string
	// demands is a text that it must print, and repeats how often it runs for one measurement, if more than once.
	demands      string
	repeats      int
	milliseconds []float64
	peakMB       float64
}

// inTurn runs the checks alternately, so that all meet the same load.
func inTurn(b *testing.B, checks ...*check) {
	environment := append(os.Environ(), "TOOLKIT_HOME="+b.TempDir(), "TOOLKIT_PYTHON="+testenv.Python(b))
	for _, c := range checks {
		c.run(b, environment) // This fills the file cache.
	}
	for b.Loop() {
		for _, c := range checks {
			total := 0.0
			for range max(c.repeats, 1) {
				total += c.run(b, environment)
			}
			c.milliseconds = append(c.milliseconds, total)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// run accepts exit code 1, which only means that there are findings.
func (c *check) run(b testing.TB, environment []string) (milliseconds float64) {
	command := exec.Command(c.words[0], c.words[1:]...)
	command.Dir, command.Env = c.folder, environment
	start := time.Now()
	out, err := command.CombinedOutput()
	elapsed := time.Since(start)
	exit, exited := errors.AsType[*exec.ExitError](err)
	if err != nil && (!exited || exit.ExitCode() != 1) || !bytes.Contains(out, []byte(c.demands)) {
		b.Fatalf("%v: %v\n%s", c.words, err, out)
	}
	c.peakMB = max(c.peakMB, peakMB(command.ProcessState))
	return elapsed.Seconds() * 1000
}
