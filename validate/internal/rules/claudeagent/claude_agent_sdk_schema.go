package claudeagent

import (
	"slices"

	"toolkit/internal/framework/claudeagent"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

const writeJSONSchema = `write a whole JSON Schema, with "type": "object" and "properties"`

// Reports of a class, and of a pydantic model, as the schema:
// https://github.com/anthropics/claude-code/issues/18932
// https://github.com/anthropics/claude-agent-sdk-python/issues/334
var Schema = &lint.Rule{
	Name: "claude-agent-sdk-schema", Severity: lint.Error,
	Finds: "An input schema that the SDK misreads: a class other than a TypedDict, a part of a JSON Schema, or a type " +
		"that it sends as a string",
	Cost: "The model is told to send text, and any other value is refused.",
	Fix:  writeJSONSchema,
	Example: lint.Example{Sample: sample, File: "tide_tool.py", Diff: `
-    {"port": Annotated[str, "A port, such as Dover."], "days": {"type": "integer"}},
+    {"port": Annotated[str, "A port, such as Dover."]},`},
	Check: lint.EachToolOf(&claudeagent.Framework, checkSchema),
	Merge: func(findings []*lint.Finding) string { return lint.Subjects(findings) + " are sent as strings" },
}

func checkSchema(p *lint.Pass, t *lint.Tool) {
	given := t.Options.Named.Get("input_schema")
	if claudeagent.IsJSONSchema(given) {
		if name := pythonTypeIn(given); name != "" {
			p.Report(t.WrittenAt(), t, "the JSON Schema of %s has Python's %s in it", t.Name, name).
				WithCost("The server cannot list its tools, so the model gets none of them.").
				WithAdvice(`name each type as JSON Schema does, as in {"type": "string"}`)
		}
		return
	}
	if lacking := lackingKeyword(given); lacking != "" {
		p.Report(t.WrittenAt(), t, "the schema of %s has no %s, so it is taken for a dict of types", t.Name, lacking).
			WithCost("The model is offered JSON Schema's keywords as the parameters.").WithAdvice("add %s", lacking)
		return
	}
	eachLoss(p, t, func(in *claudeagent.Input, loss claudeagent.Loss, at spec.Location) {
		switch loss.Kind {
		case claudeagent.LostParameters:
			finding := p.Report(at, t, "the SDK does not read the schema of %s", t.Name).
				WithCost("The model is offered no parameters.").
				WithAdvice("use a TypedDict, or a pydantic model's model_json_schema()")
			adviseUpdate(finding, in, loss)
		case claudeagent.LostType:
			finding := p.Report(at, t, "%s of %s is sent as a string", loss.Param, t.Name)
			finding.Subject = loss.Param
			adviseUpdate(finding, in, loss)
		}
	})
}

func eachLoss(p *lint.Pass, t *lint.Tool, visit func(*claudeagent.Input, claudeagent.Loss, spec.Location)) {
	in := claudeagent.Convert(p.Code.Source, t.Tool)
	if in == nil || lackingKeyword(t.Options.Named.Get("input_schema")) != "" {
		return
	}
	for _, loss := range in.Losses {
		visit(in, loss, t.WrittenAt("properties", loss.Param))
	}
}

func adviseUpdate(finding *lint.Finding, in *claudeagent.Input, loss claudeagent.Loss) {
	if loss.ByVersion {
		finding.WithAdvice("the project has %s; update it to %s or later, or %s",
			in.Version, claudeagent.FullVersion, writeJSONSchema)
	}
}

// lackingKeyword gives what a dict needs before the SDK takes it for the JSON Schema that it is meant to be, or "".
func lackingKeyword(given python.Value) string {
	dict, ok := given.(*python.Dict)
	if !ok {
		return ""
	}
	if dict.Get("type") == "object" && !slices.Contains(dict.Keys, "properties") {
		return `"properties": {}`
	}
	if properties, ok := dict.Get("properties").(*python.Dict); ok && !slices.Contains(dict.Keys, "type") {
		// With a type of its own, it is the piece of JSON Schema for a parameter called properties.
		if _, isParam := properties.Get("type").(string); !isParam {
			return `"type": "object"`
		}
	}
	return ""
}

// pythonTypeIn names a type such as str that stands in a JSON Schema, or returns "".
func pythonTypeIn(given python.Value) string {
	pending, seen := []python.Value{given}, map[*python.Dict]bool{}
	for i := 0; i < len(pending); i++ {
		if dict, ok := pending[i].(*python.Dict); ok && !seen[dict] {
			seen[dict] = true
			pending = append(pending, dict.Values...)
		} else if _, ok := pending[i].(python.External); ok {
			if name, _ := hints.Generic(nil, pending[i]); slices.Contains(builtinTypes, name) {
				return name
			}
		}
	}
	return ""
}

var builtinTypes = []string{"str", "int", "float", "bool", "list", "dict"}
