// Command toolkit scaffolds, lints, runs and publishes Python tools for AI agents.
package main

import (
	"os"

	"toolkit/cmd"
	"toolkit/internal/base/heap"
)

func main() {
	heap.DelayCollection()
	heap.LimitGarbage()
	os.Exit(cmd.Main())
}
