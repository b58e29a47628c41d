package validate

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/spec"
)

var configUndeclared = &rule{
	name: "config-undeclared", severity: Warning,
	finds: "A key that a tool reads, and that is not declared in the manifest or where its framework declares keys",
	cost:  "Users are not told to set it, and it has no mock value.",
	fix:   "declare it",
	check: func(p *pass) {
		readers := map[string]*tool{}
		for _, t := range slices.Backward(p.tools) {
			for _, name := range t.Config {
				readers[name] = t
			}
		}
		for _, key := range p.Config {
			t := readers[key.Name]
			switch {
			case key.Declared || t == nil || strings.Contains(p.line(key.ReadAt), "environ.setdefault("):
			case t.of.DeclareKey != "" && t.Contract != nil && p.Manifest == nil:
				p.found(key.ReadAt, t, "%s is read here but not declared", key.Name).advise(t.of.DeclareKey, key.Name).
					costs("Users are not told to set it.").lower(Info,
					p.isKnob(t, key) || !t.knows("config") || p.isHostSetting(t, key))
			case p.Manifest != nil:
				p.found(key.ReadAt, t, "%s is read here but not declared in %s", key.Name, p.Manifest.File).
					advise("add %s under config: in %s, with a description", key.Name, p.Manifest.File)
			}
		}
	},
}

// isKnob recognises a key that nobody has to set: one with a fallback, a switch, or a setting of shared code.
func (c *context) isKnob(t *tool, key spec.ConfigKey) bool {
	line := c.line(key.ReadAt)
	return key.Fallback || !key.Secret && !key.Required &&
		(key.ReadAt.File != t.File || strings.Contains(line, " == ") || strings.Contains(line, " in "))
}

// isHostSetting recognises a read through the host's own function, which is for its settings and not a toolkit's.
func (c *context) isHostSetting(t *tool, key spec.ConfigKey) bool {
	return len(t.of.ConfigCalls) > 0 && !strings.Contains(c.line(key.ReadAt), t.of.ConfigCalls[0])
}

var configUnused = &rule{
	name: "config-unused", severity: Warning,
	finds: "A declared key that nothing reads; info if a library might",
	cost:  "Users are asked for a value that changes nothing. Often the code reads it under another name.",
	fix:   "remove it, or check its spelling against the code",
	check: func(p *pass) {
		if len(p.tools) == 0 || len(p.code.Problems()) > 0 ||
			slices.ContainsFunc(p.tools, func(t *tool) bool { return !t.knows("config") }) {
			return
		}
		declaredAt := map[string][]spec.Location{}
		for _, t := range p.tools {
			for _, declared := range t.Declares {
				if !slices.Contains(declaredAt[declared.Name], declared.ReadAt) {
					declaredAt[declared.Name] = append(declaredAt[declared.Name], declared.ReadAt)
				}
			}
		}
		for _, key := range p.Config {
			places := declaredAt[key.Name]
			if !key.Declared || key.ReadAt.File != "" && !slices.Contains(places, key.ReadAt) ||
				p.mentions(key.Name) > len(places) {
				continue
			}
			if len(places) == 0 {
				line := slices.IndexFunc(p.lines(p.Manifest.File),
					func(line string) bool { return strings.Contains(line, key.Name) })
				places = append(places, p.wholeLine(p.Manifest.File, line+1))
			}
			p.found(places[0], nil, "%s is declared, but no tool reads it", key.Name).lower(Info,
				bool(fact(p.context, mayReadEnvironment)))
		}
	},
}

// mentions counts a key's name in the source, in either case, since settings classes use lower case.
func (c *context) mentions(name string) (count int) {
	for _, module := range c.code.Modules {
		count += strings.Count(module.File.Text, `"`+name+`"`) + strings.Count(module.File.Text, "'"+name+"'")
		if strings.Contains(module.File.Text, "BaseSettings") {
			count++
		}
	}
	return count
}

type environmentReader bool

// mayReadEnvironment reports whether the tools use a library or a program that could read a key for itself.
func mayReadEnvironment(c *context) environmentReader {
	inert := []string{"requests", "httpx", "aiohttp", "pydantic", "yaml", "bs4", "dotenv"}
	for _, module := range c.modules() {
		for _, statement := range c.importsOf(module) {
			top := statement.Top()
			if _, own := module.Imported(statement); top == "subprocess" ||
				strings.Contains(statement.Module, ".helper") && !own ||
				!own && !python.IsStandardModule(top) && !slices.Contains(inert, top) && !c.isFramework(top) {
				return true
			}
		}
	}
	return false
}
