package tuibackend

import (
	"bytes"
	"slices"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// maxValue bounds one stored argument, as JSON.
const maxValue = 32 << 10

// NewHistoryEntry makes a call of a tool, without the arguments that may be secret, are under the manifest's
// record.redact or are too long to keep. The manifest may be nil.
func NewHistoryEntry(tool *spec.Tool, arguments spec.Object, mask secrets.Swaps, manifest *spec.Manifest) HistoryEntry {
	var redact []string
	if manifest != nil {
		redact = manifest.Redact
	}
	// One argument may repeat the secret of another.
	gate := secrets.NewGate(mask, nil, redact)
	gate.LearnValue("", arguments)
	swaps := gate.Swaps()
	call, safe := HistoryEntry{Tool: tool.Name, File: tool.File, Symbol: tool.Symbol}, spec.Object{}
	for _, argument := range arguments {
		if len(jsondata.Encode(argument.Value)) > maxValue || IsSecret(tool, argument, swaps) {
			call.LeftOut = append(call.LeftOut, argument.Key)
		} else {
			safe = append(safe, argument)
		}
	}
	call.Arguments = jsondata.Encode(safe)
	return call
}

// IsSecret judges an argument by its name, its schema, the known secrets and the look of its value.
func IsSecret(tool *spec.Tool, argument spec.Member, mask secrets.Swaps) bool {
	i := slices.IndexFunc(tool.Params, func(param spec.Param) bool { return param.Name == argument.Key })
	gate := secrets.NewGate(nil, nil, nil)
	gate.LearnValue(argument.Key, argument.Value)
	written := jsondata.Encode(spec.Object{argument})
	return i >= 0 && secrets.IsSecretParam(tool.Params[i]) || gate.HasSuspects() ||
		!bytes.Equal(mask.JSON(written), written)
}
