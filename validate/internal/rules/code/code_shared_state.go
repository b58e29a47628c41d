package code

import "toolkit/validate/internal/lint"

var SharedState = &lint.Rule{Name: "code-shared-state", Severity: lint.Warning, Check: func(*lint.Pass) {}}
