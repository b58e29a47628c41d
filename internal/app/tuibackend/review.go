package tuibackend

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/validate"
)

// Review is what can be said of the tools without running them.
type Review struct {
	// Findings are by tool. Those about a file, and not a tool, are in Shared.
	Findings map[ID][]validate.Finding
	Shared   []validate.Finding
	Scores   map[ID]validate.Score
	Sent     map[ID]framework.Sent
}

// Review lints the toolkit. Call it once for a snapshot, since it reads the syntax.
func (s *Snapshot) Review() (*Review, error) {
	report, err := validate.Lint(s.tree, validate.Options{})
	if err != nil {
		return nil, err
	}
	review := &Review{
		Findings: map[ID][]validate.Finding{}, Scores: map[ID]validate.Score{}, Sent: map[ID]framework.Sent{},
	}
	for _, finding := range report.Findings {
		if finding.Tool == nil {
			review.Shared = append(review.Shared, finding)
		} else {
			id := (&Tool{Tool: finding.Tool}).ID()
			review.Findings[id] = append(review.Findings[id], finding)
		}
	}
	for _, score := range report.Scores {
		review.Scores[(&Tool{Tool: score.Tool}).ID()] = score
	}
	for _, tool := range s.Offered {
		if !tool.Stale {
			review.Sent[tool.ID()] = s.tree.Code.SourceOf(tool.Tool).Send()
		}
	}
	return review, nil
}

// About gives a tool's own findings and those about its file.
func (r *Review) About(tool *Tool) []validate.Finding {
	findings := slices.Clip(r.Findings[tool.ID()])
	for _, finding := range r.Shared {
		if finding.File == tool.File {
			findings = append(findings, finding)
		}
	}
	return findings
}
