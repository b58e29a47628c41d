package bench

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"toolkit/internal/testing/testenv"
)

var (
	toolCount     = flag.Int("tools", 100, "the number of tools in the smaller tree of BenchmarkScaling")
	onlyFramework = flag.String("framework", "",
		"the one framework that BenchmarkScaling writes tools for, in place of all")
)

func TestLintReadsAThousandToolsInEachLayout(t *testing.T) {
	testenv.Slow(t)
	for _, shape := range layouts {
		folder := writeToolkit(t, shape, slices.Sorted(maps.Keys(toolForms)), 1000)
		lint := &check{folder: folder, words: []string{testenv.Binary(t), "lint"}, demands: "Checked 1000 tools"}
		lint.run(t, nil)
	}
}

// BenchmarkScaling lints ten times the tools, which should give a ratio of at most 12.
func BenchmarkScaling(b *testing.B) {
	frameworks := slices.Sorted(maps.Keys(toolForms))
	if *onlyFramework != "" {
		if !slices.Contains(frameworks, *onlyFramework) {
			b.Fatalf("-framework takes one of %v", frameworks)
		}
		frameworks = []string{*onlyFramework}
	}
	for _, shape := range layouts {
		b.Run(string(shape), func(b *testing.B) {
			words := []string{testenv.Binary(b), "lint"}
			small := &check{folder: writeToolkit(b, shape, frameworks, *toolCount), words: words}
			large := &check{folder: writeToolkit(b, shape, frameworks, 10**toolCount), words: words}
			inTurn(b, small, large)
			b.ReportMetric(median(small.milliseconds), "small-ms")
			b.ReportMetric(median(large.milliseconds), "large-ms")
			b.ReportMetric(median(large.milliseconds)/median(small.milliseconds), "ratio")
		})
	}
}
