package contract

import (
	"fmt"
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
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// snapshot is the toolkit on one side of a comparison.
type snapshot struct {
	*discover.Tree
	calls *callflow.Graph
	// unparsed has the files that may hold tools, and do not parse.
	unparsed []string
}

func newSnapshot(tree *discover.Tree) *snapshot {
	s := &snapshot{Tree: tree, calls: tree.Code.Flow()}
	for _, module := range tree.Code.Modules {
		if module.Err != nil {
			s.unparsed = append(s.unparsed, module.Path)
		}
	}
	return s
}

// mayHide reports whether a tool of the other snapshot needs a file that does not parse in this one.
func (s *snapshot) mayHide(tool *spec.Tool, other *snapshot) bool {
	return len(s.unparsed) > 0 && slices.ContainsFunc(other.filesOf(tool), func(file string) bool {
		return slices.Contains(s.unparsed, file) && !slices.Contains(other.unparsed, file)
	})
}

// filesOf lists what importing a tool runs.
func (s *snapshot) filesOf(tool *spec.Tool) (files []string) {
	for _, module := range python.LoadedBy(s.Code.Project.Module(tool.File)) {
		files = append(files, module.Path)
	}
	return files
}

// normalizeLines removes the differences that Git and editors make unasked: line endings and trailing spaces.
func normalizeLines(text string) string {
	lines := textfile.Lines(text)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// code is the bodies of the functions that a call runs, less their docstrings.
func (s *snapshot) code(tool *spec.Tool) string {
	bodies := map[string]bool{string(jsondata.Encode(tool.Init)): true}
	if entry := s.Code.SourceOf(tool).Entry; entry != nil {
		for _, visit := range s.calls.Reach([]*python.Function{entry}) {
			body := visit.Function.Def.Body
			if python.Docstring(body) != nil {
				body = body[1:]
			}
			if visit.Function.Narrowing != nil {
				bodies[narrowedText(visit.Module(), body)] = true
			} else if len(body) > 0 {
				bodies[normalizeLines(visit.Module().File.Text[body[0].Range().Start:body[len(body)-1].Range().End])] = true
			}
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(bodies)), "\x00")
}

// narrowedText is the text of statements from which other tools' parts have been taken out.
func narrowedText(module *python.Module, body []syntax.Stmt) string {
	var text strings.Builder
	syntax.WalkAll(body, func(node syntax.Node) bool {
		_, isTable := node.(*syntax.Dict)
		if _, isExpr := node.(syntax.Expr); isExpr && !isTable {
			text.WriteString(normalizeLines(module.File.Text[node.Range().Start:node.Range().End]) + "\n")
			return false
		}
		fmt.Fprintf(&text, "%T\n", node)
		switch n := node.(type) {
		case *syntax.Simple, *syntax.AugAssign, *syntax.Import, *syntax.ImportFrom:
			text.WriteString(normalizeLines(module.File.Text[n.Range().Start:n.Range().End]))
		}
		return true
	})
	return text.String()
}

func (s *snapshot) text(file string) string {
	if module := s.Code.Project.Module(file); module != nil {
		return module.File.Text
	}
	return ""
}

func (c *comparison) differs(file string) bool {
	before, after := c.before.text(file), c.after.text(file)
	return before != after && normalizeLines(before) != normalizeLines(after)
}

func (c *comparison) sourceChanged(old, now *spec.Tool) bool {
	return slices.ContainsFunc(slices.Concat(c.before.filesOf(old), c.after.filesOf(now)), c.differs)
}

// compareFiles finds the changes to code that no tool's own functions show, such as to a constant.
func (c *comparison) compareFiles() {
	files := maps.Clone(c.before.Code.Loaded)
	maps.Copy(files, c.after.Code.Loaded)
	for _, file := range c.after.unparsed {
		if files[file] || c.after.Code.MayHoldTools(file) {
			c.addDoubt("", c.differs(file), "%s does not parse, so its tools are not compared", file)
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

func (s *snapshot) packages() (packages []string) {
	read := func(name string) (string, error) { return textfile.Read(s.Code.Files, name) }
	// A list that cannot be read is lint's to report.
	requirements, _ := pydeps.ReadRequirements(pydeps.RequirementsFile, read)
	project, _ := pydeps.ReadProject(pydeps.ProjectFile, read)
	for _, requirement := range slices.Concat(requirements.Packages, project.Packages) {
		packages = append(packages, secrets.InURLs(requirement.Text))
	}
	return slices.Compact(slices.Sorted(slices.Values(packages)))
}
