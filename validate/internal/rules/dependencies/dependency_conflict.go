package dependencies

import (
	"slices"
	"strings"

	"toolkit/internal/python/pydeps"
	"toolkit/validate/internal/lint"
)

var Conflict = &lint.Rule{
	Name: "dependency-conflict", Severity: lint.Error,
	Finds: "A pin of pydantic that the framework cannot run with; a warning for another pin that replaces SuperAGI's own",
	Cost:  "The framework cannot be imported beside it.",
	Fix:   "remove the pin",
	Example: lint.Example{Sample: "superagi", File: "requirements.txt", Diff: `
-pydantic>=2
+pydantic<2`},
	Check: eachRequirement(func(p *lint.Pass, requirement pydeps.Requirement) {
		at, name := p.WholeLine(requirement.File, requirement.Line), requirement.Name()
		for _, f := range p.Frameworks() {
			host := f.Host
			switch {
			case requirement.IsConditional() || !requirement.IsValid():
			case name == "pydantic" && host.Pydantic != 0 && !requirement.AllowsMajor(host.Pydantic):
				p.Report(at, nil, "%s needs pydantic %d, and %s rules that out", f.Title, host.Pydantic, requirement.Text)
			case host.Pydantic == 1 && slices.Contains(needPydantic2, name):
				p.Report(at, nil, "%s installs pydantic 2, and %s needs pydantic 1", name, f.Title).WithAdvice("do without it")
			case slices.Contains(host.Impostors, name):
				p.Report(at, nil, "the package %s on PyPI is not %s's", name, f.Title).Downgrade(lint.Warning).
					WithCost("A stranger's code is installed, and the framework is not.").WithAdvice("remove it")
			default:
				for entry := range strings.FieldsSeq(host.Packages) {
					pinned, version, _ := strings.Cut(entry, "==")
					if pinned == name && version != "" && !requirement.Allows(version) {
						p.Report(at, nil, "%s replaces the %s %s that %s runs on", requirement.Text, name, version, f.Title).
							Downgrade(lint.Warning).WithCost("The host and all its toolkits share one environment.").
							WithAdvice("allow %s", version)
					}
				}
			}
		}
	}),
}

var needPydantic2 = strings.Fields("pydantic-settings pydantic-core pydantic-extra-types pydantic-ai mcp fastmcp " +
	"crewai crewai-tools agentica google-genai")
