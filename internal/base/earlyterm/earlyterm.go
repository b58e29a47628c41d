// Package earlyterm keeps Bubble Tea from asking the terminal for its colours while the program
// initialises. On a terminal that does not answer, that would stall every command for 5 seconds.
//
// It must import nothing but os: that is what makes Go initialise it before Bubble Tea.
package earlyterm

import "os"

var term, hadTerm = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore puts TERM back. Call it first in main.
func Restore() {
	if hadTerm {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
