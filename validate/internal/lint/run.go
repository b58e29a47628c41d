package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"toolkit/discover"
	"toolkit/internal/data/provider"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python"
	"toolkit/spec"
)

// Options change how the rules run.
type Options struct {
	// Providers, if there are any, replace the manifest's lint.providers.
	Providers []string
	// Unsilenced disregards ignore comments, and the manifest's lint.rules and lint.exclude.
	Unsilenced bool
}

// Run applies the rules. The findings are in the order of their places.
func Run(tree *discover.Tree, rules Catalog, options Options) ([]*Finding, []Score) {
	p := newPass(tree, rules, options)
	p.runRules(false)
	p.quietLeftovers()
	if !options.Unsilenced {
		p.applyIgnores()
		p.runRules(true)
	}
	scores := p.scores()
	findings := slices.DeleteFunc(p.findings, func(f *Finding) bool { return p.isExcluded(f.File) })
	for _, finding := range findings {
		finding.Source = starCredentials(p.Line(finding.Location))
	}
	slices.SortStableFunc(findings, func(a, b *Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return findings, scores
}

func newPass(tree *discover.Tree, rules Catalog, options Options) *Pass {
	settings := *cmp.Or(tree.Manifest, &spec.Manifest{})
	if options.Unsilenced {
		settings.LintRules, settings.LintExclude = nil, nil
	}
	p := &Pass{
		Catalog: rules, Manifest: tree.Manifest, Config: tree.Config, Code: tree.Code, Flow: tree.Code.Flow(),
		Hosting: Hosting{Scanned: map[*python.Module]bool{}}, settings: &settings,
		cache: map[any]any{}, files: map[*python.Module]*FileFacts{}, lines: map[string][]string{},
		reported: map[findingKey]bool{},
	}
	if len(options.Providers) > 0 {
		settings.LintProviders = options.Providers
	}
	p.Providers = slices.DeleteFunc(slices.Clone(provider.All), func(known *provider.Provider) bool {
		return !slices.ContainsFunc(settings.LintProviders, func(name string) bool { return provider.Find(name) == known })
	})
	if len(p.Providers) == 0 {
		p.Providers = provider.All
		if used := catalog.UsedBy(tree.Tools); len(used) == 1 && used[0].OnlyProvider != "" {
			p.Providers = []*provider.Provider{provider.Find(used[0].OnlyProvider)}
		}
	}
	for _, tool := range tree.Code.Tools {
		p.Tools = append(p.Tools, newTool(tool))
	}
	for _, section := range rules {
		if section.Scan != nil {
			section.Scan(p)
		}
	}
	p.prefetch()
	return p
}

func (p *Pass) runRules(afterIgnores bool) {
	for _, rule := range p.Catalog.Rules() {
		applies := p.Code.List == nil || rule.OnLists
		if applies && rule.AfterIgnores == afterIgnores && p.SeverityOf(rule) != Off {
			p.Rule = rule
			rule.Check(p)
		}
	}
}

func (p *Pass) isExcluded(file string) bool {
	return slices.ContainsFunc(p.settings.LintExclude, func(glob string) bool {
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}
