package spec

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"toolkit/internal/base/words"
)

// The effects that a tool can be marked with.
const (
	EffectRead        = "read"
	EffectWrite       = "write"
	EffectDestructive = "destructive"
)

// Effects lists the effects, from the safest to the most dangerous.
func Effects() []string { return []string{EffectRead, EffectWrite, EffectDestructive} }

// EffectEntry is one item under "effects".
type EffectEntry struct {
	// Tool is a tool's name, or its FILE.py:SYMBOL.
	Tool, Effect string
	Line         int
}

func (f *yamlFile) effects(node *yaml.Node) (entries []EffectEntry) {
	for _, pair := range f.pairs(node, "effects") {
		if slices.Contains(Effects(), pair.key) && dealias(pair.value).Kind == yaml.SequenceNode {
			f.failAt(pair.line, "effects takes a line for each tool, as in \"my_tool: %s\"", pair.key)
		}
		effect := f.text(pair.value, "the effect of "+pair.key)
		if !slices.Contains(Effects(), effect) {
			f.failAt(pair.line, "the effect of %s must be read, write or destructive, not %q%s",
				pair.key, effect, guessEffect(effect))
		}
		entries = append(entries, EffectEntry{pair.key, effect, pair.line})
	}
	return entries
}

func guessEffect(written string) string {
	nearest := words.Nearest(written, Effects())
	for _, effect := range Effects() {
		if nearest == "" && strings.HasPrefix(strings.ToLower(written), effect[:4]) { // as in read-only
			nearest = effect
		}
	}
	if nearest == "" {
		return ""
	}
	return "; did you mean " + nearest + "?"
}
