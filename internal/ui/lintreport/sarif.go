package lintreport

import (
	"net/url"
	"slices"
	"strings"

	"toolkit/internal/base/buildinfo"
	"toolkit/spec"
	"toolkit/validate"
)

type object = map[string]any

var sarifLevels = map[validate.Severity]string{
	validate.Error: "error", validate.Warning: "warning", validate.Info: "note",
}

// In a SARIF message, brackets make links.
var sarifText = strings.NewReplacer("](", `\](`)

// SARIF gives the report as a SARIF 2.1.0 log. InRepository gives a file's path from its Git root.
func (r *Report) SARIF(inRepository func(file string) string) any {
	known, _ := validate.Rules()
	rules, results := []object{}, []object{}
	for _, rule := range known {
		rules = append(rules, object{
			"id": rule.Name, "shortDescription": object{"text": rule.Finds},
			"fullDescription":      object{"text": rule.Finds + ". " + rule.Cost},
			"help":                 object{"text": rule.Cost + " For an example: toolkit rules " + rule.Name},
			"defaultConfiguration": object{"level": sarifLevels[rule.Severity]},
		})
	}
	result := func(rule, level, text string, at spec.Location) object {
		return object{
			"ruleId": rule, "ruleIndex": slices.IndexFunc(known, func(other validate.Rule) bool { return other.Name == rule }),
			"level": level, "message": object{"text": sarifText.Replace(text)},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: inRepository(at.File)}).String(), "uriBaseId": "%SRCROOT%"},
				"region": object{
					"startLine": at.Line, "startColumn": at.Column, "endColumn": max(at.EndColumn, at.Column),
				},
			}}},
		}
	}
	for _, f := range r.shown() {
		results = append(results, result(f.Rule, sarifLevels[f.Severity], explain(f), f.Location))
	}
	for _, tool := range r.Low() {
		results = append(results, result("min-score", "error", r.shortfall(tool), tool.at))
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "toolkit", "version": buildinfo.Version, "rules": rules}},
			"columnKind": "unicodeCodePoints", "results": results,
		}},
	}
}
