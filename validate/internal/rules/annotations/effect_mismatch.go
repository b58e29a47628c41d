package annotations

import (
	"toolkit/internal/framework/source"
	"toolkit/validate/internal/lint"
)

var EffectMismatch = &lint.Rule{
	Name: source.EffectRule, Severity: lint.Warning,
	Finds: "An entry under `effects` in the manifest that names no tool, or disagrees with the tool's source",
	Cost:  "The tool is left unmarked, or clients are told one thing by `toolkit serve` and another by its own framework.",
	Fix:   "correct the entry, or remove it",
	Example: lint.Example{Sample: "python", File: "toolkit.yaml", Diff: `
-effects: {next_tid: read}
+effects: {next_tide: read}`},
	Check: func(p *lint.Pass) {
		for _, remark := range p.Code.Remarks {
			if remark.Rule == p.Rule.Name {
				p.Report(p.WholeLine(remark.File, remark.Line), nil, "%s", remark.Message)
			}
		}
	},
}
