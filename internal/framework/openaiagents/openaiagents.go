// Package openaiagents reads the tools of OpenAI Agents SDK.
package openaiagents

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/plain"
)

// Framework is OpenAI Agents SDK.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{Name: "openai-agents", Title: "OpenAI Agents SDK", Hosted: true, Runtime: plain.Framework.Runtime},
}).Build()
