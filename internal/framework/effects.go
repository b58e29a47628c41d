package framework

import "toolkit/spec"

// EffectOf reads MCP's annotations. A hint that is left out marks nothing, whatever a client assumes in its place.
func EffectOf(annotations spec.Object) string {
	readOnly, destructive := annotations.Get("readOnlyHint"), annotations.Get("destructiveHint")
	switch {
	case readOnly == true: // MCP gives destructiveHint no meaning beside it.
		return spec.EffectRead
	case destructive == true:
		return spec.EffectDestructive
	case readOnly == false || destructive == false:
		return spec.EffectWrite
	}
	return ""
}

// WithEffect adds the tool's effect to the annotations that its framework sends.
func (t *Tool) WithEffect(annotations spec.Object) spec.Object {
	switch {
	case t.Effect == "" || !t.EffectFromManifest && EffectOf(annotations) == t.Effect:
		return annotations
	case t.Effect == spec.EffectRead:
		return annotations.Without("destructiveHint").With("readOnlyHint", true)
	}
	return annotations.With("readOnlyHint", false).With("destructiveHint", t.Effect == spec.EffectDestructive)
}
