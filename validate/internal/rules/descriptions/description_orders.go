package descriptions

import "toolkit/validate/internal/lint"

var Orders = &lint.Rule{Name: "description-orders", Severity: lint.Warning, Check: func(*lint.Pass) {}}
