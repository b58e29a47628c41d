package descriptions

import "toolkit/validate/internal/lint"

var Invisible = &lint.Rule{Name: "description-invisible", Severity: lint.Warning, Check: func(*lint.Pass) {}}
