package crewai

import (
	"slices"

	"toolkit/internal/framework/crewai"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var EnvVar = &lint.Rule{
	Name: "crewai-env-var", Severity: lint.Error,
	Finds: "An `EnvVar` with no description; a warning if the code counts on its default",
	Cost:  "Pydantic refuses it, so the tool cannot be defined or constructed.",
	Fix:   `add description="..."`,
	Example: lint.Example{Sample: "crewai", File: "src/tides/tool.py", Diff: `
-    env_vars: list[EnvVar] = [EnvVar(name="TIDES_API_KEY")]
+    env_vars: list[EnvVar] = [EnvVar(name="TIDES_API_KEY", description="Your key.")]`},
	Check: checkEnvVars,
}

func checkEnvVars(p *lint.Pass) {
	if len(p.ToolsOf(&crewai.Framework)) == 0 {
		return
	}
	for _, site := range p.Code.Calls("EnvVar", func(callee python.Value) bool {
		return python.Is(callee, "crewai.tools.EnvVar", "crewai.tools.base_tool.EnvVar")
	}) {
		call := site.Node.(*syntax.Call)
		if call.Keyword("description") == nil && call.Keyword("") == nil {
			p.ReportNode(site.Module, call, nil, "this EnvVar has no description")
			continue
		}
		name := python.Str(site.Scope().Eval(call.Keyword("name")))
		_, hasDefault := site.Scope().Eval(call.Keyword("default")).(string)
		i := slices.IndexFunc(p.Config, func(key spec.ConfigKey) bool { return key.Name == name })
		if !hasDefault || i < 0 {
			continue
		}
		key := p.Config[i]
		isRead := key.ReadAt != site.Location()
		if isRead && !key.Fallback && !slices.ContainsFunc(p.Enclosing(key.ReadAt), isOr) {
			p.Report(key.ReadAt, nil,
				"%s is read with no fallback, and CrewAI never applies the default of its EnvVar", name).
				Downgrade(lint.Warning).WithCost("When it is not set, the tool gets None or a KeyError.").
				WithAdvice("repeat the default here")
		}
	}
}

func isOr(node syntax.Node) bool {
	operation, ok := node.(*syntax.BoolOp)
	return ok && operation.Op == "or"
}
