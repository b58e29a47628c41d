package validate

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"toolkit/discover"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/spec"
	"toolkit/validate/internal/prose"
)

// context holds what the rules share. Each costly part is worked out when a rule first asks for it.
type context struct {
	*spec.Toolkit
	code *source.Code
	// settings is the manifest, or an empty one.
	settings *spec.Manifest
	// providers are those whose limits apply.
	providers []string
	tools     []*tool
	flow      *callflow.Graph
	hosting   hosting

	visits  func() []callflow.Visit
	groups  func() []*group
	modules func() []*python.Module
	surveys map[*python.Module]*survey
	// facts holds what a family of rules works out for itself, under a key of its own type.
	facts map[any]any

	findings []*Finding
	reported map[findingKey]bool
	secrets  []string
	texts    map[string][]string
}

// tool is a tool with what is worked out of it.
type tool struct {
	framework.Tool
	of      *framework.Framework
	sent    func() framework.Sent
	reading func() prose.Reading
}

// hosting is what frameworks load besides the tools.
type hosting struct {
	// scanned marks the files that one runs whether or not a tool imports them.
	scanned    map[*python.Module]bool
	registries []registry
}

// registry is a class that hands tools to a framework.
type registry struct {
	*framework.Lineage
	of    *framework.Framework
	tools []*python.Class
	// failure says what follows when one of its methods raises.
	failure string
}

// listed stands for the framework of a tool that was read from JSON.
var listed = &framework.Framework{Title: "the list"}

var providers = []string{"openai", "azure", "anthropic", "gemini", "bedrock", "mcp"}

func unknownProviders(names []string) (unknown []string) {
	for _, name := range names {
		if !slices.Contains(providers, strings.ToLower(name)) {
			unknown = append(unknown, name)
		}
	}
	return unknown
}

func newContext(tree *discover.Tree, chosen []string) *context {
	c := &context{
		Toolkit: tree.Toolkit, code: tree.Code, settings: cmp.Or(tree.Manifest, &spec.Manifest{}),
		flow:  callflow.New(tree.Code.IsHost),
		facts: map[any]any{}, surveys: map[*python.Module]*survey{}, reported: map[findingKey]bool{},
		texts: map[string][]string{},
	}
	c.providers = chosen
	if len(chosen) == 0 {
		c.providers = c.settings.LintProviders
	}
	if len(c.providers) == len(unknownProviders(c.providers)) {
		c.providers = providers
	}
	for _, read := range tree.Code.Tools {
		t := &tool{Tool: read, of: listed, sent: sync.OnceValue(read.Send)}
		if read.Framework != "" {
			t.of = catalog.Find(read.Framework)
		}
		t.reading = sync.OnceValue(func() prose.Reading {
			var params []string
			for _, param := range t.Params {
				params = append(params, param.Name)
			}
			return prose.Read(t.Description, t.Name, params...)
		})
		c.tools = append(c.tools, t)
	}
	c.hosting.scanned = map[*python.Module]bool{}
	for _, s := range sections() {
		if s.hosting != nil {
			s.hosting(c, &c.hosting)
		}
	}
	c.visits, c.groups, c.modules = sync.OnceValue(c.reach), sync.OnceValue(c.groupTools), sync.OnceValue(c.runModules)
	c.readAhead()
	return c
}

// fact works something out once. Its type is its key.
func fact[T any](c *context, compute func(*context) T) T {
	key := (*T)(nil)
	if _, known := c.facts[key]; !known {
		c.facts[key] = compute(c)
	}
	return c.facts[key].(T)
}

func (c *context) reach() []callflow.Visit {
	entries := make([]*python.Function, len(c.tools))
	for i, t := range c.tools {
		entries[i] = t.Entry
	}
	return c.flow.Reach(entries)
}

// runModules lists the files that loading the toolkit runs, less a framework's own.
func (c *context) runModules() []*python.Module {
	return slices.DeleteFunc(slices.Clone(c.code.Modules), func(m *python.Module) bool {
		return m.Err != nil || !c.code.Loaded[m.Path] && !c.hosting.scanned[m] || c.code.IsHost(m)
	})
}

func (c *context) toolsOf(f *framework.Framework) []*tool {
	return slices.DeleteFunc(slices.Clone(c.tools), func(t *tool) bool { return t.of != f })
}

// knows reports whether a field, as named in JSON output, is fully worked out.
func (t *tool) knows(field string) bool { return !slices.Contains(t.Unresolved, field) }

// refusing returns the first of the providers that the toolkit is meant for, or "".
func (c *context) refusing(titles ...string) string {
	for _, title := range titles {
		if slices.ContainsFunc(c.providers, func(name string) bool { return strings.EqualFold(name, title) }) {
			return title
		}
	}
	return ""
}

// configured is the severity that the manifest gives a rule, or "". The longest name that covers it wins.
func (c *context) configured(r *rule) Severity {
	for name := r.name; len(c.settings.LintRules) > 0; name = name[:strings.LastIndexByte(name, '-')] {
		if level := c.settings.LintRules[name]; level != "" || !strings.Contains(name, "-") {
			return Severity(level)
		}
	}
	return ""
}

func (c *context) severityOf(r *rule) Severity { return cmp.Or(c.configured(r), r.severity) }

// frameworks lists those that the toolkit is for.
func (c *context) frameworks() []*framework.Framework {
	return fact(c, func(c *context) (used []*framework.Framework) {
		add := func(f *framework.Framework) {
			if !slices.Contains(used, f) {
				used = append(used, f)
			}
		}
		add(catalog.Find(c.settings.Framework))
		for _, r := range c.hosting.registries {
			add(r.of)
		}
		for _, t := range c.tools {
			add(t.of)
		}
		return used
	})
}
