package lint

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/data/provider"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/spec"
	"toolkit/validate/internal/taint"
)

// Pass is one run of the rules over one toolkit. It holds what they share, and computes each costly part when a rule
// first asks for it. It belongs to one goroutine.
type Pass struct {
	// Rule is the one that is running.
	Rule    *Rule
	Catalog Catalog
	// Manifest is nil if the toolkit has none.
	Manifest *spec.Manifest
	Config   []spec.ConfigKey
	Code     *source.Code
	Tools    []*Tool
	Flow     *callflow.Graph
	Hosting  Hosting
	// Providers are those whose limits apply, in the order of provider.All.
	Providers []*provider.Provider
	// Ignores are the toolkit's ignore comments. They are set only for a rule that has AfterIgnores.
	Ignores []*Ignore
	// Secrets are the values to mask in each finding's line of source.
	Secrets []string

	// settings is the manifest, or an empty one.
	settings *spec.Manifest

	cache    map[any]any
	files    map[*python.Module]*FileFacts
	lines    map[string][]string
	findings []*Finding
	reported map[findingKey]bool
}

// Hosting is what frameworks load besides the tools.
type Hosting struct {
	// Scanned marks the files that a framework runs whether or not a tool imports them.
	Scanned    map[*python.Module]bool
	Registries []Registry
}

// Registry is a class that hands tools to a framework, such as a SuperAGI toolkit.
type Registry struct {
	*framework.Lineage
	Framework *framework.Framework
	Tools     []*python.Class
	// FailureCost says what follows when one of its methods raises.
	FailureCost string
}

// Cached returns what a function computes from a pass, and calls it only the first time. The result's type is the key,
// so each such function needs a result type of its own.
func Cached[T any](p *Pass, compute func(*Pass) T) T {
	key := (*T)(nil)
	if _, known := p.cache[key]; !known {
		p.cache[key] = compute(p)
	}
	return p.cache[key].(T)
}

// Visits lists the functions that calls of the tools reach. A visit's Entry is an index into Tools.
func (p *Pass) Visits() []callflow.Visit {
	return Cached(p, func(p *Pass) []callflow.Visit {
		entries := make([]*python.Function, len(p.Tools))
		for i, t := range p.Tools {
			entries[i] = t.Entry
		}
		return p.Flow.Reach(entries)
	})
}

// Taint follows arguments through the toolkit's code.
func (p *Pass) Taint() *taint.Analysis {
	return Cached(p, func(p *Pass) *taint.Analysis { return taint.New(p.Flow) })
}

// LoadedModules lists the files that loading the toolkit runs, less a framework's own.
func (p *Pass) LoadedModules() []*python.Module {
	return Cached(p, func(p *Pass) []*python.Module {
		return slices.DeleteFunc(slices.Clone(p.Code.Modules), func(m *python.Module) bool {
			return m.Err != nil || !p.Code.Loaded[m.Path] && !p.Hosting.Scanned[m] || p.Code.IsHost(m)
		})
	})
}

// ToolsOf lists the tools of one framework.
func (p *Pass) ToolsOf(f *framework.Framework) []*Tool {
	return slices.DeleteFunc(slices.Clone(p.Tools), func(t *Tool) bool { return t.Framework != f })
}

// Frameworks lists those that the toolkit is for.
func (p *Pass) Frameworks() []*framework.Framework {
	return Cached(p, func(p *Pass) (used []*framework.Framework) {
		add := func(f *framework.Framework) {
			if !slices.Contains(used, f) {
				used = append(used, f)
			}
		}
		add(catalog.Find(p.settings.Framework))
		for _, registry := range p.Hosting.Registries {
			add(registry.Framework)
		}
		for _, t := range p.Tools {
			add(t.Framework)
		}
		return used
	})
}

// Targets reports whether the toolkit is meant for any of these providers.
func (p *Pass) Targets(providers ...*provider.Provider) bool {
	return p.FirstProvider(func(target *provider.Provider) bool { return slices.Contains(providers, target) }) != nil
}

// FirstProvider returns the first of p.Providers that matches, or nil.
func (p *Pass) FirstProvider(matches func(*provider.Provider) bool) *provider.Provider {
	if i := slices.IndexFunc(p.Providers, matches); i >= 0 {
		return p.Providers[i]
	}
	return nil
}

// SeverityOf is a rule's severity in this toolkit.
func (p *Pass) SeverityOf(rule *Rule) Severity {
	return cmp.Or(p.configuredSeverity(rule), rule.Severity)
}

// configuredSeverity is the one that the manifest gives a rule, or "". The longest name that matches the rule wins.
func (p *Pass) configuredSeverity(rule *Rule) Severity {
	name := rule.Name
	for p.settings.LintRules[name] == "" && strings.Contains(name, "-") {
		name = name[:strings.LastIndexByte(name, '-')]
	}
	return Severity(p.settings.LintRules[name])
}
