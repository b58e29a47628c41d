package smolagents

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/smolagents"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

const constructorFails = "smolagents checks this as the tool is constructed, and raises."

var Class = &lint.Rule{
	Name: "smolagents-class", Severity: lint.Error,
	Finds: "A `Tool` class whose `name`, `inputs` or `output_type` smolagents refuses, or whose `__init__` does not " +
		"call the base class's",
	Cost: constructorFails,
	Fix:  "use one of: " + strings.Join(types, ", "),
	Example: lint.Example{Sample: "smolagents", File: "depth_tool.py", Diff: `
-    output_type = "str"
+    output_type = "string"`},
	Check: eachClass(func(p *lint.Pass, t *lint.Tool) {
		// https://github.com/huggingface/smolagents/pull/1041
		if t.ModelName != "" && t.Knows("name") && !syntax.IsIdentifier(t.ModelName) {
			name := t.Object.Attribute("name")
			p.ReportNode(name.Scope.Module, name.At, t, "the name %q is not a Python identifier", t.ModelName).
				WithAdvice("use letters, digits and _, since a CodeAgent calls the tool by it")
		}
		// The rule name-missing leaves out a class with a constructor.
		if t.Object.Method("__init__") != nil {
			settled(p, t, "name", `"..."`)
		}
		checkOutputType(p, t)
		checkInputs(p, t)
		checkInitialised(p, t)
	}),
}

var types = slices.Concat(smolagents.JSONTypes, []string{"image", "audio", "any"})

// isRefusedType is false for a type that is computed.
func isRefusedType(value python.Value) bool {
	switch v := value.(type) {
	case string:
		return !slices.Contains(types, v)
	case python.External:
		return strings.HasPrefix(string(v), "builtins.")
	case *python.List:
		return slices.ContainsFunc(v.Items, isRefusedType)
	}
	return value == python.None{}
}

// settled returns an attribute whose value is certain. It reports one that nothing sets.
func settled(p *lint.Pass, t *lint.Tool, name, example string) (attribute framework.Attribute, ok bool) {
	attribute = t.Object.Attribute(name)
	maySet := func(class *python.Class) bool {
		return len(class.Def.Decorators) > 0 || astutil.HasIdentifier(class.Def, "setattr", "__dict__", "__getattr__") ||
			astutil.Contains(class.Def, func(used *syntax.Attribute) bool { return used.Attr == name })
	}
	if attribute.Missing && !attribute.Uncertain && !t.Object.Extended && !slices.ContainsFunc(t.Object.Classes, maySet) {
		p.Report(t.Location, t, "%s has no %s", t.Symbol, name).
			WithAdvice("add %s = %s to the class; Tool.__init__ ignores its arguments", name, example)
	}
	return attribute, !attribute.Missing && !attribute.Uncertain
}

func mentions(t *lint.Tool, names ...string) bool {
	return slices.ContainsFunc(t.Object.Classes, func(class *python.Class) bool {
		return astutil.HasIdentifier(class.Def, names...)
	})
}

func checkOutputType(p *lint.Pass, t *lint.Tool) {
	output, ok := settled(p, t, "output_type", `"string"`)
	_, isList := output.Value.(*python.List)
	if ok && (isList || isRefusedType(output.Value)) {
		p.ReportNode(output.Scope.Module, output.At, t, "smolagents does not know the output_type of %s", t.Symbol)
	}
}

func checkInputs(p *lint.Pass, t *lint.Tool) {
	const shape = `{"name": {"type": "string", "description": "..."}}`
	attribute, ok := settled(p, t, "inputs", shape)
	if !ok {
		return
	}
	inputs, isDict := attribute.Value.(*python.Dict)
	if !isDict {
		if isPlainData(attribute.Value) {
			p.ReportNode(attribute.Scope.Module, attribute.At, t, "the inputs of %s are not a dict", t.Symbol).
				WithAdvice("write them as %s", shape)
		}
		return
	}
	for i, key := range inputs.Keys {
		report := func(problem string) *lint.Finding {
			return p.Report(inputAt(t, python.Str(key)), t, "the input %s of %s %s", key, t.Name, problem)
		}
		input, isDict := inputs.Values[i].(*python.Dict)
		switch {
		case !isDict && isPlainData(inputs.Values[i]):
			report("is not a dict").WithAdvice("write the inputs as %s", shape)
		case !isDict:
		case !slices.Contains(input.Keys, "type"):
			report("has no type")
		case !slices.Contains(input.Keys, "description"):
			report("has no description").WithAdvice(`add "description": "..."`)
		case isRefusedType(input.Get("type")):
			report("has a type that smolagents does not know")
		}
	}
}

// isPlainData recognises text, a list, None or a built-in class.
func isPlainData(value python.Value) bool {
	_, isText := value.(string)
	_, isList := value.(*python.List)
	return isText || isList || isRefusedType(value)
}

func inputAt(t *lint.Tool, name string) spec.Location { return t.WrittenAt("properties", name) }

// checkInitialised finds a constructor that leaves is_initialized unset, which each call reads first.
func checkInitialised(p *lint.Pass, t *lint.Tool) {
	if t.Object.HasUnknownAncestor() || mentions(t, "is_initialized", "__getattr__") ||
		t.Object.Method("__call__") != nil {
		return
	}
	init := t.Object.Method("__init__")
	callsInit := func(call *syntax.Call) bool { return astutil.CallsMethod(call, "__init__") }
	if init != nil && !astutil.Contains(init.Def, callsInit) {
		p.ReportNode(init.Scope.Module, init.Def.Name, t, "__init__ of %s does not call super().__init__", t.Symbol).
			WithCost("Every call fails, for want of the attribute is_initialized.").WithAdvice("call super().__init__()")
	}
}
