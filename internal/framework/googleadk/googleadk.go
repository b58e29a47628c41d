// Package googleadk reads the tools of Google ADK.
package googleadk

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/plain"
)

// Framework is Google ADK.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{Name: "google-adk", Title: "Google ADK", Hosted: true, Runtime: plain.Framework.Runtime},
}).Build()
