// Package functiontools makes the rules of a framework from its descriptor. Those for a missing description or a bad
// name are not here, since they hold for every tool.
package functiontools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/validate/internal/lint"
)

// AddSections adds a section for each framework whose descriptor lists mistakes, unless it has one of its own.
func AddSections(rules lint.Catalog, frameworks []*framework.Framework) lint.Catalog {
	for _, f := range frameworks {
		spec := functiontools.Of(f)
		hasOwn := slices.ContainsFunc(rules, func(section lint.Section) bool { return section.Title == f.Title })
		if spec == nil || spec.Mistakes == nil || hasOwn {
			continue
		}
		var defaults lint.Rule
		section := lint.Section{Title: f.Title}
		if spec.Decorator() != nil {
			section.Rules = append(section.Rules, Decorator(f, defaults))
		}
		section.Rules = append(section.Rules, Signature(f, defaults))
		if spec.Mistakes.DropsProse {
			section.Rules = append(section.Rules, DescriptionLost(f, defaults))
		}
		if spec.Mistakes.Moved != nil {
			section.Rules = append(section.Rules, Import(f, defaults))
		}
		rules = append(rules, section)
	}
	return rules
}

// withOwn replaces the parts of a rule for which a framework has its own.
func withOwn(rule *lint.Rule, own lint.Rule) *lint.Rule {
	rule.Finds = cmp.Or(own.Finds, rule.Finds)
	rule.Cost = cmp.Or(own.Cost, rule.Cost)
	rule.Fix = cmp.Or(own.Fix, rule.Fix)
	rule.Example = cmp.Or(own.Example, rule.Example)
	rule.Fixable = own.Fixable
	if own.Check != nil {
		rule.Check = own.Check
	}
	return rule
}

// example makes a diff that adds one tool to the framework's sample. The bad form has the decorator's arguments, if
// there are any, and else the parameter.
func example(f *framework.Framework, badArguments, badParam string) lint.Example {
	const goodParam = `port: Annotated[str, Field(description="A port, such as Dover.")]`
	lines := []string{"", " import io", " from typing import Annotated", " from pydantic import Field"}
	form := functiontools.Of(f).Decorator()
	switch {
	case form == nil:
		lines = append(lines, " import "+f.Host.Modules[0], "")
	case form.InstanceOf == nil:
		lines = append(lines, fmt.Sprintf(" from %s import %s", form.Modules[0], form.Name), "")
	default:
		class := string(form.InstanceOf[0])
		lines = append(lines, " import "+class[:strings.LastIndexByte(class, '.')], "", " agent = "+class+"()", "")
	}
	if form != nil {
		decorator := "@" + form.Name
		if form.InstanceOf != nil {
			decorator = "@agent." + form.Name
		}
		lines = append(lines, diffLines(decorator+"(%s)", badArguments, "")...)
	}
	lines = append(lines, diffLines("def moonrise(%s) -> str:", cmp.Or(badParam, goodParam), goodParam)...)
	lines = append(lines, `     """Give tonight's time of moonrise. Use it when the user plans a night walk."""`,
		`     return port + ": 21:40"`, "", " tools = [moonrise]")
	return lint.Example{Sample: f.Name, File: "moon_tool.py", Diff: strings.Join(lines, "\n")}
}

func diffLines(format, bad, good string) []string {
	if bad == good {
		return []string{fmt.Sprintf(" "+format, good)}
	}
	return []string{fmt.Sprintf("-"+format, bad), fmt.Sprintf("+"+format, good)}
}
