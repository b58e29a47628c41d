// Package llamaindex holds the rules for LlamaIndex.
package llamaindex

import "toolkit/validate/internal/lint"

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule { return nil }
