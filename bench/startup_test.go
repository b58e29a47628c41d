package bench

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"toolkit/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() != "" {
		_ = os.Setenv("CGO_ENABLED", "0") // Releases are built so, and start sooner for it.
	}
	testenv.Main(m)
}

// compare runs the two commands in turn, so that both meet the same load, and reports their medians.
func compare(b *testing.B, folder string, ours, theirs []string) {
	environment := append(os.Environ(), "TOOLKIT_HOME="+b.TempDir(), "TOOLKIT_PYTHON="+testenv.Python(b))
	elapsed := func(words []string) float64 {
		command := exec.Command(words[0], words[1:]...)
		command.Dir, command.Env = folder, environment
		start := time.Now()
		if out, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%v: %v\n%s", words, err, out)
		}
		return time.Since(start).Seconds() * 1000
	}
	elapsed(ours) // Each fills its bytecode cache.
	elapsed(theirs)
	var ourTimes, theirTimes []float64
	for b.Loop() {
		ourTimes, theirTimes = append(ourTimes, elapsed(ours)), append(theirTimes, elapsed(theirs))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ourTimes), "toolkit-ms")
	b.ReportMetric(median(theirTimes), "python-ms")
	b.ReportMetric(median(ourTimes)/median(theirTimes), "ratio")
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkRun should give a ratio of at most 1.15.
func BenchmarkRun(b *testing.B) {
	folder := b.TempDir()
	for name, text := range map[string]string{
		"toolkit.yaml": "format: 1\nname: bench\ntools: [echo.py]\n",
		"echo.py": "import json\nimport urllib.request\n\ndef echo(text: str) -> str:\n" +
			"    '''Repeat a text as JSON.'''\n    return json.dumps(text)\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	compare(b, folder, []string{testenv.Binary(b), "run", "echo", "--text", "hi"},
		[]string{testenv.Python(b), "-c", "import echo; print(echo.echo('hi'))"})
}

// BenchmarkLint should give a ratio below 1.
func BenchmarkLint(b *testing.B) {
	compare(b, "../examples/weather", []string{testenv.Binary(b), "lint"}, []string{testenv.Python(b), "-c", "pass"})
}
