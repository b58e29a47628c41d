package openmanus

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/textfile"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// The lint rules that report this file's remarks.
const (
	TutorialRule     = "openmanus-tutorial-api"
	RegistrationRule = "openmanus-registration"
)

var tutorial = framework.Family{Bases: []python.External{"openmanus.tools.base.BaseTool", "openmanus.tools.BaseTool"}}

// registry is the tools: list of the tutorial's config.yaml.
type registry struct {
	// file is "" when there is none.
	file    string
	entries []registration
	// problem says why the file could not be read. It matters only if the dialect is in use.
	problem error
}

type registration struct {
	Name, Path string
	Enabled    *bool

	line   int
	module *python.Module
}

func readRegistry(source *framework.Source, folder string) (r registry) {
	if _, err := fs.Stat(source.Files, path.Join(folder, "config.yaml")); err != nil {
		return r
	}
	r.file = path.Join(folder, "config.yaml")
	var file struct{ Tools []yaml.Node }
	text, err := textfile.Read(source.Files, r.file)
	r.problem = err
	if err == nil {
		r.problem = bounded.UnmarshalYAML([]byte(text), &file)
	}
	if _, misshapen := errors.AsType[*yaml.TypeError](r.problem); misshapen {
		r.problem = errors.New(`it must be a list, in which each entry starts with "- name:"`)
	}
	for _, node := range file.Tools {
		entry := registration{line: node.Line}
		if err := node.Decode(&entry); err != nil && node.Kind != yaml.ScalarNode {
			r.problem = fmt.Errorf(
				"the entry on line %d must have text for name and path, and true or false without quotes for enabled", node.Line)
			continue
		}
		// An entry with only a name stands for one of the host's own tools.
		if entry.Path != "" {
			file := path.Clean(strings.ReplaceAll(entry.Path, `\`, "/"))
			if inner, absolute := strings.CutPrefix(file, source.Folder+"/"); absolute {
				file = inner
			} else if !path.IsAbs(file) {
				file = path.Join(folder, file)
			}
			if path.Ext(file) == ".py" {
				entry.module = source.Include(file)
			}
			r.entries = append(r.entries, entry)
		}
	}
	return r
}

func readTutorialTools(source *framework.Source, root registry) (tools []framework.Tool) {
	for _, lineage := range source.Subclasses(tutorial) {
		construction := source.Construction(lineage.Class, lineage.NeedsArguments())
		object := lineage.Construct(construction.Arguments)
		entry := lineage.Method("run")
		if object.IsBase(entry) {
			continue
		}
		tool := object.Tool(name, entry)
		record := &hints.Record{}
		if entry != nil {
			doc, _ := entry.Doc()
			record = framework.Signature(new(hints.Reader), entry, true, doc)
		} else if !lineage.HasUnknownAncestor() {
			tool.Remark(tool.Symbol + " has no run method, which is what the tutorial's API calls")
		}
		tool.DescribeParam = `describe it in the docstring of run, under Args:, as "%s: ..."`
		tool.SetInput(record, true)
		tool.Send = framework.AsDeclared(tool.Tool)
		tool.Recipe = spec.Object{{Key: "tutorial", Value: true}}
		tool.ReadResult = func() framework.Result {
			result := tool.HintedResult(tool.ReturnHint(), hints.Style{})
			// Of an object that has a content, only that is used.
			fields, _ := result.Schema.Get("properties").(spec.Object)
			result.MayDiffer = result.MayDiffer || fields.Get("content") != nil || result.Schema.Get("anyOf") != nil
			return result
		}
		construction.Apply(&tool)
		tool.Remarks = append(tool.Remarks,
			framework.Remark{Rule: TutorialRule, Location: tool.Location, Message: fmt.Sprintf(
				"%s is written for openmanus.tools.base, a tutorial's API that upstream OpenManus does not have", tool.Symbol)})
		tools = append(tools, tool)
	}
	applyRegistries(source, root, tools)
	return tools
}

// applyRegistries checks each tool against the nearest config.yaml at or above it.
func applyRegistries(source *framework.Source, root registry, tools []framework.Tool) {
	registries := map[string]registry{".": root}
	served := map[string][]*framework.Tool{}
	for i, tool := range tools {
		folder := path.Dir(tool.File)
		for ; folder != "."; folder = path.Dir(folder) {
			if _, read := registries[folder]; !read {
				registries[folder] = readRegistry(source, folder)
			}
			if len(registries[folder].entries) > 0 {
				break
			}
		}
		served[folder] = append(served[folder], &tools[i])
	}
	for _, folder := range slices.Sorted(maps.Keys(served)) {
		registries[folder].apply(source, served[folder])
	}
}

// apply turns off the tools that the registry disables, and remarks on entries and tools that do not match.
func (r registry) apply(source *framework.Source, tools []*framework.Tool) {
	remark := func(line int, format string, args ...any) {
		source.Remarks = append(source.Remarks, framework.Remark{
			Rule: RegistrationRule, Location: spec.Location{File: r.file, Line: line, Column: 1},
			Message: fmt.Sprintf(format, args...),
		})
	}
	if r.problem != nil {
		remark(1, "tools: cannot be read whole: %s", strings.Join(strings.Fields(r.problem.Error()), " "))
	}
	registered := map[*spec.Tool]bool{}
	for _, entry := range r.entries {
		var others []string
		matched := false
		for _, tool := range tools {
			if entry.module == nil || tool.File != entry.module.Path {
				continue
			}
			others = append(others, tool.Name)
			if tool.Name == entry.Name || slices.Contains(tool.Unresolved, "name") {
				matched = true
				registered[tool.Tool] = true
				if entry.Enabled != nil && !*entry.Enabled {
					tool.Off = fmt.Sprintf("%s:%d has enabled: false", r.file, entry.line)
				}
			}
		}
		switch {
		case matched, entry.Enabled != nil && !*entry.Enabled:
		case entry.module == nil:
			remark(entry.line, "%s is registered at %s, which is not a Python file in this toolkit", entry.Name, entry.Path)
		case len(others) > 0:
			remark(entry.line, "%s has no tool named %q; the name must equal the class's, case and all: %s", entry.Path,
				entry.Name, strings.Join(others, ", "))
		case entry.module.Err == nil:
			remark(entry.line, "%s is registered at %s, which defines no tool of the tutorial's kind", entry.Name, entry.Path)
		}
	}
	for _, tool := range tools {
		if len(r.entries) > 0 && !registered[tool.Tool] {
			tool.Remarkf("%s does not register %s", r.file, tool.Name)
		}
	}
}
