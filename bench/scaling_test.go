package bench

import (
	"flag"
	"maps"
	"slices"
	"testing"
)

var (
	toolCount     = flag.Int("tools", 100, "the number of tools in the smaller tree of BenchmarkScaling")
	onlyFramework = flag.String("framework", "",
		"the one framework that BenchmarkScaling writes tools for, in place of all")
)

// BenchmarkScaling lints ten times the tools, which should give a ratio of at most 12.
func BenchmarkScaling(b *testing.B) {
	frameworks := slices.Sorted(maps.Keys(toolForms))
	if *onlyFramework != "" {
		if !slices.Contains(frameworks, *onlyFramework) {
			b.Fatalf("-framework takes one of %v", frameworks)
		}
		frameworks = []string{*onlyFramework}
	}
	for _, shape := range []layout{oneFile, filePerTool, importChain} {
		b.Run(string(shape), func(b *testing.B) {
			small := &check{folder: writeToolkit(b, shape, frameworks, *toolCount), words: []string{binary, "lint"}}
			large := &check{folder: writeToolkit(b, shape, frameworks, 10**toolCount), words: small.words}
			inTurn(b, small, large)
			b.ReportMetric(median(small.milliseconds), "small-ms")
			b.ReportMetric(median(large.milliseconds), "large-ms")
			b.ReportMetric(median(large.milliseconds)/median(small.milliseconds), "ratio")
		})
	}
}
