package parameters

import "toolkit/validate/internal/lint"

var Reserved = &lint.Rule{Name: "parameter-reserved", Severity: lint.Warning, Check: func(*lint.Pass) {}}
