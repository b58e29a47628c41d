package names

import (
	"unicode"

	"toolkit/validate/internal/lint"
)

var Invalid = &lint.Rule{
	Name: "name-invalid", Severity: lint.Error, OnLists: true,
	Finds: "A name that a provider refuses, once its framework has cleaned it; not for SuperAGI",
	Cost:  "The provider refuses the whole request when one name breaks its rule.",
	Fix:   "start with a letter, and use at most 64 ASCII letters, digits and underscores",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-    name: str = "next tide"
+    name: str = "next_tide"`},
	Check: func(p *lint.Pass) {
		for _, t := range p.Tools {
			if t.Framework.Prompted || !t.Knows("name") || t.Framework == lint.JSONList && t.ModelName == "" ||
				t.Object != nil && t.Object.Attribute("name").Missing {
				continue
			}
			if t.ModelName == "" {
				p.Report(t.NameLocation(), t, "%s leaves nothing of the name %q", t.Framework.Title, t.Name)
			} else {
				checkName(p, t)
			}
		}
	},
}

// nameLimits are each provider's punctuation and length, the strictest first.
var nameLimits = []struct {
	provider, punctuation string
	length                int
}{{
	"OpenAI", "_-", 64,
}, {"Azure", "_-", 64}, {"Bedrock", "_-", 64}, {"Anthropic", "_-", 128}, {"Gemini", "_-.:", 128}, {"MCP", "_-.", 128}}

func checkName(p *lint.Pass, t *lint.Tool) {
	name := t.ModelName
	for _, limit := range nameLimits {
		switch {
		case p.FirstTargeted(limit.provider) == "":
			continue
		case !lint.IsASCIIName(name, limit.punctuation):
			p.Report(t.NameLocation(), t, "the name %q has characters that %s does not accept", name, limit.provider).
				DowngradeIf(limit.provider == "MCP", lint.Warning)
		case len(name) > limit.length:
			p.Report(t.NameLocation(), t,
				"the name is %d characters long, and the limit of %s is %d", len(name), limit.provider, limit.length).
				DowngradeIf(limit.provider == "MCP", lint.Warning)
		case limit.provider == "Gemini" && name[0] != '_' && !unicode.IsLetter(rune(name[0])):
			p.Report(t.NameLocation(), t, "the name %q does not start with a letter, which Gemini demands", name)
		default:
			continue
		}
		return
	}
}
