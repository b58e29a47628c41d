package parameters

import "toolkit/validate/internal/lint"

var Unused = &lint.Rule{Name: "parameter-unused", Severity: lint.Warning, Check: func(*lint.Pass) {}}
