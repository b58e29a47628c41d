package validate

import (
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

// Score rates a tool from 0 to 100.
type Score struct {
	Tool  *spec.Tool
	Score int

	parts *[]Part
}

// Part is one term of a score. The part called "faults" is of 0, and only takes points away.
type Part struct {
	Name   string `json:"name"`
	Points int    `json:"points"`
	Of     int    `json:"of"`
}

// Parts add up to the score, unless that would be below 0.
func (s Score) Parts() []Part {
	if s.parts == nil {
		return nil
	}
	return *s.parts
}

func newScore(score lint.Score) Score {
	var parts []Part
	total := 0
	for _, part := range score.Parts {
		parts = append(parts, Part(part))
		total += part.Points
	}
	return Score{score.Tool, max(total, 0), &parts}
}
