package lint

import (
	"math"
	"slices"

	"toolkit/spec"
)

// Score rates a tool. Its parts add up to at most 100.
type Score struct {
	Tool  *spec.Tool
	Parts []Part
}

// Part is one term of a score.
type Part struct {
	Name       string
	Points, Of int
}

var penalties = map[Severity]int{Error: 25, Warning: 2}

// scoredRules have a part of their own, so their findings carry no penalty.
var scoredRules = []string{"description-missing", "description-vague", "description-when", "parameter-undescribed"}

func (p *Pass) scores() (scores []Score) {
	// A rule counts once for a tool, however many parameters or lines it reports.
	faults := map[*spec.Tool]map[string]int{}
	for _, f := range p.findings {
		if f.Tool != nil && !slices.Contains(scoredRules, f.Rule) {
			if faults[f.Tool] == nil {
				faults[f.Tool] = map[string]int{}
			}
			faults[f.Tool][f.Rule] = max(faults[f.Tool][f.Rule], penalties[f.Severity])
		}
	}
	for _, t := range p.Tools {
		if p.isExcluded(t.File) {
			continue
		}
		lost := Part{Name: "faults"}
		for _, points := range faults[t.Tool.Tool] {
			lost.Points -= points
		}
		scores = append(scores, Score{t.Tool.Tool, append(descriptionParts(t), parametersPart(t), lost)})
	}
	return scores
}

// descriptionParts count informative terms and cues, never length, so padding earns nothing.
func descriptionParts(t *Tool) []Part {
	reading := t.Prose()
	purpose := min(float64(reading.Opening)/6, 1)
	detail := min(math.Log1p(float64(len(reading.Terms)))/math.Log1p(40), 1)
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
		if !t.Knows("description") {
			share = 1
		} else if reading.Vague != "" {
			share = 0
		}
		return Part{name, int(math.Round(share * float64(of))), of}
	}
	return []Part{
		part("purpose", purpose, 15), part("detail", detail, 40), part("when", cue(reading.Sure.When), 15),
		part("returns", cue(reading.Sure.Returns), 10), part("limits", cue(reading.Sure.Boundary), 10),
	}
}

func parametersPart(t *Tool) Part {
	if len(t.Params) == 0 {
		return Part{"parameters", 10, 10}
	}
	described := 0
	for _, param := range t.Params {
		if t.DescriptionGap(param) == "" {
			described++
		}
	}
	return Part{"parameters", 10 * described / len(t.Params), 10}
}
