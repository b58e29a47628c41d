package framework

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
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

// Annotations gives those that a client is sent for the tool.
func (t *Tool) Annotations() spec.Object {
	if t.Send == nil {
		return t.WithEffect(nil)
	}
	return t.WithEffect(t.Send().Annotations)
}

var annotationNames = []string{"title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}

// Annotations reads MCP's annotations, a dict or ToolAnnotations(...) with keys in either spelling, and a title.
func Annotations(given, title python.Value) spec.Object {
	given = throughHelper(given)
	dict, _ := given.(*python.Dict)
	if _, call, scope := python.CallOf(given); call != nil {
		dict = new(scope.Arguments(call).Named)
	}
	return AnnotationsIn(dict, title)
}

// throughHelper follows a call such as read_only("Title"), of a function that does nothing but return.
func throughHelper(value python.Value) python.Value {
	callee, call, scope := python.CallOf(value)
	helper, isOwn := callee.(*python.Function)
	if !isOwn || helper.Class() != nil || len(helper.Def.Decorators) > 0 {
		return value
	}
	body := helper.Def.Body
	if python.Docstring(body) != nil {
		body = body[1:]
	}
	if len(body) != 1 {
		return value
	}
	only, isReturn := body[0].(*syntax.Return)
	if !isReturn {
		return value
	}
	return cmp.Or(helper.BindCall(scope.Arguments(call)).Eval(only.Value), value)
}

// AreComputed reports whether the hints among some annotations, which may be nil, cannot all be read.
func AreComputed(annotations python.Value) bool {
	annotations = throughHelper(annotations)
	dict, isDict := annotations.(*python.Dict)
	if callee, call, scope := python.CallOf(annotations); call != nil {
		arguments := scope.Arguments(call)
		isPlain := NamedLike("*.ToolAnnotations", "builtins.dict")(callee)
		dict, isDict = &arguments.Named, isPlain && !arguments.Open && len(arguments.Positional) == 0
	}
	if !isDict {
		return annotations != nil
	}
	for i, key := range dict.Keys {
		_, isFlag := dict.Values[i].(bool)
		if strings.HasSuffix(strings.ToLower(python.Str(key)), "hint") && !isFlag && dict.Values[i] != (python.None{}) {
			return true
		}
	}
	return false
}

// AnnotationName gives MCP's name for one of its annotations in any spelling, and any other name as it is.
func AnnotationName(written string) string {
	for _, name := range annotationNames {
		if strings.EqualFold(name, strings.ReplaceAll(written, "_", "")) {
			return name
		}
	}
	return written
}

// AnnotationsIn picks the annotations from a dict, which may be nil.
func AnnotationsIn(dict *python.Dict, title python.Value) (annotations spec.Object) {
	for i := 0; dict != nil && i < len(dict.Keys); i++ {
		j := slices.Index(annotationNames, AnnotationName(python.Str(dict.Keys[i])))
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
