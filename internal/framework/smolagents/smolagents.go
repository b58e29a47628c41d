// Package smolagents reads the tools of smolagents.
package smolagents

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/plain"
)

// Framework is smolagents.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{Name: "smolagents", Title: "smolagents", Hosted: true, Runtime: plain.Framework.Runtime},
}).Build()
