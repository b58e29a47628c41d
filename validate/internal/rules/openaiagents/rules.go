// Package openaiagents holds the rules for OpenAI Agents SDK.
package openaiagents

import "toolkit/validate/internal/lint"

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule { return nil }
