package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
)

// sampleWithCases is the sample, with its three cases repeated.
func sampleWithCases(b testing.TB, count int) string {
	folder := b.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../examples/weather")); err != nil {
		b.Fatal(err)
	}
	path := filepath.Join(folder, "tests", "weather.cases.yaml")
	written, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	var text strings.Builder
	cases := strings.Split(string(written), "- name: ")[1:]
	for i := range count {
		fmt.Fprintf(&text, "- name: %d %s", i, cases[i%len(cases)])
	}
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	return folder
}

func replay(t testing.TB, cases int) *check {
	words := []string{testenv.Binary(t), "test"}
	return &check{folder: sampleWithCases(t, cases), words: words, demands: fmt.Sprintf("%d cases passed", cases)}
}

func TestMemoryDoesNotGrowWithTheCases(t *testing.T) {
	testenv.Slow(t)
	environment := testenv.CleanEnvironment(t, testenv.Binary(t), t.TempDir())
	many, few := replay(t, 1000), replay(t, 100)
	many.run(t, environment)
	few.run(t, environment)
	t.Logf("1,000 cases take %.0f MB, and 100 take %.0f MB", many.peakMB, few.peakMB)
	if many.peakMB > 2*few.peakMB {
		t.Error("ten times the cases take more than twice the memory")
	}
}

// BenchmarkReplay should give a ratio of at most 1, and a memory ratio near 1.
func BenchmarkReplay(b *testing.B) {
	many, few := replay(b, 1000), replay(b, 100)
	words := []string{testenv.Binary(b), "run", "weather", "--city", "London"}
	one := &check{folder: "../examples/weather", words: words, demands: "light rain", repeats: 100}
	inTurn(b, many, few, one)
	b.ReportMetric(median(many.milliseconds), "1000-cases-ms")
	b.ReportMetric(median(one.milliseconds), "100-runs-ms")
	b.ReportMetric(median(many.milliseconds)/median(one.milliseconds), "ratio")
	b.ReportMetric(many.peakMB, "1000-cases-MB")
	b.ReportMetric(few.peakMB, "100-cases-MB")
}
