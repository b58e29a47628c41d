package framework

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/spec"
)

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

var annotationNames = []string{"title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}

// Annotations reads MCP's annotations, a dict or ToolAnnotations(...) with keys in either spelling, and a title.
func Annotations(given, title python.Value) spec.Object {
	dict, _ := given.(*python.Dict)
	if _, call, scope := python.CallOf(given); call != nil {
		dict = new(scope.Arguments(call).Named)
	}
	return AnnotationsIn(dict, title)
}

// AnnotationsIn picks the annotations from a dict, which may be nil.
func AnnotationsIn(dict *python.Dict, title python.Value) (annotations spec.Object) {
	for i := 0; dict != nil && i < len(dict.Keys); i++ {
		key := strings.ReplaceAll(python.Str(dict.Keys[i]), "_", "")
		j := slices.IndexFunc(annotationNames, func(name string) bool { return strings.EqualFold(name, key) })
		_, isText := dict.Values[i].(string)
		_, isFlag := dict.Values[i].(bool)
		if j == 0 && isText || j > 0 && isFlag {
			annotations = annotations.With(annotationNames[j], dict.Values[i])
		}
	}
	if _, given := title.(string); given && annotations.Get("title") == nil {
		annotations = annotations.With("title", title)
	}
	return annotations
}
