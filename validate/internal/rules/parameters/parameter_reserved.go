package parameters

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/agentica"
	"toolkit/internal/framework/crewai"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/framework/openmanus"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Reserved = &lint.Rule{
	Name: "parameter-reserved", Severity: lint.Error,
	Finds: "A parameter with a name that the framework keeps for itself, such as LangChain's `config`; a warning " +
		"if some calls still work",
	Cost: "The model's value never reaches the function, so every call fails.",
	Fix:  "rename it",
	Example: lint.Example{Sample: "langchain", File: "tide_tool.py", Diff: `
 @tool
-def list_ports(config: str) -> str:
+def list_ports(coast: str) -> str:
     """List the ports on a coast. Use it when the user asks which places are covered."""
-    return f"{config}: Dover"
+    return f"{coast}: Dover"`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		for _, reserved := range reservedNames[t.Framework] {
			if t.Entry != nil && (reserved.holdsFor == nil || reserved.holdsFor(t)) {
				checkReserved(p, t, reserved)
			}
		}
	}),
}

// clash is what a framework does with an argument whose name it keeps.
type clash int

const (
	// dropped arguments do not reach the function, which gets its default if it has one.
	dropped clash = iota
	// replaced arguments give way to an object of the framework's.
	replaced
	// refused arguments make the call fail.
	refused
	// unbuildable names make pydantic raise as the tool is defined.
	unbuildable
)

type reservedName struct {
	name  string
	clash clash
	// holdsFor picks the tools that it is true of. It is nil for all.
	holdsFor func(*lint.Tool) bool
	// cost is set if the clash happens only under a condition, which it names.
	cost string
}

// reservedNames was found by calling tools in each framework. It leaves out what the rules on signatures,
// agentica-parameter-lost and superagi-reserved-name report.
var reservedNames = map[*framework.Framework][]reservedName{
	&langchain.Framework: {
		{name: "config", clash: dropped, holdsFor: isStructuredTool},
		{name: "run_manager", clash: dropped, holdsFor: isStructuredTool},
		{name: "callbacks", clash: replaced, holdsFor: isStructuredTool},
		{name: "self", clash: refused, holdsFor: isStructuredTool},
		{name: "run_manager", clash: replaced, holdsFor: func(t *lint.Tool) bool {
			return isClass(t) && !passesOn(t, "run_manager")
		}},
		{name: "callbacks", clash: dropped, holdsFor: func(t *lint.Tool) bool { return isClass(t) && !hasSeparateSchema(t) }},
		{
			name: "runtime", clash: replaced, cost: "In an agent, the function gets LangGraph's ToolRuntime or the call fails.",
			holdsFor: func(t *lint.Tool) bool { return !isClass(t) || !passesOn(t, "runtime") },
		},
		{
			name: "func", clash: refused, cost: "Every async call fails with a TypeError.",
			holdsFor: func(t *lint.Tool) bool { return isClass(t) && t.Object.Method("_arun") == nil },
		},
		{name: "model_dump", clash: unbuildable}, {name: "model_validate", clash: unbuildable},
		{name: "Config", clash: unbuildable},
	},
	&crewai.Framework: {
		{name: "self", clash: refused}, {name: "model_config", clash: unbuildable},
		{name: "model_dump", clash: unbuildable}, {name: "model_validate", clash: unbuildable},
	},
	&agentica.Framework:  {{name: "self", clash: refused}, {name: "func", clash: refused}},
	&openmanus.Framework: {{name: "self", clash: refused}},
	&superagi.Framework:  {{name: "self", clash: refused}},
}

func isClass(t *lint.Tool) bool { return t.Object != nil }

// passesOn reports whether a name is only in a schema that is written as a dict, where LangChain does not look for it.
func passesOn(t *lint.Tool, name string) bool {
	return t.WrittenAt != nil && astutil.Param(t.Entry, name) == nil
}

// isStructuredTool is false for a class, and for a Tool, which passes its one argument by position.
func isStructuredTool(t *lint.Tool) bool {
	isOneString := func(use python.Value) bool {
		callee, _, _ := python.CallOf(use)
		return framework.NamedLike("lang*.Tool", "lang*.Tool.from_function")(callee)
	}
	return !isClass(t) && !slices.ContainsFunc(t.Uses, isOneString)
}

func checkReserved(p *lint.Pass, t *lint.Tool, reserved reservedName) {
	offered, own := schemaParam(t, reserved.name), astutil.Param(t.Entry, reserved.name)
	if offered == nil && (own == nil || !slices.Contains(t.Injected, own.Name)) {
		return
	}
	if reserved.name == "self" && t.Entry.Class() != nil && t.Input != nil && t.Input.OfFunction {
		return // The decorator is on a method, which the rules on decorators report.
	}
	isRequired := offered != nil && offered.Required
	at := t.Location
	if offered != nil {
		at = offered.Location
	}
	if own != nil && reserved.name != "self" {
		isRequired = own.Default == nil
		at = framework.Locate(t.Entry.Scope.Module, own.Span)
		hint := new(hints.Reader).Type(t.Entry.Scope, t.Entry.Scope.Eval(own.Annotation))
		// Unless its hint is plain data, the author may mean the framework's own object.
		if offered == nil && astutil.FindInHint(hint, hints.Scalar, hints.Literal, hints.Enum) == nil ||
			astutil.HintNames(t.Entry.Scope, own.Annotation, "RunnableConfig", "ToolRuntime", "Runtime") ||
			own.Annotation == nil && reserved.name == "runtime" {
			return
		}
	}
	finding := p.Report(at, t, "%s has a parameter called %s, a name that %s keeps for itself",
		t.Name, reserved.name, t.Framework.Title)
	switch {
	case reserved.cost != "":
		finding.Downgrade(lint.Warning).WithCost(reserved.cost)
	case reserved.clash == unbuildable:
		finding.WithCost("Importing the file fails.")
	case reserved.clash == replaced:
		finding.Downgrade(lint.Warning).WithCost("The function gets the framework's own object, never the model's value.")
	case reserved.clash == refused && !isRequired:
		finding.Downgrade(lint.Warning).WithCost("A call that gives it fails.")
	case reserved.clash == dropped && (own == nil || !isRequired):
		finding.Downgrade(lint.Warning).WithCost("The model's value never reaches the function.")
	}
}
