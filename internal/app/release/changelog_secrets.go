package release

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/app/contract"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// compare is contract.Compare without the secrets that a changed default or description would quote.
func (p *Project) compare(before, after *discover.Tree) *contract.Report {
	report := contract.Compare(before, after)
	var messages []*string
	for i := range report.Changes {
		messages = append(messages, &report.Changes[i].Message)
	}
	for i := range report.Unresolved {
		messages = append(messages, &report.Unresolved[i].Message)
	}
	gate := p.newGate(after, before)
	// A message quotes a value apart from its name, or only in part, so the gate is shown where each comes from.
	var defaults []any
	for _, tree := range []*discover.Tree{before, after} {
		for _, key := range tree.Config {
			gate.LearnText(key.Description)
			gate.LearnValue(key.Name, key.FallbackText)
			gate.LearnValue(key.Name, key.Default)
		}
		for _, tool := range tree.Tools {
			gate.LearnText(tool.Description)
			defaults = append(defaults, learnSchema(gate, "", tool.InputSchema)...)
			read := tree.Code.SourceOf(tool)
			learnSchema(gate, "", read.Result().Schema)
		}
	}
	for _, message := range messages {
		gate.LearnText(*message)
	}
	mask := maskOf(gate)
	var cutShort []string
	for _, value := range defaults {
		if written := string(jsondata.Encode(value)); len(written) > maxQuoted {
			cutShort = append(cutShort,
				fmt.Sprintf("%.*s", maxQuoted, written), fmt.Sprintf("%.*s", maxQuoted, mask.Text(written)))
		}
	}
	hideCutShort := strings.NewReplacer(cutShort...)
	for _, message := range messages {
		*message = mask.Text(hideCutShort.Replace(*message))
	}
	return report
}

// maxQuoted is how much of a value a change quotes.
const maxQuoted = 100

// learnSchema shows a gate each default under its parameter's name, and each other text, and returns the defaults.
func learnSchema(gate *secrets.Gate, name string, schema any) (defaults []any) {
	switch v := schema.(type) {
	case string:
		gate.LearnText(v)
	case []any:
		for _, item := range v {
			defaults = append(defaults, learnSchema(gate, name, item)...)
		}
	case spec.Object:
		for _, member := range v {
			if member.Key != "default" {
				defaults = append(defaults, learnSchema(gate, member.Key, member.Value)...)
				continue
			}
			gate.LearnValue(name, member.Value)
			if text, isText := member.Value.(string); isText && secrets.IsSecretParam(spec.Param{Name: name, Schema: v}) {
				gate.LearnSecret(name, text)
			}
			defaults = append(defaults, member.Value)
		}
	}
	return defaults
}

// newGate knows the secrets of some versions of the toolkit.
func (p *Project) newGate(trees ...*discover.Tree) *secrets.Gate {
	var keys []spec.ConfigKey
	var tools []*spec.Tool
	var harmless, redact []string
	for _, tree := range trees {
		keys, tools = append(keys, tree.Config...), append(tools, tree.Tools...)
		if tree.Manifest != nil {
			redact = append(redact, tree.Manifest.Redact...)
		}
	}
	for _, key := range keys {
		if key.Mock != nil {
			harmless = append(harmless, *key.Mock)
		}
	}
	own := ownSecrets(keys, p.readDotenvs(tools))
	own = slices.DeleteFunc(own, func(swap secrets.Swap) bool { return secrets.IsShort(swap.Real) })
	return secrets.NewGate(secrets.Swaps{}.With(own...), harmless, redact)
}

// maskOf hides what a gate knows. People read these texts and nothing replays them, so they get no placeholders.
func maskOf(gate *secrets.Gate) secrets.Swaps {
	mask := gate.Swaps()
	var multiline []string
	for i, swap := range mask {
		mask[i].Mock = secrets.Hidden
		if strings.Contains(swap.Real, "\n") {
			multiline = append(multiline, swap.Real)
		}
	}
	// A changed text is quoted a line at a time.
	return mask.With(secrets.NewMask(multiline...)...)
}

// withoutSecrets is for the notes of a release, part of which the author wrote.
func (p *Plan) withoutSecrets(notes string) string {
	gate := p.newGate(p.tree)
	gate.LearnText(notes)
	return maskOf(gate).Text(notes)
}
