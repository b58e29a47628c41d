package tuibackend

import (
	"fmt"
	"slices"

	"toolkit/discover"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/spec"
)

// Snapshot is the toolkit as it was at one reading. It does not change.
type Snapshot struct {
	*spec.Toolkit
	Offered []*Tool
	// Problems tell of the files that hold or held tools and now do not parse, and of tools that could not be loaded.
	Problems []string

	tree *discover.Tree
	// unparsed has the files that do not parse, and is true for those that tools needed in an earlier reading.
	unparsed map[string]bool
	// isNamed is set if some tools are in it only because their file was named.
	isNamed bool
}

// Tool is one that is offered.
type Tool struct {
	*spec.Tool
	// NeedsBuilding is set if only its framework knows its schema.
	NeedsBuilding bool
	// Stale marks a tool from an earlier reading, kept while a file does not parse.
	Stale   bool
	Remarks []string

	source framework.Tool
}

// ID tells a tool from the others, from one reading to the next.
type ID struct{ Name, File, Symbol string }

// ID gives the tool's.
func (t *Tool) ID() ID { return ID{t.Name, t.File, t.Symbol} }

// Read loads the toolkit and offers its tools.
func (t *Tester) Read(earlier *Snapshot) (*Snapshot, error) {
	tree, tools, err := t.Load()
	if err != nil {
		return nil, err
	}
	return t.Offer(tree, tools, earlier), nil
}

// Offer takes over a tree. The earlier snapshot, which may be nil, lends the tools that a syntax error hides.
func (t *Tester) Offer(tree *discover.Tree, tools []*spec.Tool, earlier *Snapshot) *Snapshot {
	s := &Snapshot{Toolkit: tree.Toolkit, tree: tree, unparsed: map[string]bool{}, isNamed: len(tree.Code.Also) > 0}
	for _, tool := range tools {
		behind := tree.Code.SourceOf(tool)
		offered := &Tool{Tool: tool, NeedsBuilding: catalog.NeedsRuntimeSchema(behind), source: behind}
		for _, remark := range behind.Remarks {
			offered.Remarks = append(offered.Remarks, remark.Message)
		}
		s.Offered = append(s.Offered, offered)
	}
	isHiding := false
	for _, problem := range tree.Code.AllProblems() {
		if problem.Limit && tree.Code.Project.Module(problem.File).Err == nil {
			continue
		}
		s.unparsed[problem.File] = earlier != nil && earlier.reliedOn(problem.File)
		isHiding = isHiding || s.unparsed[problem.File]
		if s.unparsed[problem.File] || len(tools) == 0 || tree.Code.MayHoldTools(problem.File) {
			s.Problems = append(s.Problems,
				fmt.Sprintf("%s:%d:%d: %s", t.Show(problem.File), problem.Line, problem.Column, problem.Message))
		}
	}
	for _, gap := range tree.Code.Gaps {
		s.Problems = append(s.Problems, fmt.Sprintf(
			"%s:%d: tools may be missing, since %s; see why with: toolkit list --load",
			t.Show(gap.File), gap.Line, gap.Reason))
	}
	s.Problems = append(s.Problems, tree.Code.UnsupportedNotes(t.Show)...)
	if isHiding {
		s.keepHidden(earlier)
	}
	return s
}

func (s *Snapshot) reliedOn(file string) bool {
	if wasNeeded, isUnreadable := s.unparsed[file]; isUnreadable {
		return wasNeeded
	}
	return s.tree.Code.Loaded[file] || slices.ContainsFunc(s.Offered, func(tool *Tool) bool { return tool.File == file })
}

func (s *Snapshot) keepHidden(earlier *Snapshot) {
	for i, tool := range earlier.Offered {
		if s.Find(tool.ID()) == nil {
			stale := *tool
			stale.Stale = true
			s.Offered = slices.Insert(s.Offered, min(i, len(s.Offered)), &stale)
		}
	}
}

// Successor is Find for a tool of an earlier reading. It also follows a function to the one new tool of its file with
// the same parameters.
func (s *Snapshot) Successor(tool *Tool, earlier *Snapshot) *Tool {
	if found := s.Find(tool.ID()); found != nil || !slices.Contains(earlier.Offered, tool) {
		return found
	}
	renamed := slices.DeleteFunc(slices.Clone(s.Offered), func(t *Tool) bool {
		return t.File != tool.File || earlier.Find(t.ID()) != nil ||
			!slices.EqualFunc(t.Params, tool.Params, func(a, b spec.Param) bool { return a.Name == b.Name })
	})
	if len(renamed) != 1 {
		return nil
	}
	return renamed[0]
}

// Find follows a tool that was renamed or moved, but not both. It returns nil for one that is gone.
func (s *Snapshot) Find(id ID) *Tool {
	if i := slices.IndexFunc(s.Offered, func(t *Tool) bool { return t.ID() == id }); i >= 0 {
		return s.Offered[i]
	}
	for _, fits := range []func(*Tool) bool{
		func(t *Tool) bool { return t.File == id.File && t.Symbol == id.Symbol },
		func(t *Tool) bool { return t.Name == id.Name && (t.File == id.File || t.Symbol == id.Symbol) },
	} {
		if i := slices.IndexFunc(s.Offered, fits); i >= 0 && !slices.ContainsFunc(s.Offered[i+1:], fits) {
			return s.Offered[i]
		}
	}
	return nil
}
