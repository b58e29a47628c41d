// Package pydanticai holds the rules for Pydantic AI.
package pydanticai

import "toolkit/validate/internal/lint"

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule { return nil }
