package validate

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
)

func init() { frameworkSections[&superagi.Framework] = superagiSection }

var superagiSection = section{
	rules: slices.Concat(superagiLoadingRules, superagiToolkitRules, superagiToolRules, superagiConfigRules),
	hosting: func(c *context, h *hosting) {
		layout := fact(c, readSuperAGI)
		for _, module := range layout.roots {
			h.scanned[module] = true
		}
		for _, kit := range layout.toolkits {
			h.registries = append(h.registries, registry{kit.Lineage, &superagi.Framework, kit.Tools, vanishes})
		}
	},
}

// superagiLayout is the tree as SuperAGI would scan it. The tree may be one toolkit's repository, or hold several.
type superagiLayout struct {
	toolkits []*superagi.Toolkit
	// homes holds the folder that is the root of each toolkit.
	homes map[*superagi.Toolkit]string
	// rootFiles holds the files that the host runs by their path, each with its folder.
	rootFiles map[*python.Module]string
	roots     []*python.Module
	// exposed holds the folders in whose root files each class is a top-level name.
	exposed map[*python.Class][]string
}

func readSuperAGI(c *context) *superagiLayout {
	layout := &superagiLayout{
		homes: map[*superagi.Toolkit]string{}, rootFiles: map[*python.Module]string{}, exposed: map[*python.Class][]string{},
	}
	tools := c.toolsOf(&superagi.Framework)
	if len(tools) == 0 && !c.code.Mentions("BaseToolkit") {
		return layout
	}
	layout.toolkits = slices.DeleteFunc(superagi.Toolkits(c.code.Source),
		func(kit *superagi.Toolkit) bool { return kit.Extended && kit.Method("get_tools") == nil })
	if len(tools)+len(layout.toolkits) == 0 {
		return layout
	}
	for _, module := range c.code.Modules {
		if isScanned(module) && !c.code.IsHost(module) {
			layout.expose(module)
		}
	}
	folders := map[string]bool{}
	for _, kit := range layout.toolkits {
		home := path.Dir(kit.Scope.Module.Path)
		for _, folder := range layout.exposed[kit.Class] {
			if folder == "." || strings.HasPrefix(home, folder+"/") {
				home = folder
			}
		}
		layout.homes[kit], folders[home] = home, true
	}
	if len(folders) == 0 {
		folders[path.Dir(tools[0].File)] = true
	}
	for _, module := range c.code.Modules {
		if folder := path.Dir(module.Path); folders[folder] && isScanned(module) && module.Err == nil {
			layout.rootFiles[module], layout.roots = folder, append(layout.roots, module)
		}
	}
	return layout
}

func isScanned(module *python.Module) bool {
	return !strings.HasPrefix(path.Base(module.Path), "__init__")
}

func (l *superagiLayout) expose(module *python.Module) {
	for _, name := range module.Scope().Names() {
		value, _ := module.Scope().Lookup(name)
		if class, ok := value.(*python.Class); ok && !slices.Contains(l.exposed[class], path.Dir(module.Path)) {
			l.exposed[class] = append(l.exposed[class], path.Dir(module.Path))
		}
	}
}

// eachRootFile makes a check for the files that SuperAGI runs as it registers a toolkit.
func eachRootFile(check func(p *pass, module *python.Module)) func(*pass) {
	return func(p *pass) {
		for _, module := range fact(p.context, readSuperAGI).roots {
			check(p, module)
		}
	}
}

// eachHostedFile makes a check for those files and all that they import.
func eachHostedFile(check func(p *pass, module *python.Module)) func(*pass) {
	return func(p *pass) {
		seen := map[*python.Module]bool{}
		for queue := slices.Clone(fact(p.context, readSuperAGI).roots); len(queue) > 0; queue = queue[1:] {
			if module := queue[0]; !seen[module] && !p.code.IsHost(module) {
				seen[module], queue = true, append(queue, module.Imports()...)
				check(p, module)
			}
		}
	}
}

func eachToolkit(check func(p *pass, kit *superagi.Toolkit)) func(*pass) {
	return func(p *pass) {
		for _, kit := range fact(p.context, readSuperAGI).toolkits {
			check(p, kit)
		}
	}
}

// What SuperAGI does about a fault.
const (
	aborts   = "SuperAGI stops registering every toolkit when this happens."
	vanishes = "The toolkit vanishes from SuperAGI with no message, and its saved keys are deleted."
	unloaded = "The tool is listed, but every step of an agent that has it fails."
)
