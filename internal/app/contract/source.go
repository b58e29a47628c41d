package contract

import (
	"maps"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

// reading is one side of a comparison.
type reading struct {
	*discover.Tree
	calls *callflow.Graph
	// unread has the files that may hold tools, and do not parse.
	unread []string
}

func newReading(tree *discover.Tree) *reading {
	r := &reading{Tree: tree, calls: callflow.New(tree.Code.IsHost)}
	for _, module := range tree.Code.Modules {
		if module.Err != nil {
			r.unread = append(r.unread, module.Path)
		}
	}
	return r
}

// mayHide reports whether a tool of the other reading needs a file that does not parse in this one.
func (r *reading) mayHide(tool *spec.Tool, other *reading) bool {
	return len(r.unread) > 0 && slices.ContainsFunc(other.filesOf(tool), func(file string) bool {
		return slices.Contains(r.unread, file) && !slices.Contains(other.unread, file)
	})
}

// filesOf lists what importing a tool runs.
func (r *reading) filesOf(tool *spec.Tool) (files []string) {
	for _, module := range python.LoadedBy(r.Code.Project.Module(tool.File)) {
		files = append(files, module.Path)
	}
	return files
}

// plain evens out what Git and editors change unasked: line endings and the spaces before them.
func plain(text string) string {
	lines := textfile.Lines(text)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// code is the bodies of the functions that a call runs, less their docstrings.
func (r *reading) code(tool *spec.Tool) string {
	bodies := map[string]bool{string(jsondata.Encode(tool.Init)): true}
	if entry := r.Code.Behind(tool).Entry; entry != nil {
		for _, visit := range r.calls.Reach([]*python.Function{entry}) {
			body := visit.Function.Def.Body
			if python.Docstring(body) != nil {
				body = body[1:]
			}
			if len(body) > 0 {
				bodies[plain(visit.Module().File.Text[body[0].Range().Start:body[len(body)-1].Range().End])] = true
			}
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(bodies)), "\x00")
}

func (r *reading) text(file string) string {
	if module := r.Code.Project.Module(file); module != nil {
		return module.File.Text
	}
	return ""
}

func (c *comparison) differs(file string) bool {
	before, after := c.before.text(file), c.after.text(file)
	return before != after && plain(before) != plain(after)
}

func (c *comparison) sourceChanged(old, now *spec.Tool) bool {
	return slices.ContainsFunc(slices.Concat(c.before.filesOf(old), c.after.filesOf(now)), c.differs)
}

// compareFiles finds the changes to code that no tool's own functions show, such as to a constant.
func (c *comparison) compareFiles() {
	files := maps.Clone(c.before.Code.Loaded)
	maps.Copy(files, c.after.Code.Loaded)
	for _, file := range c.after.unread {
		if files[file] || c.after.Code.MayHoldTools(file) {
			c.doubt("", c.differs(file), "%s does not parse, so its tools are not compared", file)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if c.explained[file] || !c.differs(file) || len(c.before.Tools) == 0 {
			continue
		}
		owner := ""
		own := slices.DeleteFunc(slices.Clone(c.after.Tools), func(tool *spec.Tool) bool { return tool.File != file })
		if len(own) == 1 {
			owner = own[0].Name
		}
		c.add(owner, Patch, "code changed in %s", file)
	}
	if before, after := c.before.packages(), c.after.packages(); !slices.Equal(before, after) && len(c.before.Tools) > 0 {
		c.add("", Patch, "the dependencies changed%s", textDiff(strings.Join(before, "\n"), strings.Join(after, "\n")))
	}
}

func (r *reading) packages() (packages []string) {
	read := func(name string) (string, error) { return textfile.Read(r.Code.Files, name) }
	// A list that cannot be read is lint's to report.
	requirements, _ := pydeps.ReadRequirements(pydeps.RequirementsFile, read)
	project, _ := pydeps.ReadProject(pydeps.ProjectFile, read)
	for _, requirement := range slices.Concat(requirements.Packages, project.Packages) {
		packages = append(packages, secrets.InURLs(requirement.Text))
	}
	return slices.Compact(slices.Sorted(slices.Values(packages)))
}
