package mcp

import "toolkit/validate/internal/lint"

var Stdin = &lint.Rule{Name: "mcp-stdin", Severity: lint.Warning, Check: func(*lint.Pass) {}}
