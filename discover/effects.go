package discover

import (
	"fmt"
	"slices"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/framework/source"
	"toolkit/spec"
)

// markEffects gives tools the effects that the manifest states, in place of those from their source. An entry that
// names no tool is a remark and not an error, so that a toolkit in the middle of an edit can still be read.
func markEffects(code *source.Code, manifest *spec.Manifest) {
	if len(manifest.Effects) == 0 {
		return
	}
	byName := indexByName(code)
	for _, entry := range manifest.Effects {
		remark := func(format string, args ...any) {
			code.Remarks = append(code.Remarks, framework.Remark{
				Rule: source.EffectRule, Location: spec.Location{File: manifest.File, Line: entry.Line},
				Message: fmt.Sprintf(format, args...),
			})
		}
		for _, tool := range byName[entry.Tool] {
			if tool.Effect != "" && tool.Effect != entry.Effect {
				elsewhere := fmt.Sprintf("%s:%d", tool.File, tool.Line)
				if tool.EffectFromManifest {
					elsewhere = "an earlier line"
				}
				remark("effects marks %s as %s, which overrides %s from %s", tool.Name, entry.Effect, tool.Effect, elsewhere)
			}
			tool.Effect, tool.EffectFromManifest = entry.Effect, true
		}
		if byName[entry.Tool] == nil && knowsEveryName(code) {
			remark("effects names %q, and there is no such tool%s", entry.Tool, guessTool(code, entry.Tool))
		}
	}
}

// indexByName has only exact names. A looser match could mark the wrong tool as safe.
func indexByName(code *source.Code) map[string][]*framework.Tool {
	byName := map[string][]*framework.Tool{}
	for _, tools := range [][]framework.Tool{code.Tools, code.Off} {
		for i, tool := range tools {
			for _, name := range slices.Compact([]string{tool.Name, tool.ModelName, tool.File + ":" + tool.Symbol}) {
				byName[name] = append(byName[name], &tools[i])
			}
		}
	}
	return byName
}

// knowsEveryName is false if reading may have missed a tool, or the name of one.
func knowsEveryName(code *source.Code) bool {
	return len(code.Tools) > 0 && len(code.Gaps) == 0 && len(code.Problems()) == 0 &&
		!slices.ContainsFunc(code.Tools, func(tool framework.Tool) bool { return slices.Contains(tool.Unresolved, "name") })
}

func guessTool(code *source.Code, written string) string {
	var names []string
	for _, tool := range code.Tools {
		if tool.Symbol == written {
			return "; did you mean " + tool.Name + "?"
		}
		names = append(names, tool.Name)
	}
	if nearest := words.Nearest(written, names); nearest != "" {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
