// Package llamaindex reads the tools of LlamaIndex.
package llamaindex

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/plain"
)

// Framework is LlamaIndex.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{Name: "llamaindex", Title: "LlamaIndex", Hosted: true, Runtime: plain.Framework.Runtime},
}).Build()
