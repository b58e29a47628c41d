package lintreport

import (
	"net/url"
	"slices"
	"strings"

	"toolkit/internal/buildinfo"
	"toolkit/validate"
)

type object = map[string]any

var sarifLevels = map[validate.Severity]string{validate.Error: "error", validate.Warning: "warning", validate.Info: "note"}

// In a SARIF message, brackets make links.
var sarifText = strings.NewReplacer("](", `\](`)

// SARIF gives the report as a SARIF 2.1.0 log. InRepository gives a file's path from its Git root.
func (r *Report) SARIF(inRepository func(file string) string) any {
	known, _ := validate.Rules()
	rules, results := []object{}, []object{}
	for _, rule := range known {
		rules = append(rules, object{
			"id": rule.Name, "shortDescription": object{"text": rule.Finds}, "fullDescription": object{"text": rule.Finds + ". " + rule.Cost},
			"help": object{"text": rule.Cost + " For an example: toolkit rules " + rule.Name}, "defaultConfiguration": object{"level": sarifLevels[rule.Severity]},
		})
	}
	for _, f := range r.shown() {
		results = append(results, object{
			"ruleId": f.Rule, "ruleIndex": slices.IndexFunc(known, func(rule validate.Rule) bool { return rule.Name == f.Rule }),
			"level": sarifLevels[f.Severity], "message": object{"text": sarifText.Replace(explain(f))},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: inRepository(f.File)}).String(), "uriBaseId": "%SRCROOT%"},
				"region":           object{"startLine": f.Line, "startColumn": f.Column, "endColumn": max(f.EndColumn, f.Column)},
			}}},
		})
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "toolkit", "version": buildinfo.Version, "rules": rules}},
			"columnKind": "unicodeCodePoints", "results": results,
		}},
	}
}
