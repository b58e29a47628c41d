package code

import "toolkit/validate/internal/lint"

var NoEncoding = &lint.Rule{Name: "code-no-encoding", Severity: lint.Warning, Check: func(*lint.Pass) {}}
