package validate

import (
	"math"
	"slices"

	"toolkit/spec"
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

var penalties = map[Severity]int{Error: 25, Warning: 2}

// scoredRules have a part of their own.
var scoredRules = []string{"description-missing", "description-vague", "description-when", "parameter-undescribed"}

func (c *context) scores() (scores []Score) {
	// A rule counts once, however many parameters or lines it finds fault with.
	faults := map[*spec.Tool]map[string]int{}
	for _, f := range c.findings {
		if f.Tool != nil && !slices.Contains(scoredRules, f.Rule) {
			if faults[f.Tool] == nil {
				faults[f.Tool] = map[string]int{}
			}
			faults[f.Tool][f.Rule] = max(faults[f.Tool][f.Rule], penalties[f.Severity])
		}
	}
	for _, t := range c.tools {
		if c.excluded(t.File) {
			continue
		}
		lost, total := Part{Name: "faults"}, 0
		for _, points := range faults[t.Tool.Tool] {
			lost.Points -= points
		}
		parts := append(t.parts(), lost)
		for _, part := range parts {
			total += part.Points
		}
		scores = append(scores, Score{t.Tool.Tool, max(total, 0), &parts})
	}
	return scores
}

// parts count informative terms and cues, never length, so padding earns nothing.
func (t *tool) parts() []Part {
	reading := t.reading()
	purpose, detail := min(float64(reading.Opening)/6, 1), min(math.Log1p(float64(len(reading.Terms)))/math.Log1p(40), 1)
	cue := func(given bool) float64 {
		switch {
		case given:
			return 1
		case !reading.Judged:
			return detail // Cues are not read in other languages.
		}
		return 0
	}
	part := func(name string, share float64, of int) Part {
		if !t.knows("description") {
			share = 1
		} else if reading.Vague != "" {
			share = 0
		}
		return Part{name, int(math.Round(share * float64(of))), of}
	}
	described := 0
	for _, param := range t.Params {
		if t.undescribed(param) == "" {
			described++
		}
	}
	parameters := Part{"parameters", 10, 10}
	if len(t.Params) > 0 {
		parameters.Points = 10 * described / len(t.Params)
	}
	return []Part{
		part("purpose", purpose, 15), part("detail", detail, 40), part("when", cue(reading.Sure.When), 15),
		part("returns", cue(reading.Sure.Returns), 10), part("limits", cue(reading.Sure.Boundary), 10), parameters,
	}
}
