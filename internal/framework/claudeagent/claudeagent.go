// Package claudeagent reads the tools of Claude Agent SDK.
package claudeagent

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/plain"
)

// Framework is Claude Agent SDK.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{Name: "claude-agent-sdk", Title: "Claude Agent SDK", Hosted: true, Runtime: plain.Framework.Runtime},
}).Build()
