// Package pydanticai reads the tools of Pydantic AI.
package pydanticai

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/plain"
)

// Framework is Pydantic AI.
var Framework = (&functiontools.Spec{
	Framework: framework.Framework{Name: "pydantic-ai", Title: "Pydantic AI", Hosted: true, Runtime: plain.Framework.Runtime},
}).Build()
