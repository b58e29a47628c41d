package validate

import (
	"slices"
	"strings"
	"sync"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
)

// rule is a value: it reports and never prints, and says nothing of what is unresolved.
type rule struct {
	name     string
	severity Severity
	// finds is the rule's summary. Cost and fix are shown under each finding.
	finds, cost, fix string
	// fixable marks a rule that gives edits for some of its findings, and onLists one that needs no Python source.
	fixable, onLists bool
	check            func(*pass)
}

const off Severity = "off"

type section struct {
	title string
	rules []*rule
	// hosting, for a framework that scans a toolkit's folder, adds what it would find there. It may be nil.
	hosting func(*context, *hosting)
}

// frameworkSections is filled by each framework's own file of rules.
var frameworkSections = map[*framework.Framework]section{}

var sections = sync.OnceValue(func() []section {
	all := []section{
		{title: "Files", rules: []*rule{syntaxError, sourceLimit, nameUndefined, mockInvalid, ignoreUnused}},
		{title: "Names and design", rules: []*rule{
			nameMissing, nameInvalid, nameDuplicate, nameVague, nameShadowsModule, toolSeveralJobs, toolkitTooLarge,
		}},
		{title: "Descriptions", rules: []*rule{
			descriptionMissing, descriptionVague, descriptionWhen, descriptionTooLong, descriptionSimilar,
			descriptionBoundary, descriptionReturns, descriptionImplementation,
		}},
		{title: "Parameters", rules: []*rule{
			parameterMismatch, parameterDefault, parameterUndescribed, parameterUntyped, parameterCryptic,
			parameterTooMany, parameterNested,
			parameterChoices, parameterPacked, parameterSecret, parameterNullableRequired,
		}},
		{title: "Schemas and providers", rules: []*rule{
			schemaInvalid, schemaRoot, schemaArrayItems, schemaPropertyName, schemaStrict, schemaOpenObject, schemaGemini,
		}},
		{title: "Code", rules: []*rule{
			toolUnimplemented, codeMissingAwait, codeNoTimeout, codeUnhandledError, codeBlockingCall, codeExit,
			codeNoResult, codeRawResponse,
			codePythonRepr, secretHardcoded, secretLogged, secretInError, configUndeclared, configUnused,
		}},
		{title: "Dependencies", rules: []*rule{
			dependencyInvalid, dependencyMissing, dependencyConflict, dependencyUnused, dependencyNoList,
		}},
		{title: "Tool classes", rules: []*rule{toolEntryPoint, toolFieldAnnotation, toolFieldValue, toolAttributeUndeclared}},
	}
	for _, f := range catalog.All {
		if own, has := frameworkSections[f]; has {
			own.title = f.Title
			all = append(all, own)
		}
	}
	return all
})

func rules() (all []*rule) {
	for _, s := range sections() {
		all = append(all, s.rules...)
	}
	return all
}

func inFamily(rule, name string) bool {
	rest, found := strings.CutPrefix(rule, name)
	return found && (rest == "" || rest[0] == '-')
}

func isRuleOrFamily(name string) bool {
	return slices.ContainsFunc(rules(), func(r *rule) bool { return inFamily(r.name, name) })
}

func checkNames(names []string) error {
	for _, name := range names {
		if !isRuleOrFamily(name) {
			return fault.New(fault.Usage, "there is no rule %q%s\nTo list them: toolkit rules", name, suggestRule(name))
		}
	}
	return nil
}

func suggestRule(name string) string {
	var known []string
	for _, r := range rules() {
		family, _, _ := strings.Cut(r.name, "-")
		known = append(known, r.name, family)
	}
	if nearest := words.Nearest(name, known); nearest != "" {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
