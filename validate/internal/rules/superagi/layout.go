// Package superagi holds the rules for SuperAGI, which scans a toolkit's folder and runs the files in its root.
package superagi

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
)

// Scan tells the engine which files SuperAGI runs, and which classes register its tools.
func Scan(p *lint.Pass) {
	layout := lint.Cached(p, readLayout)
	for _, module := range layout.roots {
		p.Hosting.Scanned[module] = true
	}
	for _, kit := range layout.toolkits {
		p.Hosting.Registries = append(p.Hosting.Registries, lint.Registry{
			Lineage: kit.Lineage, Framework: &superagi.Framework, Tools: kit.Tools, FailureCost: toolkitVanishes,
		})
	}
}

// layout is the tree as SuperAGI would scan it. The tree may be one toolkit's repository, or hold several.
type layout struct {
	toolkits []*superagi.Toolkit
	// homes holds the folder that is the root of each toolkit.
	homes map[*superagi.Toolkit]string
	// rootFiles holds the files that the host runs by their path, each with its folder.
	rootFiles map[*python.Module]string
	roots     []*python.Module
	// exposed holds, for each class, the folders in which some file has it as a top-level name.
	exposed map[*python.Class][]string
}

func readLayout(p *lint.Pass) *layout {
	layout := &layout{
		homes: map[*superagi.Toolkit]string{}, rootFiles: map[*python.Module]string{}, exposed: map[*python.Class][]string{},
	}
	tools := p.ToolsOf(&superagi.Framework)
	if len(tools) == 0 && !p.Code.Mentions("BaseToolkit") {
		return layout
	}
	layout.toolkits = slices.DeleteFunc(superagi.Toolkits(p.Code.Source),
		func(kit *superagi.Toolkit) bool { return kit.Extended && kit.Method("get_tools") == nil })
	if len(tools)+len(layout.toolkits) == 0 {
		return layout
	}
	for _, module := range p.Code.Modules {
		if isScanned(module) && !p.Code.IsHost(module) {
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
		layout.homes[kit] = home
		folders[home] = true
	}
	if len(folders) == 0 {
		folders[path.Dir(tools[0].File)] = true
	}
	for _, module := range p.Code.Modules {
		if folder := path.Dir(module.Path); folders[folder] && isScanned(module) && module.Err == nil {
			layout.rootFiles[module] = folder
			layout.roots = append(layout.roots, module)
		}
	}
	return layout
}

func isScanned(module *python.Module) bool {
	return !strings.HasPrefix(path.Base(module.Path), "__init__")
}

func (l *layout) expose(module *python.Module) {
	for _, name := range module.Scope().Names() {
		value, _ := module.Scope().Lookup(name)
		if class, ok := value.(*python.Class); ok && !slices.Contains(l.exposed[class], path.Dir(module.Path)) {
			l.exposed[class] = append(l.exposed[class], path.Dir(module.Path))
		}
	}
}

// eachRootFile makes a check for the files that SuperAGI runs as it registers a toolkit.
func eachRootFile(check func(p *lint.Pass, module *python.Module)) func(*lint.Pass) {
	return func(p *lint.Pass) {
		for _, module := range lint.Cached(p, readLayout).roots {
			check(p, module)
		}
	}
}

// eachHostedFile makes a check for the root files and all that they import.
func eachHostedFile(check func(p *lint.Pass, module *python.Module)) func(*lint.Pass) {
	return func(p *lint.Pass) {
		seen := map[*python.Module]bool{}
		for queue := slices.Clone(lint.Cached(p, readLayout).roots); len(queue) > 0; queue = queue[1:] {
			if module := queue[0]; !seen[module] && !p.Code.IsHost(module) {
				seen[module] = true
				queue = append(queue, module.Imports()...)
				check(p, module)
			}
		}
	}
}

func eachToolkit(check func(p *lint.Pass, kit *superagi.Toolkit)) func(*lint.Pass) {
	return func(p *lint.Pass) {
		for _, kit := range lint.Cached(p, readLayout).toolkits {
			check(p, kit)
		}
	}
}
