package code

import (
	"slices"
	"strings"

	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var ConfigUndeclared = &lint.Rule{
	Name: "config-undeclared", Severity: lint.Warning,
	Finds: "A key that a tool reads, and that is not declared in the manifest or where its framework declares keys",
	Cost:  "Users are not told to set it, and it has no mock value.",
	Fix:   "declare it",
	Example: lint.Example{Sample: "python", File: "toolkit.yaml", Diff: `
 tools: [tides.py]
+config:
+  TIDES_API_KEY: {secret: true}`},
	Check: func(p *lint.Pass) {
		readers := map[string]*lint.Tool{}
		for _, t := range slices.Backward(p.Tools) {
			for _, name := range t.Config {
				readers[name] = t
			}
		}
		for _, key := range p.Config {
			t := readers[key.Name]
			switch {
			case key.Declared || t == nil || strings.Contains(p.Line(key.ReadAt), "environ.setdefault("):
			case t.Framework.DeclareKey != "" && t.Contract != nil && p.Manifest == nil:
				p.Report(key.ReadAt, t, "%s is read here but not declared", key.Name).WithAdvice(t.Framework.DeclareKey, key.Name).
					WithCost("Users are not told to set it.").
					DowngradeIf(isKnob(p, t, key) || !t.Knows("config") || isHostSetting(p, t, key), lint.Info)
			case p.Manifest != nil:
				p.Report(key.ReadAt, t, "%s is read here but not declared in %s", key.Name, p.Manifest.File).
					WithAdvice("add %s under config: in %s, with a description", key.Name, p.Manifest.File)
			}
		}
	},
}

// isKnob recognises a key that nobody has to set: one with a fallback, a switch, or a setting of shared code.
func isKnob(p *lint.Pass, t *lint.Tool, key spec.ConfigKey) bool {
	line := p.Line(key.ReadAt)
	return key.Fallback || !key.Secret && !key.Required &&
		(key.ReadAt.File != t.File || strings.Contains(line, " == ") || strings.Contains(line, " in "))
}

// isHostSetting recognises a read through the host's own function, which is for its settings and not a toolkit's.
func isHostSetting(p *lint.Pass, t *lint.Tool, key spec.ConfigKey) bool {
	return len(t.Framework.ConfigCalls) > 0 && !strings.Contains(p.Line(key.ReadAt), t.Framework.ConfigCalls[0])
}
