package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sampleWithCases is the sample, with its three cases repeated.
func sampleWithCases(b *testing.B, count int) string {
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

// BenchmarkReplay should give a ratio of at most 1, and a memory ratio near 1.
func BenchmarkReplay(b *testing.B) {
	test := func(count int) *check {
		return &check{
			folder: sampleWithCases(b, count), words: []string{binary, "test"}, demands: fmt.Sprintf("%d cases passed", count),
		}
	}
	many, few := test(1000), test(100)
	one := &check{folder: "../examples/weather", words: []string{
		binary, "run", "weather", "--city", "London",
	}, demands: "light rain", repeats: 100}
	inTurn(b, many, few, one)
	b.ReportMetric(median(many.milliseconds), "1000-cases-ms")
	b.ReportMetric(median(one.milliseconds), "100-runs-ms")
	b.ReportMetric(median(many.milliseconds)/median(one.milliseconds), "ratio")
	b.ReportMetric(many.peakMB, "1000-cases-MB")
	b.ReportMetric(few.peakMB, "100-cases-MB")
}
