// Command toolkit scaffolds, lints, runs and publishes Python tools for AI agents.
package main

import (
	"os"

	"toolkit/cmd"
)

func main() { os.Exit(cmd.Main()) }
