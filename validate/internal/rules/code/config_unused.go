package code

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var ConfigUnused = &lint.Rule{
	Name: "config-unused", Severity: lint.Warning,
	Finds: "A declared key that nothing reads; info if a library might",
	Cost:  "Users are asked for a value that changes nothing. Often the code reads it under another name.",
	Fix:   "remove it, or check its spelling against the code",
	Example: lint.Example{Sample: "python", File: "toolkit.yaml", Diff: `
   TIDES_API_KEY: {secret: true}
-  TIDES_REGION: {default: uk}`},
	Check: func(p *lint.Pass) {
		if len(p.Tools) == 0 || len(p.Code.Problems()) > 0 ||
			slices.ContainsFunc(p.Tools, func(t *lint.Tool) bool { return !t.Knows("config") }) {
			return
		}
		declaredAt := map[string][]spec.Location{}
		for _, t := range p.Tools {
			for _, declared := range t.Declares {
				if !slices.Contains(declaredAt[declared.Name], declared.ReadAt) {
					declaredAt[declared.Name] = append(declaredAt[declared.Name], declared.ReadAt)
				}
			}
		}
		for _, key := range p.Config {
			places := declaredAt[key.Name]
			if !key.Declared || key.ReadAt.File != "" && !slices.Contains(places, key.ReadAt) ||
				mentions(p, key.Name) > len(places) {
				continue
			}
			if len(places) == 0 {
				line := slices.IndexFunc(p.Lines(p.Manifest.File),
					func(line string) bool { return strings.Contains(line, key.Name) })
				places = append(places, p.WholeLine(p.Manifest.File, line+1))
			}
			p.Report(places[0], nil, "%s is declared, but no tool reads it", key.Name).
				DowngradeIf(bool(lint.Cached(p, mayReadEnvironment)), lint.Info)
		}
	},
}

// mentions counts a key's name in the source, in either case, since settings classes use lower case.
func mentions(p *lint.Pass, name string) (count int) {
	for _, module := range p.Code.Modules {
		count += strings.Count(module.File.Text, `"`+name+`"`) + strings.Count(module.File.Text, "'"+name+"'")
		if strings.Contains(module.File.Text, "BaseSettings") {
			count++
		}
	}
	return count
}

type environmentReader bool

// mayReadEnvironment reports whether the tools use a library or a program that could read a key for itself.
func mayReadEnvironment(p *lint.Pass) environmentReader {
	inert := []string{"requests", "httpx", "aiohttp", "pydantic", "yaml", "bs4", "dotenv"}
	for _, module := range p.LoadedModules() {
		for _, statement := range p.ImportsOf(module) {
			top := statement.Top()
			if _, own := module.Imported(statement); top == "subprocess" ||
				strings.Contains(statement.Module, ".helper") && !own ||
				!own && !python.IsStandardModule(top) && !slices.Contains(inert, top) && !p.IsFrameworkModule(top) {
				return true
			}
		}
	}
	return false
}
