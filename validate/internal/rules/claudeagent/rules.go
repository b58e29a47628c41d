// Package claudeagent holds the rules for the Claude Agent SDK.
package claudeagent

import (
	"toolkit/validate/internal/lint"
)

const sample = "claude-agent-sdk"

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule {
	return []*lint.Rule{
		decorator(), undecorated(), Handler, Schema, DescriptionLost, Optional, Result, ErrorFlag, Server, AllowedTools,
	}
}
