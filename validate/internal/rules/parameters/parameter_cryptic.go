package parameters

import (
	"slices"
	"strings"

	"toolkit/internal/data/schematext"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var Cryptic = &lint.Rule{
	Name: "parameter-cryptic", Severity: lint.Warning, OnLists: true,
	Finds: "A name such as `p1` or `arg`; info for a described abbreviation",
	Cost:  "A model fills a parameter by its name first.",
	Fix:   "name it for what it holds",
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
-      "p2": {"type": "integer", "minimum": 1, "description": "How many days ahead."}
+      "days": {"type": "integer", "minimum": 1, "description": "How many days ahead."}`},
	Check: lint.EachParam(func(p *lint.Pass, t *lint.Tool, param spec.Param) {
		if strings.HasPrefix(param.Name, "__") {
			return // The framework chose it.
		}
		name := strings.ToLower(strings.Trim(param.Name, "_"))
		bare := strings.TrimRight(name, "0123456789_")
		kind := schematext.Type(param.Schema)
		isOperand := len(bare) == 1 && strings.Contains("abcxyz", bare) && (kind == "number" || kind == "integer")
		isShort := len(bare) == 1 || len(name) == 2 && !strings.ContainsAny(name, "aeiou")
		isAbbreviation := isShort && lint.IsASCIIName(name, "_") && !isOperand && !slices.Contains(shortWords, name)
		if isAbbreviation || slices.Contains(crypticNames, bare) {
			p.Report(param.Location, t, "the name of the parameter %s of %s does not say what it holds", param.Name, t.Name).
				DowngradeIf(t.DescriptionGap(param) == "" && len(bare) <= 2 && (bare != "p" || len(name) != 2), lint.Info)
		}
	}),
}

var (
	crypticNames = strings.Fields("arg argument param parameter var tmp foo baz stuff thing val obj inp opt")
	shortWords   = strings.Fields("id to cc ip db os tz at by on in up n x y z k")
)
