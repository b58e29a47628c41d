// Package googleadk holds the rules for Google ADK.
package googleadk

import "toolkit/validate/internal/lint"

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule { return nil }
