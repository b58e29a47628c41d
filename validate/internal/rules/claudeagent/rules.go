// Package claudeagent holds the rules for Claude Agent SDK.
package claudeagent

import "toolkit/validate/internal/lint"

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule { return nil }
