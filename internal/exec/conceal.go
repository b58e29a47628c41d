package exec

import (
	"maps"
	"slices"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// LearnArguments shows a gate a call's arguments. They come first, so that they get the same placeholders in every run.
func LearnArguments(gate *secrets.Gate, tool *spec.Tool, arguments map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		value, _ := jsondata.Decode(jsondata.Encode(arguments[name]))
		gate.LearnValue(name, value)
		isSecret := func(param spec.Param) bool { return param.Name == name && secrets.IsSecretParam(param) }
		if text, isText := value.(string); isText && slices.ContainsFunc(tool.Params, isSecret) {
			gate.LearnSecret(name, text)
		}
	}
}

// LearnResult shows a gate what a call returned, raised and printed.
func LearnResult(gate *secrets.Gate, result *Result) {
	if len(result.Output) > 0 && result.Output[0] != '"' && string(result.Output) != result.Text {
		gate.LearnText(string(result.Output))
	}
	gate.LearnText(result.Text)
	if result.ModelSees != result.Text {
		gate.LearnText(result.ModelSees)
	}
	gate.LearnText(result.Logs)
}

// ConcealRemote passes the evidence of a server's call through the gate, as the local executor does for its own.
func ConcealRemote(result *Result, tool *spec.Tool, redact []string) {
	gate := secrets.NewGate(nil, nil, redact)
	evidence := &result.Evidence
	LearnArguments(gate, tool, jsondata.Map(evidence.Arguments))
	LearnResult(gate, result)
	swaps := gate.Swaps()
	if len(swaps) == 0 {
		return
	}
	evidence.Ungated = &Evidence{Text: evidence.Text, Output: evidence.Output, Blocks: evidence.Blocks}
	evidence.Blocks = slices.Clone(evidence.Blocks)
	for i, block := range evidence.Blocks {
		evidence.Blocks[i] = swaps.Text(block)
	}
	evidence.Text, evidence.Output = swaps.Text(evidence.Text), swaps.JSON(evidence.Output)
	evidence.Arguments = SwapArguments(evidence.Arguments, swaps.JSON)
	evidence.Captured = func() *Captured { return &Captured{Replaced: KeysOf(swaps)} }
	result.Logs = swaps.Text(result.Logs)
	if result.Error != nil {
		result.Error = &Failure{result.Error.Kind, swaps.Text(result.Error.Message)}
	}
}

// SwapArguments passes arguments, as JSON, through a function that swaps their secrets.
func SwapArguments(arguments spec.Object, swap func([]byte) []byte) spec.Object {
	swapped, _ := jsondata.Decode(swap(jsondata.Encode(arguments)))
	object, _ := swapped.(spec.Object)
	return object
}

// KeysOf names the secrets that swaps replace.
func KeysOf(swaps secrets.Swaps) (keys []string) {
	for _, swap := range swaps {
		keys = append(keys, swap.Key)
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}
