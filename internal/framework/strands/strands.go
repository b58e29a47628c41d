// Package strands reads the tools of Strands.
package strands

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/plain"
)

// Framework is Strands.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{Name: "strands", Title: "Strands", Hosted: true, Runtime: plain.Framework.Runtime},
}).Build()
