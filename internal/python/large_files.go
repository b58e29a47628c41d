package python

import (
	"cmp"
	"fmt"
	"slices"

	"toolkit/internal/base/heap"
	"toolkit/internal/python/syntax"
)

const (
	largeFile = 256 << 10
	// maxLargeWeight bounds a tree's large files together, since a few that are all data can take a gigabyte.
	maxLargeWeight = 4_500_000
)

// lexing has a slot for each large file that is being parsed, whose tokens can take 100 MB.
var lexing = make(chan struct{}, 4)

// parseLarge parses a file if the tree has room left for it.
func (p *Project) parseLarge(module *Module, source []byte) {
	heap.ExpectGrowth()
	lexing <- struct{}{}
	defer func() { <-lexing }()
	module.File, module.Err = syntax.ParseIf(source, func(weight int) *syntax.Error {
		module.weight = weight
		if p.largeWeight.Add(int64(weight)) <= maxLargeWeight {
			return nil
		}
		p.largeWeight.Add(-int64(weight))
		module.isCrowdedOut = true
		return &syntax.Error{Limit: true, Message: fmt.Sprintf("the Python files over %d KB hold more than the limit of "+
			"%d tokens in all; keep data in JSON files, or split this one", largeFile>>10, maxLargeWeight)}
	})
}

// settleLargeFiles leaves out the heaviest files until the rest fit, whichever the parallel pass came to first. It
// passes each module that it reads again to replace.
func (p *Project) settleLargeFiles(modules []*Module, replace func(int, *Module)) {
	var large []int
	total := 0
	for i, module := range modules {
		if module.weight > 0 {
			large, total = append(large, i), total+module.weight
		}
	}
	if total <= maxLargeWeight {
		return
	}
	slices.SortStableFunc(large, func(a, b int) int { return cmp.Compare(modules[b].weight, modules[a].weight) })
	for _, i := range large {
		weight, fits := modules[i].weight, total <= maxLargeWeight
		if fits == modules[i].isCrowdedOut {
			// With this much in use, parseLarge decides as we did.
			p.largeWeight.Store(int64(total - weight))
			replace(i, p.parse(modules[i].Path))
		}
		if !fits {
			total -= weight
		}
	}
	p.largeWeight.Store(int64(total))
}
