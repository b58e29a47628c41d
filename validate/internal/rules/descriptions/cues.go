// Package descriptions holds the rules about tools' descriptions.
package descriptions

import (
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

// lacksCue makes the check for a cue that descriptions in English and Chinese should have.
func lacksCue(what string, has func(prose.Cues) bool) func(*lint.Pass) {
	return lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if lacks(t, has) {
			p.Report(t.DescriptionAt, t, "the description of %s does not say %s", t.Name, what)
		}
	})
}

func lacks(t *lint.Tool, has func(prose.Cues) bool) bool {
	return t.IsDescribed() && t.Prose().Judged && !has(t.Prose().Likely)
}
