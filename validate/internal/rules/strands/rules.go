// Package strands holds the rules for Strands.
package strands

import "toolkit/validate/internal/lint"

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule { return nil }
