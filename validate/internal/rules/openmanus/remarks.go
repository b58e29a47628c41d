// Package openmanus holds the rules for OpenManus.
package openmanus

import "toolkit/validate/internal/lint"

// reportRemarks reports what a framework's reader noted under the rule's name.
func reportRemarks(p *lint.Pass) {
	for _, remark := range p.Code.Remarks {
		if remark.Rule == p.Rule.Name {
			p.Report(p.WholeLine(remark.File, remark.Line), nil, "%s", remark.Message)
		}
	}
	for _, t := range p.Tools {
		for _, remark := range t.Remarks {
			if remark.Rule == p.Rule.Name {
				p.Report(remark.Location, t, "%s", remark.Message)
			}
		}
	}
}
