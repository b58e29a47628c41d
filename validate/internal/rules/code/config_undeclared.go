package code

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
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
		firstReader := map[string]*lint.Tool{}
		for _, t := range slices.Backward(p.Tools) {
			for _, name := range t.Config {
				firstReader[name] = t
			}
		}
		for _, key := range p.Config {
			t := firstReader[key.Name]
			switch {
			case key.Declared || t == nil || isSetByCode(p, key):
			case t.Framework.DeclareKey != "" && t.Contract != nil && p.Manifest == nil:
				p.Report(key.ReadAt, t, "%s is read here but not declared", key.Name).WithAdvice(t.Framework.DeclareKey, key.Name).
					WithCost("Users are not told to set it.").
					DowngradeIf(isOptional(p, t, key) || !t.Knows("config") || isHostSetting(p, t, key), lint.Info).
					DowngradeIf(len(t.Framework.ConfigCalls) == 0 && isInExampleFile(p, t, key.Name), lint.Info)
			case p.Manifest != nil:
				p.Report(key.ReadAt, t, "%s is read here but not declared in %s", key.Name, p.Manifest.File).
					WithAdvice("add %s under config: in %s, with a description", key.Name, p.Manifest.File)
			}
		}
	},
}

// isInExampleFile reports whether users are told of a key by a .env.example or the like.
func isInExampleFile(p *lint.Pass, t *lint.Tool, name string) bool {
	var lines []string
	for folder := t.File; folder != "."; {
		folder = path.Dir(folder)
		for _, file := range []string{".env.example", ".env.sample", ".env.template"} {
			lines = append(lines, p.Lines(path.Join(folder, file))...)
		}
	}
	return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, name) })
}

// isReadIn reports whether the read of a key is inside a node that matches.
func isReadIn[N syntax.Node](p *lint.Pass, key spec.ConfigKey, matches func(N) bool) bool {
	return slices.ContainsFunc(p.Enclosing(key.ReadAt), func(node syntax.Node) bool {
		n, ok := node.(N)
		return ok && matches(n)
	})
}

// isSetByCode recognises os.environ.setdefault.
func isSetByCode(p *lint.Pass, key spec.ConfigKey) bool {
	return isReadIn(p, key, func(call *syntax.Call) bool {
		method, ok := call.Func.(*syntax.Attribute)
		return ok && method.Attr == "setdefault" && astutil.DefinedName(p.Module(key.ReadAt.File).Scope(),
			method.Value) == "environ"
	})
}

// isOptional recognises a key that nobody has to set: one with a fallback, a switch, or a setting of shared code.
func isOptional(p *lint.Pass, t *lint.Tool, key spec.ConfigKey) bool {
	isSwitch := func(test *syntax.Compare) bool { return slices.Contains([]string{"==", "in", "not in"}, test.Ops[0]) }
	return key.Fallback || !key.Secret && !key.Required && (key.ReadAt.File != t.File || isReadIn(p, key, isSwitch))
}

// isHostSetting recognises a read that bypasses the framework's lookup for a toolkit's keys.
func isHostSetting(p *lint.Pass, t *lint.Tool, key spec.ConfigKey) bool {
	lookups := t.Framework.ConfigCalls
	return len(lookups) > 0 && !isReadIn(p, key,
		func(call *syntax.Call) bool { return syntax.LastName(call.Func) == lookups[0] })
}
