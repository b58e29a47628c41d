package code

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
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
				line := slices.IndexFunc(p.Lines(p.Manifest.File), func(line string) bool {
					line, _, _ = strings.Cut(line, "#")
					return slices.Contains(strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(` :,{}[]"'`, r) }),
						key.Name)
				})
				places = append(places, p.WholeLine(p.Manifest.File, line+1))
			}
			p.Report(places[0], nil, "%s is declared, but no tool reads it", key.Name).
				DowngradeIf(bool(lint.Cached(p, mayReadEnvironment)), lint.Info)
		}
	},
}

// mentions counts the strings that are a key's name, or that quote it as code in a string would. A settings class
// counts too, as it may read any key.
func mentions(p *lint.Pass, name string) (count int) {
	isUnrelated := func(literal *syntax.Str) bool {
		code := strings.ReplaceAll(literal.Value, `"`, "'")
		return literal.Value != name && !words.ContainsAny(code, "['"+name+"'", "('"+name+"'")
	}
	for _, module := range p.Code.Modules {
		if module.File.Mentions("BaseSettings") && astutil.ModuleHasWord(module, "basesettings") {
			count++
		}
		if module.File.Mentions(name) {
			literals := astutil.All[*syntax.Str](module.File.Body...)
			count += len(slices.DeleteFunc(literals, isUnrelated))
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
			_, own := module.Imported(statement)
			isHostHelper := strings.Contains(statement.Module, ".helper")
			isLibrary := !python.IsStandardModule(top) && !slices.Contains(inert, top) && !p.IsFrameworkModule(top)
			if top == "subprocess" || !own && (isHostHelper || isLibrary) {
				return true
			}
		}
	}
	return false
}
