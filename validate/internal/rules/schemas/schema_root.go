package schemas

import (
	"strings"

	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Root = &lint.Rule{
	Name: "schema-root", Severity: lint.Error, OnLists: true,
	Finds: "A schema that is not a plain object at its top",
	Cost:  "The provider refuses the whole request, with every other tool in it.",
	Fix:   `write it as {"type": "object", "properties": {...}}`,
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
-    "anyOf": [{"required": ["ports"]}, {"required": ["days"]}]
+    "required": ["ports"]`},
	Check: eachSent(func(p *lint.Pass, t *lint.Tool, schema spec.Object, at schemaPath) {
		if len(at) > 0 || t.WrittenAt == nil {
			return
		}
		for _, keyword := range []string{"anyOf", "oneOf", "allOf", "enum", "const", "not"} {
			provider := p.FirstTargeted("OpenAI", "Azure")
			if strings.HasSuffix(keyword, "Of") {
				provider = p.FirstTargeted("Anthropic", "OpenAI", "Azure")
			}
			if schema.Get(keyword) != nil && provider != "" {
				p.Report(locate(t, at, keyword), t,
					"the schema of %s has %s at its top, which %s refuses", t.Name, keyword, provider).
					WithAdvice("state the condition in the descriptions, and check it in the code")
				return
			}
		}
		// OpenAI takes {} for a tool with no parameters.
		if !hasType(schema, "object") && isFullyKnown(t) &&
			(len(schema) > 0 || p.FirstTargeted("Anthropic", "Bedrock", "MCP") != "") {
			p.Report(locate(t, at, "type"), t, `the schema of %s does not have "type": "object"`, t.Name).
				DowngradeIf(len(schema) == 0, lint.Warning)
		}
	}),
}
