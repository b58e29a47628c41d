// Package smolagents holds the rules for smolagents.
package smolagents

import "toolkit/validate/internal/lint"

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule { return nil }
